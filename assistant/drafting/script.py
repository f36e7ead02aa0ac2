"""The text that is handed over: a batch script, or one line for an interactive job."""

import shlex

from assistant.drafting.environment import Environment
from assistant.jobs.render import GpuFlag, directive_lines
from assistant.jobs.spec import JobSpec, footprint_of
from assistant.jobs.templates import template
from assistant.sites.catalogue import Cluster

_SHELLS = {"srun": ("--pty", "bash", "-l"), "salloc": (), "bsub": ("-Is", "/bin/bash")}


def for_cluster(cluster: Cluster, spec: JobSpec) -> JobSpec:
    """The same resources, said in the way that this cluster wants them."""
    size = footprint_of(spec)
    even = size.gpus == size.gpus_per_node * size.nodes
    if not cluster.style.gpu_types:
        spec = spec.replace(gpu_type=None)
    if cluster.scheduler == "lsf":
        return _for_lsf(cluster, spec)
    spread_unknown = not spec.nodes and size.tasks > 1
    if not size.gpus or not even or spread_unknown or (spec.gpus_per_task and size.tasks > 1):
        return spec
    if cluster.style.gpu_request == "gpus" and size.nodes == 1:
        return spec.merged(JobSpec(gpus=size.gpus))
    return spec.merged(JobSpec(gpus_per_node=size.gpus_per_node))


def _for_lsf(cluster: Cluster, spec: JobSpec) -> JobSpec:
    size, asked = footprint_of(spec), set((spec.mail_type or "").split(","))
    sent = {"BEGIN": {"BEGIN", "ALL"}, "END": {"END", "FAIL", "ALL"}}
    events = ",".join(event for event, causes in sent.items() if causes & asked)
    spec = spec.replace(mail_type=events or None)
    if size.gpus:
        spec = spec.merged(JobSpec(gpus_per_node=size.gpus_per_node))
    if spec.nodes or size.tasks == 1:
        slots = JobSpec(nodes=size.nodes, cpus_per_task=size.cpus_per_node)
        spec = spec.merged(slots).replace(ntasks=None, ntasks_per_node=None)
    if not size.mem_per_node_mb:
        return spec.replace(mem_per_node_mb=None)
    if cluster.style.memory_per_core:
        per_core_mb = max(1, size.mem_per_node_mb // size.cpus_per_node)
        return spec.merged(JobSpec(mem_per_cpu_mb=per_core_mb))
    return spec.merged(JobSpec(mem_per_node_mb=size.mem_per_node_mb))


def _gpu_flag(cluster: Cluster) -> GpuFlag:
    return "gres" if cluster.style.gpu_request == "gres" else "gpus"


def header_lines(cluster: Cluster, spec: JobSpec) -> list[str]:
    """The directives in the cluster's style."""
    return directive_lines(spec, cluster.scheduler, _gpu_flag(cluster), cluster.style.gpu_mode)


def batch_script(
    cluster: Cluster, directives: list[str], environment: Environment, work: str
) -> str:
    """The work may need bash, whatever shell the site's own examples use."""
    shebang = cluster.style.shebang
    return template("job.sh.j2").render(
        shebang=shebang if "bash" in shebang else "#!/bin/bash",
        directives=directives,
        work=work,
        **environment._asdict(),
    )


def interactive_line(cluster: Cluster, lines: list[str]) -> str:
    """The command that asks for a shell with the options of these directives."""
    program = "bsub" if cluster.scheduler == "lsf" else cluster.style.interactive or "srun"
    words = [word for line in lines for word in shlex.split(line)[1:]]
    return shlex.join([program, *words, *_SHELLS[program]]) + "\n"
