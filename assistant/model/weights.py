"""Finding a model's files, and downloading them after saying how large they are."""

import errno
import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from huggingface_hub import (
    HfApi,
    constants,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.errors import (
    GatedRepoError,
    HfHubHTTPError,
    HFValidationError,
    RepositoryNotFoundError,
    RevisionNotFoundError,
)
from huggingface_hub.utils.tqdm import tqdm

from assistant.errors import BatchmateError
from assistant.model.completion import Confirm, Progress
from assistant.model.errors import ALTERNATIVES, NEED_NO_MODEL
from assistant.model.revisions import is_required, pinned_revision, revision_of
from assistant.text import mask_secrets, printable

# Never pickles or code: loading those would run whatever their author put in.
_SUFFIXES = (".safetensors", ".json", ".jinja", ".model", ".txt")
_LOGIN_NODE = "This is a login node, where heavy work is not allowed."
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EIO)
_MISSING = (400, 403, 404)
_BAR = "{percentage:3.0f}% |{bar}| {n_fmt}B of {total_fmt}B, {rate_fmt}, {remaining} left"


def local_weights(name: str) -> Path | None:
    """The folder that holds all of the model, if this machine has it. Uses no network."""
    folder = Path(os.path.expanduser(name))
    if os.path.isdir(folder):
        if not _is_complete(folder):
            raise BatchmateError(
                f"{folder} is not a whole model: it needs config.json, a tokenizer and all its "
                f".safetensors files. {ALTERNATIVES}"
            )
        return folder.absolute()
    try:
        return next(filter(_is_complete, _snapshots(name)), None)
    except HFValidationError:
        raise BatchmateError(
            f"The model {name!r} is neither a folder nor a name like OWNER/MODEL. {ALTERNATIVES}"
        ) from None


def obtain(name: str, progress: Progress, confirm: Confirm | None = None) -> Path:
    """The model's folder, downloaded if need be. `confirm` may refuse to have it loaded here."""
    folder = local_weights(name)
    revision, files = (None, {}) if folder else _offer(name, progress)
    action = f"Load {name}" if folder else f"Download {name} ({_size(files)}) and load it"
    if confirm and not confirm(f"{_LOGIN_NODE} {action} here anyway?"):
        raise BatchmateError(
            "The model was not loaded on this login node. Use batchmate inside an interactive job, "
            "run `batchmate serve --submit`, or set BATCHMATE_MODEL_URL to a server. "
            + NEED_NO_MODEL
        )
    return folder or _download(name, revision, files, progress)


def obtain_pinned(name: str, progress: Progress) -> Path:
    """Like `obtain`, but tries to replace a cached commit that is not the pinned one."""
    folder, pin = local_weights(name), pinned_revision(name)
    if not (folder and pin and revision_of(folder) not in (None, pin)):
        return obtain(name, progress)
    try:
        files = _remote_files(name, pin)
    except BatchmateError:
        progress(f"The hub does not give the pinned revision of {name}, so the cached one stays")
        return folder
    return _download(name, pin, files, progress)


def _is_complete(folder: Path) -> bool:
    index = folder / "model.safetensors.index.json"
    try:
        shards = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else []
    except (OSError, ValueError, KeyError, TypeError):
        return False
    needed = {"config.json", "tokenizer_config.json", *(shards or ["model.safetensors"])}
    return all(os.path.exists(folder / name) for name in needed)


def _snapshots(name: str) -> list[Path]:
    """The cached commits that may be used, the best first."""
    pin = pinned_revision(name)
    revisions = [pin] if is_required(name) else [pin, "main"]
    configs = (try_to_load_from_cache(name, "config.json", revision=each) for each in revisions)
    found = [Path(config).parent for config in configs if isinstance(config, str)]
    if pin and not is_required(name):  # No branch points to what an earlier release pinned.
        cache = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
        found += sorted(cache.glob("snapshots/*"), key=os.path.getmtime, reverse=True)
    return found


def _offer(name: str, progress: Progress) -> tuple[str | None, dict[str, int]]:
    """The revision to download, and its files. A mirror may have nothing but `main`."""
    pin = pinned_revision(name)
    try:
        return pin, _remote_files(name, pin)
    except BatchmateError as error:
        cause = error.__cause__
        is_missing = isinstance(cause, HfHubHTTPError) and cause.response.status_code in _MISSING
        if not (pin and is_missing) or is_required(name):
            raise
    files = _remote_files(name, None)
    progress(f"The hub lacks the pinned revision of {name}, so its latest is used")
    return None, files


