"""What only the cluster can say about a script. It is asked as the person; nothing is run."""

import hashlib
import os
import posixpath
import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from assistant.checks.codes import finding
from assistant.checks.finding import Finding, Severity
from assistant.checks.rules.releases import stops_controller
from assistant.cluster.clusters import ClusterNeeded, Clusters
from assistant.cluster.connection import Connection
from assistant.jobs.commands import Command
from assistant.jobs.read import read_script
from assistant.jobs.script import Script
from assistant.jobs.spec import footprint_of
from assistant.jobs.uses import BUILTINS, CONDAS, Use, uses_of
from assistant.jobs.version import MAKES_LOG_FOLDERS, Version, parse_version
from assistant.schedulers.errors import NoRoute
from assistant.schedulers.records import Verdict
from assistant.submission.errors import FolderNeeded
from assistant.text import printable
from assistant.wording import code, when

MAX_LOOKUPS = 200
MAX_DEPTH = 12
_SUBMIT_FOLDER = re.compile(r"\$\{?(?:SLURM_SUBMIT_DIR|LS_SUBCWD)\b\}?")
_UNKNOWABLE = re.compile(r"[*?`{]|\$(?!(?:HOME|USER)\b)")
_MAKE_NO_FILES = BUILTINS | {*CONDAS, "module", "ml", "date", "hostname", "nvidia-smi", "which"}
_ONLY_IN_JOBS = {"nvidia-smi", "srun", "blaunch", "jsrun"}


class Preflight(NamedTuple):
    folder: str
    """The folder's absolute path on the cluster."""
    findings: list[Finding]


def job_folder(connection: Connection, folder: str | None) -> str:
    """At a terminal it is the current one. On a remote cluster, a relative one is under home."""
    if folder and (printable(folder) != folder or "\n" in folder or len(folder) > 4096):
        raise FolderNeeded(f"{code(folder, 60)} cannot be a folder. Give a plain path.")
    if folder and not connection.route.is_local:
        return folder
    if not folder and (connection.actor.automated or not connection.actor.at_terminal):
        raise FolderNeeded(f"Say which folder on {connection.name} the job should run in.")
    try:
        return os.path.abspath(os.path.expanduser(folder or "."))
    except FileNotFoundError:
        raise FolderNeeded("The current folder is gone. Say where the job should run.") from None


class LiveChecks(NamedTuple):
    """What `Checker` asks of a cluster. `clusters` may fail, which costs only these checks."""

    clusters: Callable[[], Clusters]
    folder: str | None = None

    def version(self, script: str, cluster: str | None) -> Version | None:
        """Of the cluster that a script is for; None when there is no one route to it."""
        try:
            return live_version(self.clusters().for_script(printable(script), cluster))
        except (NoRoute, ClusterNeeded):
            return None

    def findings(self, script: str, cluster: str | None) -> list[Finding]:
        return check_live(self.clusters(), script, cluster, self.folder)


def check_live(
    clusters: Clusters, script: str, cluster: str | None = None, folder: str | None = None
) -> list[Finding]:
    """The findings that need the cluster; none when there is no one route to it."""
    try:
        connection = clusters.for_script(printable(script), cluster)
    except (NoRoute, ClusterNeeded):
        return []
    try:
        return preflight(connection, script, job_folder(connection, folder)).findings
    except FolderNeeded:  # what does not depend on the folder can still be checked
        findings = preflight(connection, script, "~").findings
    unplaced = "The job's folder on the cluster is not known, so its files were not looked for."
    by_folder = ("log-folder", "working-folder", "missing-file")
    kept = [each for each in findings if each.code not in by_folder]
    return [*kept, finding("not-checked-live", 1, unplaced)]


def preflight(
    connection: Connection, text: str, folder: str, *, waits_for_job: bool = False
) -> Preflight:
    """With `waits_for_job`, what is missing may still be made by an earlier job."""
    script = read_script(text, connection.scheduler.name)
    uses = [use for use in _resolved_uses(script) if use.certain][:MAX_LOOKUPS]
    folders = _folders(script)
    modules = [use.name for use in uses if use.kind == "module"]
    seen = connection.route.call(
        "inspect",
        folder=folder,
        paths=[
            *(each for path in folders.values() for each in _upwards(path)),
            *(use.name for use in uses if _is_path(use)),
        ],
        programs=[use.name for use in uses if use.kind == "program" and not _is_path(use)],
        modules=modules if all(re.fullmatch(r"\w[\w.+/@-]*", name) for name in modules) else [],
        conda=any(use.kind == "conda_env" for use in uses),
    )
    if not re.fullmatch("d.*x", seen["folder_rights"]):
        raise FolderNeeded(
            f"There is no folder {code(seen['folder'])} on {connection.name} that you can enter. "
            "Say which folder the job should run in."
        )
    findings = [*_folder_findings(connection, script, folders, seen)]
    findings += _misread_folder(connection, script, seen["folder"])
    findings += filter(None, (_use_finding(script, use, seen) for use in uses))
    if waits_for_job:
        findings = [each.model_copy(update={"severity": "warning"}) for each in findings]
    findings += _verdict(connection, script, seen["folder"])
    return Preflight(seen["folder"], findings)


