"""The directives that a cluster refuses, and the same request in options that it takes."""

import re
from collections.abc import Collection
from typing import NamedTuple

from assistant.jobs.edit import removal, splice
from assistant.jobs.overrides import directive_word
from assistant.jobs.read import read_script, stated_by
from assistant.jobs.sbatch_options import ARITY
from assistant.jobs.sbatch_values import gpus_in
from assistant.jobs.script import Option, Script
from assistant.jobs.spec import JobSpec, footprint_of
from assistant.jobs.units import slurm_size
from assistant.jobs.words import Word
from assistant.sites.catalogue import Cluster
from assistant.sites.practice import RefusedOption, option_name
from assistant.translation import Phrase, phrase

_MEMORY = ("mem", "mem-per-cpu", "mem-per-gpu")
_GPUS = ("gres", "gpus", "gpus-per-node", "gpus-per-task")
_FAMILIES = (_MEMORY, _GPUS, ("ntasks", "ntasks-per-node"), ("cpus-per-task", "cpus-per-gpu"))
"""Slurm's options that count one thing in different ways."""
_UNCOUNTED = (
    *("ntasks-per-gpu", "ntasks-per-socket", "ntasks-per-core", "mincpus"),
    *("gpus-per-socket", "tres-per-task"),
)


class Refused(NamedTuple):
    """One option of a script that the cluster does not take."""

    option: Option
    written: str
    rule: RefusedOption
    replacement: str | None
    """None where the site names none, or its value cannot be worked out."""

    @property
    def edit(self) -> Word:
        return Word(self.replacement or "", self.option.start, self.option.end)

    def told(self, cluster: Cluster) -> Phrase:
        return phrase(
            "{cluster} refuses `{old}`, so the script has `{new}`.",
            cluster=cluster.name,
            old=self.rule.option,
            new=self.replacement,
        )


def refused_in(script: Script, cluster: Cluster) -> list[Refused]:
    found = []
    for option in script.header.options:
        rules = (rule for rule in cluster.refuses if _matches(rule, option, script))
        if rule := next(rules, None):
            written = script.text[option.start : option.end]
            found.append(Refused(option, written, rule, _replacement(script, option, rule)))
    return found


def with_replacements(
    script: Script, cluster: Cluster, but: Collection[str] = ()
) -> tuple[Script, list[Refused]]:
    """The script with each replacement that can be worked out, and what was replaced.

    Options that are written as one in `but` stay.
    """
    done: list[Refused] = []
    for _ in script.header.options:
        found = (r for r in refused_in(script, cluster) if r.replacement and r.written not in but)
        if not (refused := next(found, None)):
            break
        done.append(refused)
        script = read_script(splice(script.text, [refused.edit]), script.scheduler, script.version)
    return script, done


def without_option(script: Script, option: Option) -> Script:
    text = splice(script.text, [removal(script, option)])
    return read_script(text, script.scheduler, script.version)


def _matches(rule: RefusedOption, option: Option, script: Script) -> bool:
    """`--gres=gpu` covers `--gres=gpu:2` and `--gres=tmp:9G,gpu`, and not `--gres=gpumem:9G`."""
    value = rule.option.partition("=")[2]
    if option.fault or option.name != option_name(rule.option, script.scheduler):
        return False
    return not value or any(_is_item(value, item) for item in option.text.split(","))


def _is_item(value: str, item: str) -> bool:
    return bool(re.fullmatch(rf"(gres[:/])?{re.escape(value)}([:=].*)?", item))


def _replacement(script: Script, option: Option, rule: RefusedOption) -> str | None:
    if not rule.instead or script.header.components > 1:
        return None
    flag, _, value = rule.instead.partition("=")
    name = option_name(flag, script.scheduler)
    if name != option.name and script.option(name or ""):
        return None
    refused = rule.option.partition("=")[2] or ("gpu" if option.name == "gres" else "")
    others = [item for item in option.text.split(",") if refused and not _is_item(refused, item)]
    if script.scheduler == "slurm" and not value and ARITY[name or ""] != "=":
        return None if others else f"--{name}"
    if not value and not any(name in each and option.name in each for each in _FAMILIES):
        return None
    if not (value := value or _recounted(script, option, name or "")):
        return None
    if script.scheduler == "lsf":
        return None if others else f"{flag} {directive_word(value)}"
    if name == option.name:
        return f"--{name}={directive_word(','.join([value, *others]))}"
    kept = f" --{option.name}={directive_word(','.join(others))}" if others else ""
    return f"--{name}={directive_word(value)}{kept}"


def _recounted(script: Script, option: Option, name: str) -> str:
    """The value that makes `name` ask for what `option` does. Empty where none surely does."""
    spec, stated = script.spec, stated_by(option, script.scheduler)
    amount = next((value for value in stated.values() if isinstance(value, int)), 0)
    if not amount or script.option(option.name) is not option:
        return ""
    if option.name in _GPUS and len(gpus_in(option.parsed)) > 1:
        return ""
    old, new = (_multipliers(script).get(each) for each in (option.name, name))
    if {option.name, name} == {"gres", "gpus-per-node"}:
        old = new = 1
    if not old or not new:
        return ""
    share, rest = divmod(amount * old, new)
    if name in _MEMORY:  # rounded down, or a whole node's memory would become more than it has
        return slurm_size(share) if share and not spec.exclusive else ""
    if rest or (option.name == "ntasks" and not spec.nodes and amount > 1):
        return ""
    if name not in _GPUS:
        return str(share)
    return ":".join(filter(None, ("gpu" * (name == "gres"), stated.get("gpu_type"), str(share))))


def _multipliers(script: Script) -> dict[str, int]:
    """How many times each option's value counts in the whole job, where the script settles it."""
    spec = script.spec
    if script.option(*_UNCOUNTED):
        return {}
    size = footprint_of(spec)
    nodes = size.nodes if _has_node_count(spec) and not size.tasks % size.nodes else 0
    tasks = size.tasks if spec.ntasks or nodes else 0
    gpus = size.gpus if spec.gpus or (tasks if spec.gpus_per_task else nodes) else 0
    cpus = size.cpus if (gpus if spec.cpus_per_gpu else tasks) else 0
    return {
        **dict.fromkeys(("gpus", "ntasks"), 1),
        **dict.fromkeys(("mem", "gres", "gpus-per-node", "ntasks-per-node"), nodes),
        **dict.fromkeys(("gpus-per-task", "cpus-per-task"), tasks),
        **dict.fromkeys(("mem-per-gpu", "cpus-per-gpu"), gpus),
        "mem-per-cpu": cpus,
    }


def _has_node_count(spec: JobSpec) -> bool:
    """Without one, Slurm may spread the tasks, or the GPUs, over any number of nodes."""
    if spec.nodes or spec.nodelist:
        return bool(spec.nodes) and not spec.max_nodes
    return bool(spec.ntasks_per_node) or (spec.ntasks or spec.gpus or 1) == 1