def _size(files: dict[str, int]) -> str:
    size_mb = sum(files.values()) / 1e6
    return f"{size_mb / 1000:.1f} GB" if size_mb >= 1000 else f"{size_mb:.0f} MB"


def _remote_files(name: str, revision: str | None) -> dict[str, int]:
    """Each needed file's size. A mirror of the hub may tell that only file by file."""
    try:
        info = HfApi().model_info(name, revision=revision, files_metadata=True, timeout=30)
        files = {
            file.rfilename: file.size
            or get_hf_file_metadata(hf_hub_url(name, file.rfilename, revision=revision)).size
            or 0
            for file in info.siblings or []
            if file.rfilename.endswith(_SUFFIXES)
            and "/" not in file.rfilename
            and not file.rfilename.startswith("consolidated")
        }
    except Exception as error:
        silent = "the hub does not answer; run `batchmate fetch` on a machine with internet access"
        raise _failure(name, error, silent) from error
    if not any(file.endswith(".safetensors") for file in files):
        raise BatchmateError(f"{name} has no weights in the safetensors format. {ALTERNATIVES}")
    return files


def _download(name: str, revision: str | None, files: dict[str, int], progress: Progress) -> Path:
    cache = Path(constants.HF_HUB_CACHE)
    progress(f"Downloading {name} ({_size(files)}) to {cache}")
    try:
        cache.mkdir(parents=True, exist_ok=True)
        cached = {file: try_to_load_from_cache(name, file, revision=revision) for file in files}
        missing = [file for file in files if not isinstance(cached[file], str)]
        needed = sum(files[file] for file in missing)
        if shutil.disk_usage(cache).free < needed:
            raise OSError(errno.ENOSPC, "there is not enough free space")
        pause_s = 0.2 if sys.stderr.isatty() else 30
        options = {"unit": "B", "unit_scale": True, "mininterval": pause_s, "maxinterval": 60}
        with tqdm(total=needed, bar_format=_BAR, smoothing=0, **options) as bar:  # type: ignore[no-untyped-call]
            # The weights come last, so a download that was cut short never looks whole.
            for file in sorted(files, key=lambda file: file.endswith(".safetensors")):
                end = bar.n + files[file] * (file in missing)
                path = hf_hub_download(name, file, revision=revision, tqdm_class=_part_of(bar, end))
                bar.update(end - bar.n)
        return Path(path).parent
    except Exception as error:
        said = mask_secrets(printable(str(error).strip().partition("\n")[0]))[:200]
        raise _failure(name, error, f"it broke off ({said}); try again") from error


def _part_of(whole: tqdm, end: int) -> type[tqdm]:
    """One file's bar, which only moves the bar of the whole download on towards `end`."""
    start = whole.n

    class Part(tqdm):
        written = received = 0

        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True)  # type: ignore[no-untyped-call]

        def update(self, count: int = 1) -> None:
            self.written += count
            whole.update(min(start + max(self.written, self.received), end) - whole.n)

        def update_transfer(self, count: int) -> None:
            """hf_xet holds much back before it writes."""
            self.received += count
            self.update(0)

        def set_transfer_postfix_str(self, text: str, refresh: bool = False) -> None:
            pass

    return Part


def _failure(name: str, error: Exception, otherwise: str) -> BatchmateError:
    if isinstance(error, GatedRepoError):
        cause = "its licence must be accepted on the hub first, and HF_TOKEN set"
    elif isinstance(error, RepositoryNotFoundError):
        cause = "the hub has no such model, or it is private and needs HF_TOKEN"
    elif isinstance(error, RevisionNotFoundError):
        cause = "the hub has no such commit of it; check [model.revisions]"
    elif isinstance(error, HfHubHTTPError):
        cause = f"the hub refuses it (HTTP {error.response.status_code}); check the name"
    elif fault := _disk_fault(error):
        cause = f"{fault} in {constants.HF_HUB_CACHE}; HF_HOME moves that folder"
    else:
        cause = otherwise
    return BatchmateError(f"Cannot download {name}: {cause}. {ALTERNATIVES}")


def _disk_fault(error: Exception) -> str | None:
    """hf_xet gives the error's number only in its text, as Rust words it."""
    if isinstance(error, OSError) and (error.errno in _DISK_ERRORS or error.filename):
        return error.strerror
    numbers = map(int, re.findall(r"(?:os error|Os \{ code:) (\d+)", str(error)))
    return next((os.strerror(number) for number in numbers if number in _DISK_ERRORS), None)