def live_version(connection: Connection) -> Version | None:
    """The release of the cluster's Slurm; None for LSF."""
    if connection.scheduler.name != "slurm":
        return None
    ask = ["sinfo", "--version"]
    return parse_version(
        connection.paced("version", str, lambda: connection.route.query(ask)[0].stdout)
    )


def _resolved_uses(script: Script) -> Iterator[Use]:
    """Uses whose names can be known now, with paths as seen from the folder of submission."""
    here: str | None = script.spec.workdir or "."
    own_modules = False
    for use in uses_of(script):
        name = re.sub(r"\$\{(HOME|USER)\}(?!\w)", r"$\1", use.name)
        if use.kind == "venv":
            use, name = use._replace(kind="file"), f"{name}/bin/activate"
        base = "." if _SUBMIT_FOLDER.match(name) or name.startswith(("/", "~", "$HOME")) else here
        use = use._replace(name=_SUBMIT_FOLDER.sub(".", name))
        known = not _UNKNOWABLE.search(use.name) and (base is not None or not _is_path(use))
        if known and _is_path(use):
            joined = use.name if base == "." else posixpath.join(base or "", use.name)
            use = use._replace(name=joined)
        if use.kind == "folder":
            here = use.name if known and use.certain else None
        own_modules |= use.kind == "module_path" or (use.kind == "module" and not known)
        if known and not (own_modules and use.kind in ("module", "module_path")):
            yield use


def _is_path(use: Use) -> bool:
    return use.kind in ("file", "folder") or (
        use.kind in ("program", "conda_env") and "/" in use.name
    )


def _folders(script: Script) -> dict[str, str]:
    """The folders that the scheduler itself needs, by the field of the spec that names them."""
    spec = script.spec
    folders = {"workdir": spec.workdir or "."}
    logs = {"output": spec.output or ("slurm.out" if script.scheduler == "slurm" else None)}
    for field, path in (logs | {"error": spec.error}).items():
        folder = posixpath.dirname(path or "")
        if path and not path.startswith("/dev/") and not re.search(r"[%$~]", folder):
            folders[field] = posixpath.normpath(posixpath.join(folders["workdir"], folder))
    return {field: path for field, path in folders.items() if not re.search(r"[%$~]", path)}


def _upwards(path: str) -> list[str]:
    return [path, *map(str, PurePosixPath(path).parents)][:MAX_DEPTH]


def _folder_findings(
    connection: Connection, script: Script, folders: dict[str, str], seen: dict[str, Any]
) -> Iterator[Finding]:
    reported = set()
    for field, path in folders.items():
        rights, full = seen["paths"][path], posixpath.normpath(posixpath.join(seen["folder"], path))
        line = script.position(script.origins[field].start)[0] if field in script.origins else 1
        if field == "workdir" and not rights.startswith("d"):
            message = f"The working folder {code(full)} does not exist. Create it, or name another."
            yield finding("working-folder", line, message)
            return
        if field == "workdir" or full in reported:
            continue
        reported.add(full)
        if not rights and not _makes_log_folders(connection):
            message = f"The log folder {code(full)} does not exist. Create it with `mkdir -p`."
            yield finding("log-folder", line, message)
        elif not rights:
            above = next(filter(None, map(seen["paths"].get, _upwards(path))), "drwx")
            if not re.fullmatch("d.*wx", above):
                message = f"Slurm cannot make the log folder {code(full)} for you. Choose another."
                # A compute node may have a file system that the login node lacks.
                yield finding("log-folder", line, message, "warning" if path[0] == "/" else None)
        elif not re.fullmatch("d.*wx", rights):
            message = f"You cannot write the job's log in {code(full)}. Choose another folder."
            yield finding("log-folder", line, message)


def _misread_folder(connection: Connection, script: Script, folder: str) -> Iterator[Finding]:
    """sbatch puts the folder before a relative log's name, and reads the whole as a pattern."""
    folder = posixpath.join(folder, script.spec.workdir or "")
    symbol = re.search(r"\\|%(?:%|\d*[AabJjNnrSstux])", folder)
    logs = (script.option("output"), script.option("error"))
    log = next((option for option in logs if option and option.text[:1] != "/"), None)
    if symbol and log:
        is_kept = symbol[0] != "\\" and _makes_log_folders(connection)
        outcome = "writes the log to another folder" if is_kept else "loses the log"
        message = (
            f"Slurm takes the {code(symbol[0])} in the folder's name for part of the log's "
            f"pattern, and {outcome}. Remove `{log.flag}`, or rename "
            "the folder."
        )
        line = script.position(log.start)[0]
        yield finding("log-folder", line, message, "warning" if is_kept else None)


