"""`batchmate draft --then`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from assistant.cli.draft_files import (
    confirm_replacing,
    print_script,
    remember,
    saved_profile,
    write_scripts,
)
from assistant.cli.folder import current_folder
from assistant.cli.job_options import request_from
from assistant.cli.output import tell
from assistant.cli.session import announce_notices
from assistant.drafting.flags import runs_lsf
from assistant.errors import BatchmateError

if TYPE_CHECKING:
    from assistant.sites.catalogue import Site

_FOR_ALL = ("site_name", "force", "as_json")


class SplitAtThen(click.Command):
    """Gives its function the parameters of each later job as `then`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first, *later = self._parts(args)
        rest = super().parse_args(ctx, first)
        ctx.params["then"] = []
        for part in later:
            own = self.make_context(
                ctx.info_name, part, ctx.parent, resilient_parsing=ctx.resilient_parsing
            ).params
            for name in _FOR_ALL:
                value = own.pop(name)
                if value and ctx.params[name] and value != ctx.params[name]:
                    raise BatchmateError("All jobs of a sequence run at one site. Name it once.")
                ctx.params[name] = ctx.params[name] or value
            ctx.params["words"] = (*(ctx.params["words"] or ()), *(own.pop("words") or ()))
            del own["then"]
            ctx.params["then"].append(own)
        return rest

    def _parts(self, args: list[str]) -> list[list[str]]:
        """`--then` is also a text that a flag may have for its value."""
        options = [p for p in self.params if isinstance(p, click.Option) and not p.is_flag]
        arity = {flag: option.nargs for option in options for flag in option.opts}
        parts: list[list[str]] = [[]]
        values = 0
        for word in args:
            if word == "--then" and not values:
                parts.append([])
                continue
            parts[-1].append(word)
            values = values - 1 if values else len(args) if word == "--" else arity.get(word, 0)
        return parts


def draft_jobs(
    site: "Site", jobs: list[dict[str, Any]], outputs: list[Path | None], force: bool, as_json: bool
) -> bool:
    """Whether each job got a script."""
    from assistant.drafting.describe_sequence import describe_sequence, file_names
    from assistant.drafting.sequence import draft_sequence

    files = _files(outputs)
    for file in [] if force else files:
        confirm_replacing(file)
    lsf = runs_lsf(site, next(filter(None, (flags["cluster"] for flags in jobs)), None))
    requests = []
    for number, flags in enumerate(jobs, start=1):
        try:
            requests.append(request_from(flags, lsf=lsf))
        except BatchmateError as error:
            raise BatchmateError(f"Job {number}: {error}") from None
    profile = saved_profile(site)
    request = requests[0].replace(then=tuple(requests[1:]))
    down = announce_notices(site)
    result = draft_sequence(site, request, profile, avoid=down, folder=current_folder())
    scripts = [job.script for job in result.jobs] if result.kind == "sequence" else []
    if files and result.kind == "sequence":
        write_scripts(files, scripts, profile)
        for script in scripts:
            remember(site, result.cluster, script)
    if as_json:
        click.echo(result.model_dump_json(indent=2))
        return bool(scripts)
    for number, name in enumerate([] if files else file_names(len(scripts))):
        # No shell takes this heading, so the scripts cannot be run as one by mistake.
        print_script(os.fsencode(f"Job {number + 1} ({name}):\n{scripts[number]}\n"))
    text = describe_sequence(result, saved_as=list(map(str, files)))
    if result.kind == "incomplete" and result.outcome.kind == "question":
        text += f" Add {result.outcome.flags}."
    links = result.outcome.sources[:2] if result.kind == "incomplete" else ()
    tell("\n".join([text, *(f"Source: {link.url}" for link in links)]))
    return bool(scripts)


def _files(outputs: list[Path | None]) -> list[Path]:
    """One name is numbered: `job.sh` gives `job-1.sh` and `job-2.sh`."""
    from assistant.drafting.describe_sequence import file_names

    files = [file for file in outputs if file]
    if len(files) == 1:
        file = files[0]
        files = [file.parent / name for name in file_names(len(outputs), file.stem, file.suffix)]
    if files and len(set(map(os.path.realpath, files))) < len(outputs):
        raise BatchmateError("Give -o once, to have it numbered, or another file for each job.")
    return files
