"""What a case's patterns cannot see: whether a script is valid, and where its values come from."""

from assistant.agent.reply import JobOffer
from assistant.checks.run import check_script
from assistant.drafting.results import Draft
from assistant.jobs.read import read_script
from assistant.sites.catalogue import Site
from assistant.translation import languages
from tests.support.slurm import shared_lab

LAB_SHAPES = ("alpha", "capella", "barnard", "scf")
_NOT_IN_LAB = ("capella-interactive",)
# Each is one thing, which a request and a script may say in different ways.
_FORMS = (
    {"gpus", "gpus_per_node", "gpus_per_task"},
    {"mem_per_node_mb", "mem_per_cpu_mb", "mem_per_gpu_mb", "mem_total_mb"},
    {"cpus_per_task", "cpus_per_gpu", "ntasks", "ntasks_per_node"},
    {"array", "array_throttle", "array_size", "sweep"},
)


def is_batch(job: JobOffer) -> bool:
    return "#SBATCH" in job.script or "#BSUB" in job.script


def has_errors(site: Site, job: JobOffer) -> bool:
    findings = check_script(job.script, site, job.cluster or None)
    return any(finding.severity == "error" for finding in findings)


def sbatch_accepts(job: JobOffer) -> bool | None:
    """None for a place that the test lab does not imitate."""
    if job.cluster not in LAB_SHAPES or read_script(job.script).spec.partition in _NOT_IN_LAB:
        return None
    lab = shared_lab(job.cluster)
    return not lab.run("sbatch", "--test-only", stdin=job.script, check=False).returncode


def untraced(draft: Draft, reply_text: str) -> list[str]:
    """The script's directives that the person did not ask for and the reply does not list.

    A request holds only what code found in the person's words.
    """
    wordings = ((a.field, a.text.say(each)) for a in draft.assumptions for each in languages())
    listed = {field for field, text in wordings if text in reply_text}
    known = listed | draft.request.stated().keys()
    said = read_script(draft.script).spec.replace(command=None).stated()
    return [
        field
        for field in said
        if not known & next((forms for forms in _FORMS if field in forms), {field})
    ]
