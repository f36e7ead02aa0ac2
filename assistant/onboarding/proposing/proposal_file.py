"""proposed.yaml: written for the admin to review, and read by nothing but `site confirm`."""

import hashlib
import os
from pathlib import Path

from assistant.documents.permissions import Readers
from assistant.errors import BatchmateError
from assistant.files import read_text, write_atomically
from assistant.onboarding.proposing.proposal import LISTS, Proposal
from assistant.sites.catalogue import Site
from assistant.sites.site_file import MAX_BYTES, parse_site, site_data, yaml_of

FILE_NAME = "proposed.yaml"
MAX_QUESTIONS = 200
_SEAL = "# As written: "
_INTRODUCTION = """\
# Read from the tables of your documentation, and unconfirmed. None of it is in effect.
# Compare each entry with its source, correct or delete what is wrong, and then run
# `batchmate site confirm` on this folder. The keys are those of site.yaml.
"""


def write_proposal(site: Site, proposal: Proposal, readers: Readers) -> None:
    """Replace the file, or remove it when there is nothing left to propose."""
    file = site.folder / FILE_NAME
    if not proposal.clusters and not proposal.questions:
        file.unlink(missing_ok=True)
        return
    data = site_data(Site(name=site.name, clusters=tuple(proposal.clusters)))
    for cluster in data.get("clusters", ()):
        for key in cluster.keys() & LISTS:
            cluster[key] = [{"name": entry["name"]} | entry for entry in cluster[key]]
    text = _INTRODUCTION + yaml_of(data) + _comments(proposal.questions)
    write_atomically(file, f"{_seal(text)}\n{text}".encode(), readers.mode, readers.group)


def is_edited(folder: Path) -> bool:
    """Whether a file of that name holds anything but what batchmate wrote."""
    file = folder / FILE_NAME
    if not os.path.lexists(file):
        return False
    if file.is_symlink() or not file.is_file() or file.stat().st_size > 10 * MAX_BYTES:
        return True
    first, _, rest = file.read_bytes().decode(errors="replace").partition("\n")
    return first != _seal(rest)


def read_proposal(folder: Path) -> Site:
    file = folder / FILE_NAME
    if not os.path.lexists(file):
        raise BatchmateError(
            f"{folder} has no {FILE_NAME}. `batchmate site update` writes one where the "
            "documentation has tables of nodes or limits."
        )
    result = parse_site(read_text(file, MAX_BYTES), file)
    if isinstance(result, list):
        raise BatchmateError("\n".join([*map(str, result[:10]), "Nothing was confirmed."]))
    return result


def _seal(text: str) -> str:
    return _SEAL + hashlib.sha256(text.encode()).hexdigest()[:16]


def _comments(questions: list[str]) -> str:
    """One line each, so that no text from a page can become a key."""
    lines = ["".join(c if c.isprintable() else " " for c in each) for each in questions]
    if more := len(lines[MAX_QUESTIONS:]):
        lines[MAX_QUESTIONS:] = [f"And {more} more."]
    title = "\n# To review. A cell that is quoted here was left out above.\n" * bool(lines)
    return title + "".join(f"# - {line}\n" for line in lines)
