"""Answers that the staff have retracted. Only fingerprints are kept, so no private text is."""

import hashlib
import os
from pathlib import Path

from assistant.files import read_text
from assistant.search.added import added_folders, make_added_folder, write_added
from assistant.search.excerpts import parts_of
from assistant.search.words import words_of
from assistant.sites.catalogue import Site

MAX_BYTES = 1_000_000


def fingerprint(text: str) -> str:
    return hashlib.sha256(" ".join(words_of(text)).encode()).hexdigest()[:24]


def retract_answer(site: Site, text: str) -> Path:
    """Withhold a reply, and every sentence, row and block of code that it quotes."""
    path = make_added_folder(site, "retracted") / f"{fingerprint(text)}.txt"
    write_added(path, "\n".join(map(fingerprint, [text, *parts_of(text)])).encode())
    return path


def retracted_at(site: Site) -> frozenset[str]:
    folders = filter(os.path.isdir, (folder / "retracted" for folder in added_folders(site)))
    paths = (path for folder in folders for path in folder.glob("*.txt"))
    return frozenset(mark for path in paths for mark in read_text(path, MAX_BYTES).split())
