"""A site's catalogue as an overview for people."""

from collections.abc import Iterable, Iterator

from assistant.jobs.render import TITLES
from assistant.jobs.units import show_duration, show_size
from assistant.sites.catalogue import Cluster, Site
from assistant.sites.hardware import Limits, NodeKind, Partition, Qos
from assistant.sites.practice import Requirement, Storage
from assistant.sites.values import Fact
from assistant.wording import counted

_OPTIONS = {"time": "time limit", "nodes": "number of nodes", "cpus": "number of CPUs"}
_MAX_HOSTS = 8
_UNVERIFIED = " [unverified]"


def describe_sites(sites: list[Site], current: Site | None) -> str:
    """One line a site, with a star on the one in use."""
    width = max(len(site.name) for site in sites)
    lines = []
    for site in sites:
        mark = "*" if site == current else " "
        clusters = ", ".join(cluster.name for cluster in site.clusters) or "no clusters"
        lines.append(f"{mark} {site.name:{width}}  {site.title or site.folder} ({clusters})")
    return "\n".join(lines)


def describe_site(site: Site) -> str:
    blocks = [f"{site.title} ({site.name})" if site.title else site.name]
    blocks += ["\n".join(_cluster(cluster)) for cluster in site.clusters]
    sections = {
        "Storage": storage_lines(site.storage),
        "Sensitive data": [site.sensitive_data.text] if site.sensitive_data else [],
        "Other ways to work": [other.text for other in site.alternatives],
        "Where the site's pages differ": [f"{c.ours} {c.other}" for c in site.conflicts],
        "Help": [_join(": ", contact.address, contact.purpose) for contact in site.contacts],
    }
    blocks += ["\n".join(_section(title, lines)) for title, lines in sections.items()]
    text = _join("\n\n", *blocks)
    if _UNVERIFIED in text:
        text += f"\n\n{_UNVERIFIED.strip()} marks users' reports. They can warn, but never refuse."
    return text


def _cluster(cluster: Cluster) -> Iterator[str]:
    yield _join(": ", f"{cluster.name} ({TITLES[cluster.scheduler]})", cluster.description)
    if cluster.login_hosts:
        yield _join(". ", f"  Log in: {', '.join(cluster.login_hosts)}", cluster.access)
    for title, lines in cluster_sections(cluster).items():
        yield from (f"  {line}" for line in _section(title, lines))


def storage_lines(spaces: Iterable[Storage]) -> list[str]:
    return [_storage(space) for space in spaces]


def cluster_sections(cluster: Cluster) -> dict[str, list[str]]:
    return {
        "Nodes": [_nodes(kind) for kind in cluster.nodes],
        "Partitions" if cluster.scheduler == "slurm" else "Queues": [
            _partition(partition) for partition in cluster.partitions
        ],
        "QoS": [_qos(qos) for qos in cluster.qos],
        "Limits": [_limits(limits) for limits in cluster.limits],
        "Rules": [_requirement(need) for need in cluster.requires]
        + [rule.text + _mark(rule) for rule in cluster.refuses]
        + [rule.text + _mark(rule) for rule in cluster.rules],
    }


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"{title}:", *(f"  - {line}" for line in lines)] if lines else []


def _requirement(need: Requirement) -> str:
    job = "A GPU job" if need.when == "gpu" else "A job"
    verb = "must" if need.level == "required" else "should"
    return _join(
        " ", f"{job} {verb} state its {_OPTIONS.get(need.option, need.option)}.", need.note
    ) + _mark(need)


