"""Moving a job script to another cluster or scheduler.

A conversion is exact or says where it is not: only what is known to mean the same is carried over,
and everything else marks its line.
"""

import re

from pydantic import computed_field

from assistant.checks.describe import describe_findings
from assistant.checks.finding import Finding
from assistant.checks.job import shown
from assistant.checks.rules.limits import as_cluster_reads
from assistant.checks.run import check_script, job_of
from assistant.conversion import from_lsf, from_pbs, from_slurm
from assistant.conversion.body import ShellText
from assistant.conversion.context import Context, Source
from assistant.conversion.launchers import convert_launchers
from assistant.conversion.layout import as_slots, memory_for_lsf
from assistant.conversion.logs import convert_logs
from assistant.conversion.placement import choose_placement
from assistant.conversion.variables import convert_variables
from assistant.conversion.writing import MARK, rewritten, with_marks
from assistant.drafting.script import for_cluster, header_lines
from assistant.errors import BatchmateError
from assistant.jobs import dependency
from assistant.jobs.edit import edit_script, removal, splice
from assistant.jobs.read import read_script, stated_by, unix_text
from assistant.jobs.render import TITLES, directive_lines
from assistant.jobs.script import PREFIXES, Script
from assistant.jobs.spec import Frozen, JobSpec, SchedulerName
from assistant.jobs.units import shifted_array
from assistant.jobs.uses import uses_of
from assistant.jobs.values import check_values
from assistant.jobs.words import Span, Word
from assistant.sites.catalogue import Cluster, Site
from assistant.sites.refused_options import refused_in, with_replacements, without_option
from assistant.text import mask_secrets

MOST_DESCRIBED = 4
_ANY_DIRECTIVE = re.compile(r"^[ \t]*#(SBATCH|[ \t]*BSUB|PBS)[ \t]+-.*", re.MULTILINE)
_OWN_GPUS = "shared:j_exclusive=yes"
"""LSF's mode for what Slurm gives: GPUs for this job alone, and for any number of its processes."""


class Mark(Frozen):
    line: int
    """In the old script."""
    message: str


