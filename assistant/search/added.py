"""Pages that staff add. They live outside the site, which may be read-only."""

import itertools
import json
import os
import stat
from contextlib import suppress
from pathlib import Path

from assistant.config import corrections_folder
from assistant.errors import BatchmateError
from assistant.files import write_atomically
from assistant.paths import data_dir
from assistant.search.words import words_of
from assistant.sites.catalogue import Site
from assistant.text import printable

MAX_PAGE_CHARS = 100_000


def added_folders(site: Site) -> list[Path]:
    """This account's own, then the centre's. What is added goes into the last."""
    roots = dict.fromkeys([data_dir() / "pages", corrections_folder()])
    return [root / site.name for root in roots if root]


def make_added_folder(site: Site, *names: str) -> Path:
    folder = added_folders(site)[-1].parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in (site.name, *names):
            with suppress(FileExistsError):
                (folder := folder / name).mkdir()
                folder.chmod(stat.S_IMODE(folder.parent.stat().st_mode))
    except OSError as error:
        raise BatchmateError(
            f"Cannot write in {folder}: {error.strerror}. Check its rights and the quota."
        ) from None
    return folder


def write_added(path: Path, content: bytes) -> None:
    """Whoever may read the folder may read the file, whatever the writer's umask."""
    write_atomically(path, content)
    with suppress(PermissionError):
        path.chmod(path.parent.stat().st_mode & 0o666)


def add_page(site: Site, title: str, text: str, url: str | None = None) -> Path:
    """Save Markdown as a new page, which the next search finds. No other page is overwritten."""
    title, text = printable(" ".join(title.split()))[:200], printable(text).strip()
    if not title or not text or len(text) > MAX_PAGE_CHARS:
        raise BatchmateError(
            f"A page needs a title and a text of at most {MAX_PAGE_CHARS:,} characters."
        )
    fields = {"title": title} | ({"url": url} if url else {})
    head = "".join(f"{key}: {json.dumps(v, ensure_ascii=False)}\n" for key, v in fields.items())
    content = f"---\n{head}---\n\n{text}\n".encode()
    folder, stem = make_added_folder(site), "-".join(words_of(title))[:50] or "page"
    try:
        names = (f"{stem}-{n}.md" if n > 1 else f"{stem}.md" for n in itertools.count(1))
        path = next(folder / name for name in names if _claim(folder / name, content))
    except OSError as error:
        raise BatchmateError(
            f"Cannot write in {folder}: {error.strerror}. Check its rights and the quota."
        ) from None
    write_added(path, content)
    return path


def _claim(path: Path, content: bytes) -> bool:
    """Take a free name, or find that the same page was added before."""
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o666))
    except FileExistsError:
        return path.read_bytes() == content
    return True
