"""A site's rules as an AGENTS.md for coding agents, from its catalogue alone."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from assistant.drafting.script import for_cluster, header_lines
from assistant.jobs.render import TITLES
from assistant.jobs.spec import JobSpec
from assistant.sites.catalogue import Cluster, Site
from assistant.sites.describe import cluster_sections, storage_lines
from assistant.sites.practice import Advice
from assistant.wording import code, listed

_QUERIES = {"slurm": ("squeue", "sacct", "sinfo"), "lsf": ("bjobs", "bqueues")}
_TOLD_ELSEWHERE = ("sensitive_data", "login_limit", "polling", "first_step")
_ANY_COUNT = 987


def agents_md(site: Site, cluster: str | None = None) -> str:
    """Rules first, then hardware. With `cluster`, only what holds there."""
    clusters = (site.cluster(cluster),) if cluster else site.clusters
    names = [each.name for each in clusters]
    advice = [each for each in site.advice if any(map(each.applies_to, names))]
    on_jobs = [each for each in advice if each.when not in _TOLD_ELSEWHERE]
    rules = {each.name: _rules(each) for each in clusters}
    shared = [r for r in next(iter(rules.values()), []) if all(r in own for own in rules.values())]
    blocks = [
        f"# Running jobs at {site.title or site.name}",
        _list("## Always", _conduct(site, clusters, advice)),
        _list("## Access", _advice([a for a in advice if a.when == "first_step"], names)),
        _list("## Job scripts", [*shared, *_advice(on_jobs, names)]),
        _list("## Software", _software(site)),
        _list("## Storage", _storage(site, names)),
        *(_cluster(each, [r for r in rules[each.name] if r not in shared]) for each in clusters),
        _list("## The site's own commands, which only read", _commands(site, names)),
        "Written by batchmate from its catalogue. The site's own pages overrule it.",
    ]
    text = "\n\n".join(filter(None, blocks))
    return text + " [unverified] marks users' reports." * ("[unverified]" in text)


def _conduct(site: Site, clusters: Sequence[Cluster], advice: Sequence[Advice]) -> Iterator[str]:
    if site.sensitive_data:
        yield site.sensitive_data.text
    yield from (each.text for each in advice if each.when == "sensitive_data")
    limits = (each.text for each in advice if each.when == "login_limit")
    yield " ".join(["Run long or heavy work as a job, not on a login node.", *limits])
    yield (
        "Ask the person before you submit or cancel a job. Do not send a job twice, and find out "
        "why one failed before you retry it."
    )
    if clusters:
        queries = dict.fromkeys(name for c in clusters for name in _QUERIES[c.scheduler])
        yield (
            f"Leave at least {site.poll_interval_s} seconds between status queries "
            f"({', '.join(map(code, queries))}). Let a job wait for another by a dependency."
        )
    yield (
        "Use batchmate's MCP tools if you have them. In a shell, `batchmate check FILE` tests a "
        "script against these rules, `batchmate jobs` is safe to poll, `batchmate why JOB` "
        "explains a failure, and `batchmate search WORDS` finds the documentation."
    )
    if site.help_contact:
        yield f"For what these rules leave open, send the person to {site.help_contact}."


def _rules(cluster: Cluster) -> list[str]:
    rules = cluster_sections(cluster)["Rules"]
    if cluster.style.shebang != "#!/bin/bash":
        rules.insert(0, f"Start a script with {code(cluster.style.shebang)}.")
    if cluster.scheduler == "lsf":
        each = "core" if cluster.style.memory_per_core else "host"
        rules.append(f"Submit with `bsub < FILE`. `rusage[mem=...]` counts for each {each}.")
    return [*rules, *_gpu_request(cluster)]


def _gpu_request(cluster: Cluster) -> Iterator[str]:
    if not cluster.gpus:
        return

    def directive(gpu_type: str | None) -> str:
        spec = for_cluster(cluster, JobSpec(gpus=_ANY_COUNT, nodes=1, gpu_type=gpu_type))
        line = next(line for line in header_lines(cluster, spec) if str(_ANY_COUNT) in line)
        return code(line.replace(str(_ANY_COUNT), "N"))

    types = [code(name) for name in dict.fromkeys(gpu.type for gpu in cluster.gpus) if name]
    if types and cluster.style.gpu_types:
        typed = f"{directive('TYPE')}, where TYPE is {listed(types, 'or')}"
        yield f"Ask for GPUs with {directive(None)}, or for one kind with {typed}."
    else:
        yield f"Ask for GPUs with {directive(None)}, and name no type."


def _advice(advice: Sequence[Advice], names: Sequence[str]) -> Iterator[str]:
    for each in advice:
        everywhere = all(map(each.applies_to, names))
        yield each.text if everywhere else f"On {listed(each.clusters)}: {each.text}"


def _software(site: Site) -> Iterator[str]:
    software = site.software
    activate = (f"{software.conda_activate} NAME",) if software.conda else ()
    lines = {
        "Python": software.python,
        "Conda": (*software.conda, *activate),
        "CUDA": software.cuda,
        "Internet in a job": software.proxy,
        f"Before {code(software.container_program)}": software.container,
    }
    yield from (f"{name}: {code('; '.join(run), 600)}" for name, run in lines.items() if run)
    if software.cache_variables:
        yield f"Point {listed(map(code, software.cache_variables))} outside the home folder."


def _storage(site: Site, names: Sequence[str]) -> Iterator[str]:
    spaces = [space for space in site.storage if any(map(space.applies_to, names))]
    for space, line in zip(spaces, storage_lines(spaces), strict=True):
        more = [f"Make a workspace with {code(space.allocate)}."] if space.allocate else []
        for opening, where in (("Use", space.preferred_on), ("Avoid", space.discouraged_on)):
            if meant := [name for name in names if name in where]:
                scope = "" if meant == list(names) else f" on {listed(meant)}"
                more.append(f"{opening} it for the data of jobs{scope}.")
        yield " ".join([f"{line.removesuffix('.')}.", *more])


def _cluster(cluster: Cluster, rules: Sequence[str]) -> str:
    sections = cluster_sections(cluster)
    host = f"Log in at {code(cluster.login_hosts[0])}." if cluster.login_hosts else ""
    lines = [*rules, *(f"Limit: {line}" for line in sections.pop("Limits"))]
    del sections["Rules"]
    blocks = [
        f"## Cluster {cluster.name} ({TITLES[cluster.scheduler]})",
        _list(" ".join(filter(None, [cluster.description, host, cluster.access])), lines, True),
        *(_list(f"{title}:", lines) for title, lines in sections.items()),
    ]
    return "\n\n".join(filter(None, blocks))


def _commands(site: Site, names: Sequence[str]) -> Iterator[str]:
    for command in site.commands:
        if any(map(command.applies_to, names)):
            run = shlex.join("JOB" if word == "{job}" else word for word in command.run)
            doubt = "" if command.verified else " [unverified]"
            yield f"{code(run)}: {command.description or command.shows}{doubt}"


def _list(title: str, lines: Iterable[str], even_empty: bool = False) -> str:
    items = [f"- {line}" for line in lines]
    return "\n".join([title, *items]).strip() if items or even_empty else ""