def _nodes(kind: NodeKind) -> str:
    gpu = kind.gpu
    gpus = gpu and _join(
        " ",
        gpu.count and f"{gpu.count} x",
        gpu.model,
        gpu.slice and "slice",
        gpu.memory_mb and f"({show_size(gpu.memory_mb)})",
        not gpu.count and gpu.total and f"({gpu.total} in all)",
    )
    facts = _join(
        ", ",
        kind.count and counted(kind.count, "node"),
        gpus,
        kind.max_cpus and counted(kind.max_cpus, "CPU"),
        kind.max_memory_mb and f"{show_size(kind.max_memory_mb)} RAM",
        kind.general_count is not None and f"reportedly {kind.general_count} outside buy-in",
        kind.qos and f"needs QoS {kind.qos}",
        kind.required_feature and f"needs constraint {kind.required_feature}",
    )
    limits = (_limits(limits, mark=kind.verified) for limits in kind.limits)
    hosts = kind.hosts[1:] and len(kind.hosts) <= _MAX_HOSTS and f"({', '.join(kind.hosts)})"
    text = _join(". ", _join("; ", facts, *limits), kind.note)
    return _join(": ", _join(" ", kind.name, hosts), text) + _mark(kind)


def _partition(partition: Partition) -> str:
    traits = _join(
        ", ",
        partition.default and "default",
        not partition.named and "not named in scripts",
        partition.use != "any" and f"for {partition.use} jobs",
        partition.group and f"group {partition.group}",
        partition.members_only and "members only",
        partition.preemptible
        and ("others' jobs preemptible" if partition.group else "preemptible"),
    )
    limits = map(_limits, partition.limits)
    nodes = partition.nodes and f"on {', '.join(partition.nodes)}"
    return _join(": ", partition.name, _join("; ", traits, *limits, nodes)) + _mark(partition)


def _qos(qos: Qos) -> str:
    traits = _join(
        ", ",
        qos.default and "default",
        qos.groups and f"for group {' or '.join(qos.groups)}",
        qos.preemptible and "preemptible",
        qos.use == "never" and "not to be asked for",
    )
    limits = (_limits(limits, mark=qos.verified) for limits in qos.limits)
    return _join(": ", qos.name, _join("; ", traits, *limits)) + _mark(qos)


def _limits(limits: Limits, mark: bool = True) -> str:
    sizes = _join(
        ", ",
        limits.nodes and counted(limits.nodes, "node"),
        limits.gpus and counted(limits.gpus, "GPU"),
        limits.cpus and counted(limits.cpus, "CPU"),
        limits.memory_mb and show_size(limits.memory_mb),
        limits.running_jobs and counted(limits.running_jobs, "running job"),
        limits.submitted_jobs and counted(limits.submitted_jobs, "submitted job"),
    )
    table = "/".join(map(str, limits.cpus_by_gpus))
    most = _join(
        ", ",
        limits.time_min and show_duration(limits.time_min),
        limits.interactive_time_min and f"{show_duration(limits.interactive_time_min)} interactive",
        sizes and f"{sizes} per {limits.per}",
        table and f"{table} CPUs for 1 to {len(limits.cpus_by_gpus)} GPUs",
        limits.cpus_per_gpu and f"{counted(limits.cpus_per_gpu, 'CPU')} per GPU",
        limits.memory_per_gpu_mb and f"{show_size(limits.memory_per_gpu_mb)} RAM per GPU",
        limits.array_tasks and f"{limits.array_tasks} tasks per array",
        limits.array_index and f"array index {limits.array_index}",
    )
    least = limits.min_gpus and f"at least {counted(limits.min_gpus, 'GPU')}"
    return _join("; ", most and f"up to {most}", least) + (_mark(limits) if mark else "")


def _storage(space: Storage) -> str:
    facts = _join(
        ", ",
        space.user_path or space.path,
        space.quota_mb and show_size(space.quota_mb),
        space.quota_files and f"{space.quota_files:,} files",
        {True: "backed up", False: "no backup", None: ""}[space.backed_up],
        space.lifetime_min and f"kept {show_duration(space.lifetime_min)}",
        space.extensions and counted(space.extensions, "extension"),
        space.grace_min and f"{show_duration(space.grace_min)} of grace",
        space.read_only_in_jobs and "read-only in jobs",
        space.clusters and f"only on {' and '.join(space.clusters)}",
    )
    return _join(": ", space.name, _join(". ", facts, space.note)) + _mark(space)


def _mark(fact: Fact) -> str:
    return "" if fact.verified else _UNVERIFIED


def _join(separator: str, *parts: object) -> str:
    return separator.join(str(part) for part in parts if part)
