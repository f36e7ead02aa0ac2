"""`batchmate draft --from`."""

import os
import re
import stat
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from assistant.cli.draft_files import confirm_replacing, remember
from assistant.cli.job_options import request_from
from assistant.cli.output import colour, tell
from assistant.drafting.flags import given
from assistant.errors import BatchmateError
from assistant.files import edit_in_place, read_bytes, write_atomically
from assistant.text import MASK, mask_secrets, printable

if TYPE_CHECKING:
    from assistant.drafting.own_script.changes import ScriptChanges, SetOption
    from assistant.sites.catalogue import Site

CHANGE_OPTIONS = [
    click.Option(
        ["--from", "source"],
        type=click.Path(dir_okay=False, readable=False, path_type=Path),
        help="Change this script of yours, and keep the rest of it.",
    ),
    click.Option(
        ["--set", "options"],
        metavar="NAME=VALUE",
        multiple=True,
        help="With --from: an option of a command, such as epochs=50. May be repeated.",
    ),
    click.Option(
        ["--replace"],
        metavar="OLD NEW",
        nargs=2,
        multiple=True,
        help="With --from: a text to replace. May be repeated.",
    ),
    click.Option(
        ["--remove"],
        metavar="DIRECTIVE",
        multiple=True,
        help="With --from: a directive to take out, such as mail-user. May be repeated.",
    ),
    click.Option(
        ["--container-gpu"],
        is_flag=True,
        default=None,
        help="With --from: let the script's containers see the GPUs.",
    ),
    click.Option(
        ["--line", "lines"],
        metavar="N",
        type=click.IntRange(min=1),
        multiple=True,
        help="With --from: the line that a change means. May be repeated.",
    ),
    click.Option(
        ["--everywhere"],
        is_flag=True,
        default=None,
        help="With --from: change every occurrence.",
    ),
]
_OWN = {option.name for option in CHANGE_OPTIONS}
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def flag_names(names: list[str]) -> str:
    params = click.get_current_context().command.params
    return ", ".join(max(p.opts, key=len) for p in params if p.name in names)


def without_changes(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags of a new script."""
    if stray := [name for name in given(flags) if name in _OWN]:
        raise BatchmateError(
            f"{flag_names(stray)} can only change one script of yours. Name it with --from, and "
            "leave out words and --then."
        )
    return {name: value for name, value in flags.items() if name not in _OWN}


def change_file(
    site: "Site", flags: dict[str, Any], file: Path | None, force: bool, as_json: bool
) -> bool:
    """Whether the change could be made."""
    from assistant.checks.run import MAX_SCRIPT_BYTES, job_of
    from assistant.drafting.own_script.change import change_script
    from assistant.drafting.own_script.describe import describe_change
    from assistant.drafting.own_script.saved import decode_exactly, encode_exactly
    from assistant.jobs.read import unix_text

    source: Path = flags["source"]
    old = read_bytes(source, MAX_SCRIPT_BYTES)
    text, encoding = decode_exactly(old, str(source))
    if not unix_text(text).strip():
        raise BatchmateError(f"{source} is empty. Give a job script.")
    changes = _changes(flags, lsf=job_of(text, site, None).script.scheduler == "lsf")
    name = os.fsencode(source).decode(errors="replace")
    result = change_script(site, text, changes, name=name)
    new = encode_exactly(result.script, encoding, name) if result.kind == "changed" else b""
    words = describe_change(result)
    if result.kind == "changed" and site.clusters[1:] and not flags["cluster"]:
        words += f"\nChecked for {result.cluster}. Name another cluster with --cluster."
        words = words.lstrip()
    if result.kind == "question":
        words += f"\nAdd --line N{', or --everywhere' * result.may_be_all}."
    elif not as_json or (file and not force and os.path.lexists(file)):
        _show_diff(result.diff)
    if words and not as_json:
        tell(f"\n{words}" if result.kind != "question" and result.diff else words)
    if result.kind == "changed" and file:
        is_secret = mask_secrets(result.script).count(MASK) > mask_secrets(text).count(MASK)
        _write(source, old, file, new, force, is_secret)
        if changes.request and changes.request.cluster and result.cluster:
            remember(site, result.cluster, unix_text(result.script))
    if as_json:
        click.echo(result.model_dump_json(indent=2))
    elif result.kind == "changed" and not file and not sys.stdout.isatty():
        click.echo(new, nl=False)
    elif result.kind == "changed" and not file and result.diff:
        tell(f"\nNothing was written. Add -o {source} to replace it, or -o with another name.")
    return result.kind == "changed"


def _changes(flags: dict[str, Any], lsf: bool) -> "ScriptChanges":
    from assistant.drafting.own_script.changes import APPLICABLE, Replace, ScriptChanges

    values = given(flags)
    if others := [name for name in values if name not in {"like", *_OWN, *APPLICABLE}]:
        raise BatchmateError(
            f"{flag_names(others)} cannot be applied to your own script. Change its text with "
            "--replace, or draft a new script without --from."
        )
    if not values.keys() - {"source", "cluster", "lines", "everywhere"}:
        raise BatchmateError("Say what should change, as with --time 8h or --set epochs=50.")
    return ScriptChanges(
        request=request_from({k: v for k, v in flags.items() if k not in _OWN}, lsf=lsf),
        remove=flags["remove"],
        replacements=tuple(Replace(old=old, new=new) for old, new in flags["replace"]),
        options=tuple(map(_option, flags["options"])),
        container_gpu=bool(flags["container_gpu"]),
        lines=flags["lines"],
        everywhere=bool(flags["everywhere"]),
    )


def _option(text: str) -> "SetOption":
    from assistant.drafting.own_script.changes import SetOption

    name, *value = re.split(r"=| +", text.lstrip(), maxsplit=1)
    return SetOption(name=name, value=value[0] if value else None)


def _show_diff(diff: str) -> None:
    for line in printable(diff).splitlines():
        click.echo(click.style(line, fg=_COLOURS.get(line[:1])), err=True, color=colour())


def _write(source: Path, old: bytes, file: Path, new: bytes, force: bool, is_secret: bool) -> None:
    """A copy gets the rights of its source. A script that gains a secret is for its owner alone."""
    is_same = file.exists() and file.samefile(source)
    if is_same and new == old:
        return
    if not force:
        confirm_replacing(file)
    rights = stat.S_IMODE(source.stat().st_mode) & (0o700 if is_secret else 0o777)
    if not is_same:
        write_atomically(file, new, rights | 0o600)
    else:
        if is_secret:
            file.chmod(rights)
        edit_in_place(file, old, new)
    tell(f"Wrote {file}.{' It now holds a secret, so only you can read it.' * is_secret}")
