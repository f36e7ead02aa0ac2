"""The catalogue in sentences, so that a site with no pages can answer about its hardware."""

from collections.abc import Iterable, Iterator

from assistant.jobs.render import TITLES
from assistant.jobs.units import show_duration, show_size
from assistant.search.passage import Passage
from assistant.sites.catalogue import Cluster, Site
from assistant.sites.hardware import Gpu, Limits, NodeKind, Partition, Qos
from assistant.sites.practice import Storage
from assistant.sites.site_file import FILE_NAME
from assistant.sites.values import Fact
from assistant.wording import listed

Statement = tuple[Fact, tuple[str, ...], str]
"""The entry that it comes from, its headings, and its text."""

_MAX_LISTED = 20
_PER = {"job": "per job", "node": "per node", "user": "per user, over all running jobs"}


def catalogue_passages(site: Site) -> list[Passage]:
    return [
        Passage(
            text=text if fact.verified else f"{text} (The site has not confirmed this.)",
            title=headings[0],
            headings=headings[1:],
            page=FILE_NAME,
            url=fact.source if fact.source.startswith("http") else None,
            origin="catalogue",
        )
        for fact, headings, text in _statements(site)
        if text
    ]


def _statements(site: Site) -> Iterator[Statement]:
    title = site.title or site.name
    if len(site.clusters) > 1:
        names = _listed(cluster.name for cluster in site.clusters)
        yield site, (title, "Clusters"), f"The clusters of {title} are {names}."
    for cluster in site.clusters:
        yield from _cluster(cluster, has_siblings=len(site.clusters) > 1)
    for space in site.storage:
        yield space, (title, f"Storage: {space.name}"), _storage(space)
    for contact in site.contacts:
        purpose = f" ({contact.purpose.rstrip('.')})" if contact.purpose else ""
        yield contact, (title, "Support"), f"For help, contact {contact.address}{purpose}."
    for group in site.groups:
        yield group, (title, f"Group {group.title or group.name}"), group.note
    for other in site.alternatives:
        yield other, (title, other.name), other.text
    for advice in site.advice:
        yield advice, (title, *advice.clusters[:1], "Advice"), advice.text
    if site.sensitive_data:
        yield site.sensitive_data, (title, "Sensitive data"), site.sensitive_data.text


def _cluster(cluster: Cluster, has_siblings: bool) -> Iterator[Statement]:
    name = cluster.title or cluster.name
    on = f" on {name}" if has_siblings else ""
    scheduler = TITLES[cluster.scheduler]
    noun = "partition" if cluster.scheduler == "slurm" else "queue"
    yield cluster, (name,), _joined(f"{name} uses the {scheduler} scheduler.", cluster.description)
    if cluster.login_hosts:
        hosts = _listed(f"`{host}`" for host in cluster.login_hosts)
        yield (
            cluster,
            (name, "Login"),
            _joined(f"Log in to {name} with ssh at {hosts}.", cluster.access),
        )
    if gpus := [_gpu_name(gpu) for gpu in cluster.gpus]:
        yield cluster, (name, "GPUs"), f"The GPU types on {name} are {_listed(gpus)}."
    elif "nodes" in cluster.complete:
        yield cluster, (name, "GPUs"), f"{name} has no GPUs."
    if cluster.partitions:
        names = _listed(
            f"`{each.name}`" + " (the default)" * each.default for each in cluster.partitions
        )
        yield cluster, (name, f"{noun.capitalize()}s"), f"The {noun}s on {name} are {names}."
    yield from _limits(cluster.limits, (name, "Limits"), f"On {name}")
    yield cluster.defaults, (name, "Defaults"), _defaults(cluster, on)
    for kind in cluster.nodes:
        yield kind, (name, f"{kind.name} nodes"), _nodes(kind, name)
        yield from _limits(kind.limits, (name, f"{kind.name} nodes"), f"On {kind.name} nodes")
    for partition in cluster.partitions:
        headings = (name, f"{noun.capitalize()} {partition.name}")
        yield partition, headings, _partition(partition, cluster, noun, on)
        own = cluster.qos_named(partition.qos or "")
        limits = (*partition.limits, *(own.limits if own else ()))
        yield from _limits(limits, headings, f"In the {noun} `{partition.name}`{on}")
    for qos in cluster.qos:
        yield qos, (name, f"QoS {qos.name}"), _qos(qos)
        yield from _limits(qos.limits, (name, f"QoS {qos.name}"), f"With the QoS `{qos.name}`{on}")
    for rule in cluster.rules:
        yield rule, (name, "Rules"), rule.text
    for refused in cluster.refuses:
        yield refused, (name, "Rules"), refused.text


def _gpu_name(gpu: Gpu) -> str:
    return gpu.model + (f" ({show_size(gpu.memory_mb)} of GPU memory)" if gpu.memory_mb else "")


