"""For a job that fits nowhere: the limit, and the nearest requests that do fit."""

from collections.abc import Iterator

from assistant.drafting.layout import USABLE_SHARE
from assistant.drafting.names import in_site_terms
from assistant.drafting.notes import Note, alternatives, site_advice
from assistant.drafting.plan import Plan
from assistant.drafting.ranking import ANYWHERE, ranked
from assistant.drafting.results import Refusal
from assistant.drafting.wording import location_of, value_words
from assistant.jobs.request import JobRequest
from assistant.jobs.spec import JobSpec
from assistant.jobs.units import MB_PER_GB, shifted_array
from assistant.translation import Phrase, joined, phrase, untranslated

MAX_LIMITS = 3
MAX_NEAREST = 3
_TOO_LARGE = {"gpu_count", "nodes", "time", "cpus", "memory"}
_UNSURE = phrase("though that is not confirmed")

Change = tuple[JobRequest, Phrase]


def refusal_of(plan: Plan, request: JobRequest) -> Refusal:
    """`plan` is the one that comes closest."""
    faults = [fault for fault in plan.faults if fault.field == "sensitive_data"] or plan.faults
    limits = [fault.text for fault in faults[:MAX_LIMITS]]
    if faults[0].kind == "no_gpus" and plan.partition and plan.partition.note:
        limits.append(untranslated(plan.partition.note))
    working = list(_changes_that_fit(plan))
    outgrown = any(fault.kind in _TOO_LARGE or fault.field == "gpu_mem_mb" for fault in faults)
    notes = [*(site_advice(plan, "too_large") if outgrown else ()), *alternatives(plan)]
    contact = plan.site.help_contact
    if contact and not working and not notes and faults[0].field != "sensitive_data":
        notes.append(Note(phrase("Ask {contact} for a way.", contact=contact)))
    return Refusal(
        request=request,
        limits=tuple(limits),
        nearest=(*(text for _, text in working), *(note.text for note in notes)),
        alternative=working[0][0] if working else None,
        sources=plan.site.cite([entry.source for entry in (*faults, *notes)]),
    )


def _best(plan: Plan, request: JobRequest, recommending: bool) -> Plan:
    return ranked(plan.site, request, plan.profile, recommending=recommending)[0]


def _changes_that_fit(plan: Plan) -> Iterator[Change]:
    """Each change is tried out, so that nothing is suggested that would be refused in turn."""
    seen: list[tuple[str, object]] = []
    for request, change in _changes(plan):
        best = _best(plan, in_site_terms(plan.site, request), recommending=False)
        if best.faults or (best.cluster.name, best.spec) in seen:
            continue
        seen.append((best.cluster.name, best.spec))
        place, preempted = location_of(best), best.is_preemptible and not plan.is_preemptible
        if preempted:
            place = phrase("{place} (preemptible)", place=place)
        if best.warnings or best.doubts:
            change = joined([change, _UNSURE])
        yield request, phrase("On {place}: {job}.", place=place, job=change)
        if len(seen) == MAX_NEAREST:
            return


def _changes(plan: Plan) -> Iterator[Change]:
    same = phrase("the same job")
    request, size = plan.request, plan.fit.size
    kinds, fields = {f.kind for f in plan.faults}, {f.field for f in plan.faults}
    if request.cluster and "partition" in fields:
        yield request.replace(cluster=None), same
    anywhere = request.replace(**ANYWHERE)
    if anywhere != request:
        yield anywhere, same
    if plan.spec.gpus and kinds & {"cpus", "memory"}:
        more = _best(plan, request.replace(gpus=size.gpus), recommending=True).fit.size.gpus
        if more > size.gpus:
            yield request.replace(gpus=more), value_words("gpus", more)
    yield from _reduced_to_limits(plan)
    if "gpu_count" in kinds:
        yield from _spread(plan)
    if "cpus" in kinds and not size.gpus:
        words = phrase(
            "{cpus} MPI ranks over several nodes, if the program uses MPI", cpus=size.cpus
        )
        cleared = dict.fromkeys(("nodes", "cpus_per_task", "ntasks_per_node"))
        yield request.replace(ntasks=size.cpus, launcher="mpi", **cleared), words
    if "gpu_mem_mb" in fields:
        yield from _smaller_model(plan)
    for field, change, text in _WITHOUT:
        if field in fields or field in kinds:
            yield request.replace(**change), text