def _makes_log_folders(connection: Connection) -> bool:
    version = live_version(connection)
    return version is not None and version >= MAKES_LOG_FOLDERS


def _use_finding(script: Script, use: Use, seen: dict[str, Any]) -> Finding | None:
    name = code(use.name)
    if _is_path(use):
        return _path_finding(script, use, seen)
    if use.kind == "module" and use.name == seen["missing_module"]:
        message = (
            f"The module {name} does not load on the login node. Look it up with `module avail`."
        )
        return finding("missing-module", use.line, message)
    if use.kind == "conda_env" and use.name not in ("base", *(seen["conda_envs"] or [use.name])):
        message = f"You have no conda environment {name}. `conda env list` shows yours."
        return finding("missing-file", use.line, message)
    if use.kind == "program" and use.name in set(seen["missing_programs"]) - _ONLY_IN_JOBS:
        set_up = ("module", "ml", "source", ".", "eval", *CONDAS)
        changed = any(command.name in set_up for command in script.body.commands)
        if not changed and all(each.name != "PATH" for each in script.body.assignments):
            message = f"There is no program {name} on your PATH. Load what provides it first."
            return finding("missing-program", use.line, message)
    return None


def _path_finding(script: Script, use: Use, seen: dict[str, Any]) -> Finding | None:
    """An error only where neither the script nor a compute node could bring the file about."""
    rights = seen["paths"].get(use.name)
    if rights is None or (rights and (use.kind != "program" or "x" in rights)):
        return None
    lines = script.text.split("\n")
    first_line = script.position(script.body_start)[0]
    if posixpath.basename(use.name.rstrip("/")) in "\n".join(lines[first_line - 1 : use.line - 1]):
        return None
    earlier = (c for c in script.body.commands if script.position(c.start)[0] < use.line)
    absolute = use.name.startswith("/")
    sure = not absolute and all(_is_inert(script, command) for command in earlier)
    sourced = re.match(r"\s*(?:source|\.)\s", lines[use.line - 1]) and "/" not in use.name
    severity: Severity = "error" if sure and not sourced else "warning"
    if rights:
        message = f"{code(use.name)} is not executable. Run `chmod +x` on it."
        return finding("missing-file", use.line, message, severity)
    where = "" if use.name.startswith(("/", "~", "$")) else f" in {code(seen['folder'])}"
    message = f"There is no {code(use.name)}{where}. Check the path and the job's folder."
    return finding("missing-file", use.line, message, severity)


def _is_inert(script: Script, command: Command) -> bool:
    """Whether it surely makes no file, and changes the folder only in a way that we follow."""
    operand = command.words[1].text if command.words[1:] else ""
    if command.name == "cd":
        in_subshell = "(" in script.text[script.body_start : command.start]
        return operand not in ("", "-") and not in_subshell
    if command.name in ("source", "."):
        return operand.endswith(("activate", "conda.sh"))
    return command.name in _MAKE_NO_FILES - {"pushd", "popd", "eval"}


def _verdict(connection: Connection, script: Script, folder: str) -> list[Finding]:
    if stops_controller(script):
        return [finding("not-checked-live", 1, "`sbatch --test-only` is not safe for this job.")]
    verdict = _dry_run(connection, script.text.encode(errors="replace").decode(), folder)
    if verdict and not verdict.accepted:
        message = f"`sbatch --test-only` refuses it: {verdict.message}."
        named, size = script.option("nodelist"), footprint_of(script.spec)
        if named and len(named.parsed) < size.nodes and "node configuration" in verdict.message:
            message += " It tries only the named nodes, where a submission adds others."
            return [finding("scheduler-refuses", 1, message, "note")]
        return [finding("scheduler-refuses", 1, message)]
    if verdict and verdict.expected_start:
        start = when(verdict.expected_start, connection.store.db.now(), soon="at once")
        message = f"`sbatch --test-only` accepts it, and expects it to start {start}."
        return [finding("start-estimate", 1, message)]
    return []


def _dry_run(connection: Connection, text: str, folder: str) -> Verdict | None:
    digest = hashlib.sha256(f"{folder}\n{text}".encode(errors="replace")).hexdigest()
    (verdict,) = connection.paced(
        f"dry run {digest}",
        tuple[Verdict | None],
        lambda: (connection.scheduler.dry_run(text, folder),),
    )
    return verdict