def _nodes(kind: NodeKind, cluster: str) -> str:
    gpu = kind.gpu
    parts = [
        gpu and f"{gpu.count or 'some'} {_gpu_name(gpu)} {'GPU' if gpu.count == 1 else 'GPUs'}",
        kind.cores
        and f"{kind.cores} CPU cores" + (f" ({kind.cpu_model})" if kind.cpu_model else ""),
        kind.cpus not in (None, kind.cores) and f"{kind.cpus} CPUs that jobs can ask for",
        kind.memory_mb and f"{show_size(kind.memory_mb)} of RAM",
        kind.usable_memory_mb and f"{show_size(kind.usable_memory_mb)} of RAM usable by jobs",
        kind.local_disk_mb and f"{show_size(kind.local_disk_mb)} of local disk",
    ]
    count = f"{kind.count} " if kind.count else ""
    hosts = f" ({_listed(kind.hosts)})" if 0 < len(kind.hosts) <= 8 else ""
    return _joined(
        f"{cluster} has {count}{kind.name} {'node' if kind.count == 1 else 'nodes'}{hosts}.",
        any(parts) and f"Each node has {_listed(parts)}.",
        gpu and gpu.type and f"The scheduler calls this GPU type `{gpu.type}`.",
        kind.features and f"Features: {_listed(f'`{each}`' for each in kind.features)}.",
        kind.note,
    )


def _partition(partition: Partition, cluster: Cluster, noun: str, on: str) -> str:
    kinds = cluster.nodes_in(partition)
    gpus = _listed(kind.gpu.model for kind in kinds if kind.gpu)
    about = _joined(
        gpus and f"Its GPUs are {gpus}.",
        partition.default and f"It is the default {noun}.",
        partition.group and f"It belongs to the group {partition.group}.",
        partition.members_only and "Only members may use it.",
        partition.preemptible and "Jobs there can be preempted.",
        partition.note,
    )
    subject = f"The {noun} `{partition.name}`"
    if kinds:
        return _joined(f"{subject}{on} has the nodes {_listed(k.name for k in kinds)}.", about)
    return _joined(on and about and f"{subject} is{on}.", about)


def _qos(qos: Qos) -> str:
    return _joined(
        qos.default and f"`{qos.name}` is the default QoS.",
        qos.preemptible and f"Jobs with the QoS `{qos.name}` can be preempted.",
        qos.note,
    )


def _defaults(cluster: Cluster, on: str) -> str:
    time_min, memory_mb = cluster.defaults.time_min, cluster.defaults.memory_per_cpu_mb
    parts = [
        time_min and f"a time limit of {show_duration(time_min)}",
        memory_mb and f"{show_size(memory_mb)} of memory per CPU",
    ]
    return f"By default a job{on} gets {_listed(parts)}." if any(parts) else ""


def _limits(limits: Iterable[Limits], headings: tuple[str, ...], where: str) -> Iterator[Statement]:
    for cap in limits:
        per = _PER[cap.per]
        parts = [
            cap.time_min and f"{show_duration(cap.time_min)} of run time (the time limit)",
            cap.interactive_time_min
            and f"{show_duration(cap.interactive_time_min)} for an interactive job",
            cap.nodes and f"{cap.nodes} {'node' if cap.nodes == 1 else 'nodes'}",
            cap.cpus and f"{cap.cpus} CPUs {per}",
            cap.gpus and f"{cap.gpus} {'GPU' if cap.gpus == 1 else 'GPUs'} {per}",
            cap.memory_mb and f"{show_size(cap.memory_mb)} of memory {per}",
            cap.cpus_per_gpu and f"{cap.cpus_per_gpu} CPUs per GPU",
            cap.memory_per_gpu_mb and f"{show_size(cap.memory_per_gpu_mb)} of memory per GPU",
            cap.running_jobs and f"{cap.running_jobs} running jobs at a time",
            cap.submitted_jobs and f"{cap.submitted_jobs} submitted jobs",
            cap.array_tasks and f"{cap.array_tasks} tasks in a job array",
            cap.array_index and f"{cap.array_index} as a job array's index",
        ]
        text = _joined(
            any(parts) and f"{where}, the maximum is {_listed(parts)}.",
            cap.min_gpus and f"{where}, every job must ask for at least {cap.min_gpus} GPU.",
        )
        yield cap, headings, text


def _storage(space: Storage) -> str:
    name = space.name
    return _joined(
        f"{name} is {space.kind} storage" + (f" at `{space.path}`." if space.path else "."),
        space.clusters and f"It is mounted on {_listed(space.clusters)}.",
        space.quota_mb and f"The quota on {name} is {show_size(space.quota_mb)}.",
        space.quota_files and f"It holds at most {space.quota_files:,} files.",
        space.backed_up is not None and f"It is {'' if space.backed_up else 'not '}backed up.",
        space.lifetime_min and f"The lifetime on {name} is {show_duration(space.lifetime_min)}.",
        space.extensions and f"It can be extended {space.extensions} times.",
        space.grace_min and f"After expiry, data is kept for {show_duration(space.grace_min)}.",
        space.allocate and f"Create a workspace with `{space.allocate}`.",
        space.note,
    )


def _joined(*sentences: object) -> str:
    return " ".join(str(sentence) for sentence in sentences if sentence)


def _listed(items: Iterable[object]) -> str:
    return listed((str(item) for item in items if item), most=_MAX_LISTED)
