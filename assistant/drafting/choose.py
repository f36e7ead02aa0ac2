"""Which cluster and partition suit a job, and why the others do not."""

from collections.abc import Collection, Iterator, Sequence

from assistant.drafting import notes
from assistant.drafting.amounts import amounts_in, modest, open_amounts
from assistant.drafting.estimate import estimate_memory
from assistant.drafting.names import in_site_terms
from assistant.drafting.node_selection import gpu_mb
from assistant.drafting.plan import Plan
from assistant.drafting.ranking import ANYWHERE, drawbacks, load_of, ranked
from assistant.drafting.refusal import refusal_of
from assistant.drafting.results import Load, Option, Recommendation
from assistant.drafting.wording import gpu_list, hardware_of, location_of, value_words
from assistant.jobs.request import JobRequest, Profile
from assistant.sites.catalogue import Site
from assistant.translation import Phrase, detailed, joined, phrase, untranslated


def choose(
    site: Site,
    request: JobRequest,
    profile: Profile | None = None,
    *,
    load: Sequence[Load] = (),
    avoid: Collection[str] = (),
) -> Recommendation:
    """Rank the partitions. Clusters in `avoid` are down, and win only if nothing else fits."""
    respelt, profile = modest(in_site_terms(site, request)), profile or Profile()
    best, *rest = ranked(site, respelt, profile, load, avoid, recommending=True)
    estimate, premise = estimate_memory(respelt), []
    if best.faults:
        anywhere = respelt.replace(**ANYWHERE, groups=tuple(best.groups))
        others = ranked(site, anywhere, profile, load, avoid, recommending=True)
        if not others[0].faults:
            premise, request = [best.faults[0].text], request.replace(**ANYWHERE)
            best, *rest = others
    if best.faults:
        refusal = refusal_of(best, request)
        return Recommendation(
            request=request,
            cluster=None,
            reason=joined(refusal.limits, " "),
            others=tuple(_option(plan, best, load) for plan in rest),
            estimate=estimate,
            advice=refusal.nearest,
            sources=refusal.sources,
        )
    routes = list(notes.alternatives(best))
    chained = list(notes.past_the_time_limit(best))
    warnings = (w for w in notes.warnings(best) if not any(w.text.en in c.text.en for c in chained))
    advice = [*chained, *warnings, *notes.access(best), *notes.advice(best)]
    used = [(best.partition or best.cluster).source, *(kind.source for kind in best.kinds[:1])]
    return Recommendation(
        request=request,
        cluster=best.cluster.name,
        partition=best.partition_name,
        gpus=best.fit.size.gpus,
        reason=joined([*premise, *_reasons(best, load)], " "),
        others=tuple(_option(plan, best, load) for plan in rest),
        estimate=estimate,
        advice=tuple(note.text for note in advice),
        routes=tuple(note.text for note in routes),
        sources=site.cite([*used, *(note.source for note in (*routes, *advice))]),
    )


def _reasons(plan: Plan, load: Sequence[Load]) -> Iterator[Phrase]:
    place, size = location_of(plan), plan.fit.size
    yield phrase("Use {place}.", place=place)
    if plan.is_own:
        yield phrase("Your group has priority there.")
    elif plan.is_for_tests:
        yield phrase("It is meant for interactive work and short tests.")
    elif plan.partition and plan.partition.use == "batch":
        yield phrase("It is meant for batch jobs.")
    elif not plan.is_preemptible and any(p.preemptible for p in plan.cluster.partitions):
        yield phrase("It is open to everybody, without preemption.")
    if hardware := hardware_of(plan):
        yield hardware
    elif plan.cluster.description and not plan.partition:
        yield untranslated(plan.cluster.description)
    if rule := plan.cluster.rule("omit_partition"):
        yield Phrase(rule.say)
    yield from _other_gpus(plan)
    if asks := list(_needed_options(plan)):
        words = joined(asks)
        yield phrase("Ask for {words}.", words=words)
    yield from _most(plan)
    now = load_of(plan, load)
    if now and size.gpus and now.free_gpus is not None:
        yield phrase("GPUs free now: {free_gpus}.", free_gpus=now.free_gpus)
    if now and now.pending_jobs:
        yield phrase("Jobs waiting there: {pending_jobs}.", pending_jobs=now.pending_jobs)


def _most(plan: Plan) -> Iterator[Phrase]:
    if not open_amounts(plan.request):
        return
    found = amounts_in(plan)
    if amounts := [one.text for one in found.assumptions if one.field != "partition"]:
        yield phrase("There you can have {amounts}.", amounts=joined(amounts))
    yield from (ask.text for ask in found.asks)


def _other_gpus(plan: Plan) -> Iterator[Phrase]:
    if not plan.spec.wants_gpus:
        return
    if plan.request.most_gpu_mem:
        rest = [
            k
            for k in plan.cluster.nodes_in(plan.partition)
            if 0 < gpu_mb(k) < gpu_mb(plan.kinds[0])
        ]
        if rest:
            words = gpu_list(sorted(rest, key=gpu_mb, reverse=True)[:3])
            yield phrase("Next largest: {words}.", words=words)
    elif not plan.spec.gpu_type and len({k.gpu.model for k in plan.kinds if k.gpu}) > 1:
        yield phrase("Name no type, so that the first free one is yours.")


def _needed_options(plan: Plan) -> Iterator[Phrase]:
    """What the person has to ask for that they did not know of."""
    for field in ("gpus", "nodes", "gpu_type", "qos", "constraint", "exclude"):
        settled = field == "gpus" and field in open_amounts(plan.request)
        if (why := plan.assumed.get(field)) and not settled:
            text = value_words(field, getattr(plan.spec, field))
            yield detailed(text, why)


def _option(plan: Plan, best: Plan, load: Sequence[Load]) -> Option:
    if plan.faults:
        reason = plan.faults[0].text
    else:
        pairs = zip(drawbacks(plan, load), drawbacks(best, load), strict=True)
        worse = (words for (cost, words), (least, _) in pairs if cost > least)
        reason = next(iter(plan.warnings), None) or next(worse, phrase("fits as well"))
    return Option(
        cluster=plan.cluster.name,
        partition=plan.partition_name,
        fits=not plan.faults,
        reason=reason,
    )
