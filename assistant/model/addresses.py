"""The folder of servers' addresses, which their owner writes and a group reads."""

import contextlib
import grp
import os
import pwd
import stat
import time
from ipaddress import ip_address
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from assistant.errors import BatchmateError
from assistant.files import write_atomically
from assistant.model import proofs

HEARTBEAT_S = 60
_SILENT_S = 15 * HEARTBEAT_S
_MAX_BYTES = 100_000


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Address(_Record):
    """NAME.server.json. Its server touches it every minute, and removes it when it stops."""

    format: Literal[1, 2] = 2
    url: str = Field(pattern=r"^https://(?:[\w.-]+|\[[0-9a-fA-F:]+\]):\d{1,5}/v1$")
    certificate: str = Field(min_length=1)
    model: str
    revision: str | None = None
    software: str = "batchmate"
    """The engine, whose dialect a client must speak. The other routes are batchmate's with any."""
    token: str | None = Field(default=None, pattern=r"^[!-~]+$")
    """For a server that cannot tell its users apart. Without one, a client brings a `Proof`."""
    job_id: str | None = None


class QueuedJob(_Record):
    """ID.job.json, by which clients can say why nothing answers yet."""

    format: Literal[1] = 1
    scheduler: Literal["slurm", "lsf"]
    job_id: str = Field(pattern=r"^[1-9][0-9]*$")
    until: float
    """When it no longer matters, in seconds since 1970."""


R = TypeVar("R", Address, QueuedJob)
_SUFFIXES: dict[type[_Record], str] = {Address: ".server.json", QueuedJob: ".job.json"}


def prepare_folder(folder: Path, group: str | None = None, everyone: bool = False) -> None:
    """Create it if need be. Its servers answer whoever may add to its folder of proofs."""
    users = folder / proofs.FOLDER
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        status = folder.stat()
        if status.st_uid != os.getuid() or status.st_mode & 0o022:
            raise BatchmateError(
                f"{folder} must belong to you and be writable by nobody else. "
                "Choose another folder, or run chmod go-w on it."
            )
        if group:
            os.chown(folder, -1, grp.getgrnam(group).gr_gid)
        if group or everyone:
            folder.chmod(0o2755 if everyone else 0o2750)
        if group or everyone or not users.exists():
            users.mkdir(0o700, exist_ok=True)
            with contextlib.suppress(PermissionError):  # Then it stays private, which is safe.
                os.chown(users, -1, folder.stat().st_gid)
                users.chmod(0o1733 if everyone else 0o1730)
    except KeyError:
        raise BatchmateError(f"There is no group {group}. `id -Gn` lists yours.") from None
    except OSError as error:
        raise BatchmateError(
            f"Cannot prepare {folder}: {error.strerror}. Check the folder and the group."
        ) from None


def publish(folder: Path, name: str, record: Address | QueuedJob) -> Path:
    path = folder / f"{name}{_SUFFIXES[type(record)]}"
    write_atomically(path, record.model_dump_json(indent=1).encode(), 0o600)
    with contextlib.suppress(OSError):  # Then it stays private, which is safe.
        os.chown(path, -1, folder.stat().st_gid)
        is_secret = isinstance(record, Address) and record.token
        for_everyone = not is_secret and (folder / proofs.FOLDER).stat().st_mode & stat.S_IWOTH
        path.chmod(0o644 if for_everyone else 0o640)
    return path


def is_current(path: Path, record: Address | QueuedJob) -> bool:
    try:
        until = record.until if isinstance(record, QueuedJob) else path.stat().st_mtime + _SILENT_S
    except OSError:
        return False
    return time.time() < until


def read_all(folder: Path, kind: type[R], owner: str | None) -> tuple[dict[Path, R], list[str]]:
    """The records that can be trusted, and what is wrong with the others."""
    records, problems = {}, []
    try:
        names = sorted(name for name in os.listdir(folder) if name.endswith(_SUFFIXES[kind]))
    except OSError as error:
        return {}, [f"Cannot read {folder}: {error.strerror}."]
    for path in (folder / name for name in names):
        try:
            records[path] = kind.model_validate_json(_read_trusted(path, owner))
        except FileNotFoundError:
            continue
        except OSError as error:
            problems.append(f"Cannot read {path}: {error.strerror}. Are you in its group?")
        except ValidationError as error:
            newer = error.errors()[0]["loc"] == ("format",)
            fault = "has a newer format. Upgrade batchmate" if newer else "is damaged. Remove it"
            problems.append(f"{path} {fault}.")
        except BatchmateError as error:
            problems.append(str(error))
    return records, problems


def remove_outdated(folder: Path) -> None:
    proofs.remove_expired(folder)
    records = read_all(folder, Address, None)[0] | read_all(folder, QueuedJob, None)[0]
    for path, record in records.items():
        if not is_current(path, record):
            path.unlink(missing_ok=True)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _read_trusted(path: Path, owner: str | None) -> bytes:
    """The checks are on the open file, so it cannot be swapped between them and the reading."""
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode) or status.st_mode & 0o022:
            raise BatchmateError(f"{path} is not a plain file that only its owner can write.")
        name = user_name(status.st_uid)
        if status.st_uid not in (0, os.getuid()) and name != owner:
            raise BatchmateError(
                f"{path} belongs to {name}, who would see your questions. If that account runs "
                f'your centre\'s server, set servers_owner = "{name}" under [model].'
            )
        return file.read(_MAX_BYTES)


def user_name(uid: int) -> str:
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return str(uid)
