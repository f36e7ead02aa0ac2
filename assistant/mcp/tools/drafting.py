"""Choosing where a job runs, and writing its script."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from assistant.cluster.load import load_for_choice, site_load
from assistant.diagnosis.like import sized_like
from assistant.drafting import choose as choosing
from assistant.drafting import draft as drafts
from assistant.drafting.describe import describe
from assistant.drafting.results import Draft, MemoryEstimate, Question, Refusal
from assistant.errors import BatchmateError
from assistant.jobs.request import JobRequest, Profile
from assistant.jobs.units import show_size
from assistant.mcp.session import Session
from assistant.mcp.tools.ages import age_of
from assistant.mcp.tools.needs import Needs, Work
from assistant.mcp.wire import Age, Result
from assistant.sites.catalogue import Site
from assistant.sites.load import host_name
from assistant.text import MASK, mask_secrets
from assistant.translation import Phrase

MAX_PLACES = 12


class Place(Result):
    cluster: str
    partition: str | None = None
    fits: bool
    reason: str


class Free(Result):
    cluster: str
    partition: str | None = None
    free_gpus: int | None = None
    free_cpus: int | None = None
    pending_jobs: int | None = None


class Choice(Result):
    fits: bool
    cluster: str | None = None
    partition: str | None = None
    reason: str
    advice: list[str] = []
    others: list[Place] = []
    load: list[Free] = []
    age: Age | None = None
    """Of `load`. Absent when no scheduler was asked."""
    sources: list[str] = []


def choose(session: Session, asked: Needs) -> Choice:
    """Say which cluster and partition suit a job, why, and what is free now. Give only what the
    job needs."""
    site, load, age = session.site(), [], None
    request, origin = _request(session, site, asked)
    with suppress(BatchmateError):
        clusters = session.clusters()
        load = load_for_choice(clusters)
        age = age_of(clusters, min(site_load(clusters).clusters, key=lambda each: each.as_of))
    notices = session.notices(site)
    down = [notice.cluster for notice in notices if notice.outage]
    best = choosing.choose(site, request, session.profile(site), load=load, avoid=down)
    load.sort(key=lambda each: (each.cluster != best.cluster, each.partition != best.partition))
    advice = [*map(str, notices), *origin, *_estimate(best.estimate)]
    return Choice(
        fits=best.cluster is not None,
        cluster=best.cluster,
        partition=best.partition,
        reason=best.reason.en,
        advice=[*advice, *_english([*best.advice, *best.routes])],
        others=[
            Place(cluster=o.cluster, partition=o.partition, fits=o.fits, reason=o.reason.en)
            for o in best.others[:MAX_PLACES]
        ],
        load=[Free(**dict(each)) for each in load[:MAX_PLACES]],
        age=age,
        sources=[source.url for source in best.sources],
    )


class Drafted(Result):
    kind: Literal["draft", "question", "refusal"]
    summary: str
    script: str | None = None
    """For an interactive job, a command line."""
    cluster: str | None = None
    gpu_hours: float | None = None
    """At most."""
    cpu_hours: float | None = None
    assumptions: list[str] = []
    """Values that were not asked for. Tell the person."""
    warnings: list[str] = []
    first_steps: list[str] = []
    advice: list[str] = []
    next_step: str
    sources: list[str] = []


def draft(session: Session, asked: Work) -> Drafted:
    """Write a checked job script in the centre's style, for the partition that fits best. Gives a
    question instead if something is missing, or a refusal with what would work. Leave out what
    you do not know: defaults are listed as assumptions. No file is written."""
    site = session.site()
    (request, origin), profile = _request(session, site, asked), session.profile(site)
    notices = session.notices(site)
    down = [notice.cluster for notice in notices if notice.outage]
    result = drafts.draft(site, request, profile, avoid=down, folder=_seen(asked.folder))
    if isinstance(result, Question):
        return _question(result)
    if isinstance(result, Refusal):
        return _refusal(result)
    script = _without_secrets_of(profile, result.script)
    if not result.interactive:
        with suppress(BatchmateError):  # `submit` looks it up, to refuse it on another cluster.
            session.store().drafts.save(
                session.actor.owner, site=site.name, cluster=result.cluster, script=script
            )
    warnings = [str(notice) for notice in notices if notice.cluster == result.cluster]
    if script != result.script:
        warnings.append(f"A secret of the person's profile is {MASK}. Read it from a file instead.")
    return Drafted(
        kind="draft",
        summary=result.summary.en,
        script=script,
        cluster=result.cluster,
        gpu_hours=result.cost.gpu_hours if result.cost else None,
        cpu_hours=result.cost.cpu_hours if result.cost else None,
        assumptions=[*origin, *_english(each.text for each in result.assumptions)],
        warnings=[*warnings, *_english(result.warnings)],
        first_steps=_english(result.first_steps),
        advice=[*_estimate(result.estimate), *_english(result.advice)],
        next_step=_next_step(result, result.cluster in session.reachable()),
        sources=[source.url for source in result.sources],
    )


def _request(session: Session, site: Site, asked: Needs) -> tuple[JobRequest, list[str]]:
    if not asked.like:
        return asked.request(site), []
    request, origin = sized_like(session.clusters(), asked.like, asked.request(site))
    return request, [origin] if origin else []


def _seen(folder: str | None) -> Path | None:
    if folder and not os.path.isdir(os.path.expanduser(folder)):
        raise BatchmateError(
            f"There is no folder {folder} on {host_name()}, where batchmate runs. Correct "
            "`folder`, or leave it out."
        )
    return Path(folder).expanduser() if folder else None


def _without_secrets_of(profile: Profile | None, script: str) -> str:
    """The caller knows the secrets that it sent, but not those of the person's set-up lines."""
    for line in map(str.strip, ((profile and profile.setup) or "").splitlines()):
        script = script.replace(line, mask_secrets(line))
    return script


def _question(question: Question) -> Drafted:
    names = {"account": "`account`, or `default_account` if the person says so"}
    wanted = [names.get(name, f"`{name}`") for name in question.missing]
    for ask in question.asks:
        flags = (flag.replace("--no-environment", "--uv false") for flag in ask.flags)
        wanted.append(" or ".join(f"`{flag.removeprefix('--')}`" for flag in flags))
    return Drafted(
        kind="question",
        summary=describe(question),
        cluster=question.cluster,
        next_step=f"Call again with {'; and '.join(filter(None, wanted)) or 'the answer'}.",
        sources=[source.url for source in question.sources],
    )


def _refusal(refusal: Refusal) -> Drafted:
    return Drafted(
        kind="refusal",
        summary=" ".join(["That job cannot run as asked.", *_english(refusal.limits)]),
        advice=_english(refusal.nearest),
        next_step="Agree on a change with the person, and call again.",
        sources=[source.url for source in refusal.sources],
    )


def _next_step(result: Draft, in_reach: bool) -> str:
    if result.interactive:
        return f"Give this command to the person, to type on a login node of {result.cluster}."
    if result.chain_min or not in_reach:
        return f"Save it as `job.sh`. The person runs `{result.submit}` on {result.cluster}."
    return f"Pass the script to `submit`, with cluster {result.cluster}. `check` it if you edit it."


def _estimate(estimate: MemoryEstimate | None) -> list[str]:
    if not estimate:
        return []
    return [
        f"It needs about {show_size(estimate.total_mb)} of GPU memory ({estimate.assumptions.en})."
    ]


def _english(phrases: Iterable[Phrase]) -> list[str]:
    return list(dict.fromkeys(phrase.en for phrase in phrases))