_NO_GPU = dict.fromkeys(
    ("gpus_per_node", "gpus_per_task", "gpu_type", "gpu_mem_mb", "model_params_b", "needs_gpu")
)
_WITHOUT: tuple[tuple[str, dict[str, object], Phrase], ...] = (
    ("no_gpus", {**_NO_GPU, "gpus": 0}, phrase("without a GPU")),
    ("gpu_required", {"gpus": 1, "needs_gpu": None}, phrase("with 1 GPU")),
    ("gpu_type", {"gpu_type": None}, phrase("a GPU of any type")),
    ("preemptible", {"preemptible": True}, phrase("accepting preemption")),
    ("exclusive", {"exclusive": None}, phrase("without `--exclusive`")),
    ("storage", {"storage": None}, phrase("after copying the data")),
    ("cpu_vendor", {"cpu_vendor": None}, phrase("any CPU")),
    ("network", {"network": None}, phrase("without the internet")),
    ("qos", {"qos": None}, phrase("without that QoS")),
    ("signal", {"signal": None}, phrase("without the signal")),
    ("dependency", {"dependency": None}, phrase("without the dependency")),
    ("constraint", {"constraint": None}, phrase("without the constraint")),
)


def _reduced_to_limits(plan: Plan) -> Iterator[Change]:
    """Every amount that is over a limit, at that limit."""
    cuts: dict[str, int] = {}
    total_min = plan.spec.time_min or 0
    for _ in range(MAX_LIMITS):
        over = {
            fault.field: _rounded(plan, fault.field, fault.nearest)
            for fault in plan.faults
            if isinstance(fault.nearest, int) and fault.field != "gpu_mem_mb"
        }
        if not over or any(fault.kind == "gpu_required" for fault in plan.faults):
            break
        cuts |= over
        plan = _best(plan, plan.request.merged(JobSpec().replace(**over)), plan.recommending)
    request = plan.request
    cuts = {field: value for field, value in cuts.items() if getattr(request, field)}
    if cuts:
        words = {field: value_words(field, value) for field, value in cuts.items()}
        if "time_min" in cuts and not plan.spec.array:
            words["time_min"] = phrase(
                "a chain of {count} jobs of {words}, each resuming from a checkpoint (`--chain`)",
                count=-(-total_min // cuts["time_min"]),
                words=words.pop("time_min"),
            )
        yield request, joined(words.values())
    if request.array and any(fault.field == "array" for fault in plan.faults):
        shifted = shifted_array(request.array)
        yield request.replace(array=shifted), value_words("array", shifted)


def _rounded(plan: Plan, field: str, most: int) -> int:
    """Memory in whole gigabytes, and below what is installed where the usable part is unknown."""
    if not field.endswith("_mb") or most < MB_PER_GB:
        return most
    if any(kind.memory_mb == most and not kind.usable_memory_mb for kind in plan.kinds):
        most = int(most * USABLE_SHARE)
    return max(1, most // MB_PER_GB) * MB_PER_GB


def _spread(plan: Plan) -> Iterator[Change]:
    gpus = plan.fit.size.gpus
    most = max((kind.gpu.count or 0 for kind in plan.kinds if kind.gpu), default=0)
    each = next((n for n in range(min(most, gpus - 1), 1, -1) if gpus % n == 0), None)
    if each:
        nodes = gpus // each
        words = phrase(
            "{nodes} nodes with {each} GPUs each, if the program can use several nodes",
            nodes=nodes,
            each=each,
        )
        changes = {"gpus": None, "gpus_per_task": None, "gpus_per_node": each}
        yield plan.request.replace(nodes=nodes, **changes), words


def _smaller_model(plan: Plan) -> Iterator[Change]:
    request = plan.request
    if request.gpu_mem_mb:
        for count in (2, 4, 8):
            words = phrase("{count} GPUs, if the model can be sharded", count=count)
            share = JobRequest(gpus=count, gpu_mem_mb=-(-request.gpu_mem_mb // count))
            sharded = request.merged(share)
            if not _best(plan, sharded, plan.recommending).faults:
                yield sharded, words
                return
        return
    enough = request.replace(gpus=None, gpus_per_node=None, gpus_per_task=None, needs_gpu=True)
    yield enough, value_words("gpus", _best(plan, enough, plan.recommending).fit.size.gpus)
    if request.workload == "full":
        yield request.replace(workload="lora"), phrase("LoRA instead")
    workload = "qlora" if request.workload in ("full", "lora") else request.workload
    words = phrase("with 4-bit weights")
    yield request.replace(workload=workload, precision="int4"), words