class Conversion(Frozen):
    script: str
    scheduler: SchedulerName
    cluster: str | None
    changed: tuple[str, ...]
    """What is now said differently, one sentence each."""
    not_carried: tuple[str, ...]
    """What belonged to the old cluster, and was left out."""
    marks: tuple[Mark, ...]
    """What is not known to mean the same. With any, the script stops before its first command."""
    findings: tuple[Finding, ...]
    """Of the new script, on its new cluster."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def exact(self) -> bool:
        return not self.marks


def convert(
    text: str,
    site: Site | None,
    cluster: str | None = None,
    *,
    scheduler: SchedulerName | None = None,
    origin: Cluster | None = None,
    account: str | None = None,
    file_name: str = "job",
) -> Conversion:
    """For a site's cluster, or just for a `scheduler`. `origin` says what LSF's memory meant."""
    target = _target(site, cluster, scheduler)
    scheduler = target.scheduler if target else scheduler
    if scheduler is None:
        raise BatchmateError("Say where the script goes: --site and --cluster, or --to.")
    check_values(JobSpec(account=account))
    script, source = _readable(text)
    shell = from_pbs.shell_of(script) if source == "pbs" else None
    body = ShellText(script, script.interpreter or (shell and shell.rpartition("/")[2]))
    ctx = Context(script, source, scheduler, target, body, file_name, script.spec)
    if ctx.changes_scheduler:
        result = rewritten(ctx, _translated(ctx, origin, account), shell)
    else:
        result = _edited(ctx, origin, account)
    if modules := [use.name for use in uses_of(script) if use.kind == "module"]:
        names = shown(" ".join(dict.fromkeys(modules)))
        ctx.not_carried.append(f"Modules and paths are as they were. Check {names} there.")
    marks = (
        Mark(line=script.position(item.at.start)[0], message=_message(item.at.text, item.why))
        for item in ctx.unconverted
    )
    return Conversion(
        script=result,
        scheduler=scheduler,
        cluster=target.name if target else None,
        changed=tuple(dict.fromkeys(ctx.changed)),
        not_carried=tuple(dict.fromkeys(ctx.not_carried)),
        marks=tuple(sorted(dict.fromkeys(marks), key=lambda mark: mark.line)),
        findings=tuple(check_script(result, site if target else None, target)),
    )


def _message(written: str, why: str) -> str:
    return f"{shown(written)}: {mask_secrets(why[:300])}"


def _target(site: Site | None, name: str | None, scheduler: SchedulerName | None) -> Cluster | None:
    if site is None or not (name or site.clusters):
        return None
    candidates = [site.cluster(name)] if name else site.clusters
    fitting = [cluster for cluster in candidates if scheduler in (None, cluster.scheduler)]
    if name and not fitting:
        raise BatchmateError(f"{name} does not run {scheduler}. Leave out --to.")
    if len(fitting) > 1 and not scheduler:
        names = ", ".join(cluster.name for cluster in fitting)
        raise BatchmateError(f"Say which cluster the script is for: {names}.")
    return fitting[0] if len(fitting) == 1 else None


def _readable(text: str) -> tuple[Script, Source]:
    script = job_of(unix_text(text).removesuffix("\n") + "\n", None, None).script
    source: Source = script.scheduler
    if not script.header.options:
        script, source = from_pbs.read_pbs(script.text), "pbs"
    header = script.header
    if not header.options and not header.strays:
        raise BatchmateError(
            "The script has no #SBATCH, #BSUB or #PBS directive that its scheduler would read."
        )
    if header.components > 1:
        raise BatchmateError("This is a heterogeneous job. Convert each part as a script.")
    if re.search(rf"^(?:echo '|#\w+ \S+ +# ){MARK}:", script.text, re.MULTILINE):
        raise BatchmateError(f"The script has lines marked {MARK}. Fix those first.")
    faults: list[Span] = [*header.strays, *header.unclosed, *(o for o in header.options if o.fault)]
    if faults:
        line = script.position(min(fault.start for fault in faults))[0]
        advice = "Correct it." if source == "pbs" else "`batchmate check` says how to fix it."
        raise BatchmateError(f"The directive on line {line} cannot be read. {advice}")
    return script, source


def _edited(ctx: Context, origin: Cluster | None, account: str | None) -> str:
    """Under the same scheduler, whatever need not change stays as it was written."""
    script, cluster = ctx.script, ctx.cluster
    ctx.spec = as_cluster_reads(ctx.spec, origin) if origin else ctx.spec
    if cluster and cluster.scheduler == "lsf":
        for option in script.header.options:
            size = option.parsed.memory if option.name == "R" else None
            if size := option.parsed if option.name == "M" else size:
                from_lsf.megabytes(ctx, option, size)
        memory_for_lsf(ctx)
    choose_placement(ctx, account)
    if cluster and cluster.scheduler == "slurm":
        ctx.spec = for_cluster(cluster, ctx.spec)
    gone = {name for name in script.spec.stated() if getattr(ctx.spec, name) is None}
    whole = {"partition", "qos", "nodelist", "exclude", "reservation", "cluster", "account"} & gone
    edits = [
        removal(script, option)
        for option in script.header.options
        if whole & stated_by(option, script.scheduler).keys()
    ]
    text = splice(script.text, edits)
    now = read_script(text, script.scheduler).spec
    changes = {n: value for n, value in ctx.spec.stated().items() if getattr(now, n) != value}
    unset = gone & {"gpu_type", "constraint"}
    text = edit_script(text, JobSpec(**changes), script.scheduler, unset=unset)
    return with_marks(ctx, _in_site_options(ctx, text))


def _translated(ctx: Context, origin: Cluster | None, account: str | None) -> list[str]:
    """The new header. The body's edits, and all there is to say, are left in `ctx`."""
    if ctx.source == "slurm":
        from_slurm.read(ctx)
    elif ctx.source == "lsf":
        from_lsf.read(ctx, origin)
    else:
        from_pbs.read(ctx)
    _other_directives(ctx)
    _plain_values(ctx)
    if ctx.scheduler == "lsf":
        as_slots(ctx)
    convert_logs(ctx)
    convert_launchers(ctx)
    convert_variables(ctx)
    choose_placement(ctx, account)
    cluster = ctx.cluster or Cluster(name="any", scheduler=ctx.scheduler)
    if ctx.scheduler == "lsf":
        memory_for_lsf(ctx)
        spec = ctx.spec
        spec = spec.replace(array=shifted_array(spec.array or "")) if ctx.index_shift else spec
        mode = cluster.style.gpu_mode or _OWN_GPUS
        mode += f":gmem={ctx.gpu_memory_gb}G" if ctx.gpu_memory_gb else ""
        lines = directive_lines(spec, "lsf", gpu_mode=mode)
    else:
        lines = header_lines(cluster, for_cluster(cluster, ctx.spec))
    lines += [f"{PREFIXES[ctx.scheduler]} {option}" for option in ctx.directives]
    return _in_site_options(ctx, "".join(f"{line}\n" for line in lines)).split("\n")[:-1]


def _in_site_options(ctx: Context, text: str) -> str:
    """What the cluster refuses is replaced, or else taken out and marked."""
    if not (cluster := ctx.cluster):
        return text
    script, replaced = with_replacements(read_script(text, ctx.scheduler), cluster)
    ctx.changed += [refused.told(cluster).en for refused in replaced]
    while left := [refused for refused in refused_in(script, cluster) if refused.rule.verified]:
        option, rule = left[0].option, left[0].rule
        own = None if ctx.changes_scheduler else ctx.script.option(option.name)
        ctx.mark(own or next(iter(stated_by(option, ctx.scheduler)), ""), rule.text)
        script = without_option(script, option)
    return script.text


def _other_directives(ctx: Context) -> None:
    """Lines that the old scheduler passed over, but that the new one might read."""
    read = {line.start for line in ctx.script.header.lines}
    for found in _ANY_DIRECTIVE.finditer(ctx.script.text):
        line = Word(found[0], *found.span())
        if line.start in ctx.body.literals:
            ctx.mark_command(line, "This is a directive of another job. Convert that on its own.")
        elif line.start not in read:
            ctx.edits.append(Word("#", found.start(1), found.start(1)))
            ctx.mark(line, "This is left out. If it is meant, put it into the old script's header.")


def _plain_values(ctx: Context) -> None:
    spec = ctx.spec
    if spec.dependency:
        translate = dependency.for_lsf if ctx.scheduler == "lsf" else dependency.for_slurm
        ctx.update(dependency=translate(spec.dependency))
        if not ctx.spec.dependency:
            ctx.mark("dependency", f"Say in {ctx.title}'s terms which jobs this one waits for.")
    if spec.workdir and "%" in spec.workdir:
        ctx.mark("workdir", "Make the folder in the script, and go there with cd.")
    for name, value in ctx.spec.stated().items():
        try:
            check_values(JobSpec().replace(**{name: value}))
        except BatchmateError:
            if name == "job_name":
                ctx.update(job_name=re.sub(r"[^\w.+-]+|^\W", "_", value)[:200] or None)
                ctx.changed.append(f"The job's name is now {shown(ctx.spec.job_name or '')}.")
            elif name == "mail_user":
                ctx.unset(name, "is not one plain address, and is left out")
            elif name in ("workdir", "signal", "array") or isinstance(value, int):
                ctx.mark(name, "This value cannot stand in a directive. Write a plain one.")
                ctx.update(**{name: None})


def describe_conversion(conversion: Conversion) -> str:
    """What changed and what is left to do, without the script."""
    target = conversion.cluster or TITLES[conversion.scheduler]
    parts = [f"This is the script for {target}."]
    if not conversion.exact:
        parts = [
            f"The script for {target} is not ready, and stops at once if it is run. "
            f"Fix the lines marked {MARK}, then delete the one that stops it."
        ]
    lists = (
        ("Not converted", [mark.message for mark in conversion.marks]),
        ("Changed", conversion.changed),
        ("Not carried over", conversion.not_carried),
    )
    for title, items in lists:
        lines = [f"- {item}" for item in items[:MOST_DESCRIBED]]
        if items[MOST_DESCRIBED:]:
            lines.append(
                f"- And {len(items) - MOST_DESCRIBED} more: `batchmate convert` lists all."
            )
        parts += ["\n".join([f"{title}:", *lines])] if items else []
    if serious := [finding for finding in conversion.findings if finding.severity != "note"]:
        parts.append(f"Before you submit:\n{describe_findings(serious, max_words=50)}")
    return "\n\n".join(parts)
