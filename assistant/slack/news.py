"""Telling linked people when a job starts, ends or fails, and when a workspace nears its end."""

import logging
import time

from assistant.agent.reply import Reply, Source
from assistant.cluster.clusters import Clusters
from assistant.diagnosis import result as diagnosis
from assistant.diagnosis.failure import failure_in
from assistant.diagnosis.job import diagnose_job
from assistant.errors import BatchmateError
from assistant.monitoring.describe import describe
from assistant.monitoring.watcher import Event, Watcher
from assistant.slack import blocks, failures, jobs
from assistant.slack.admin import owner_of
from assistant.slack.answers import Answer
from assistant.slack.context import BotContext
from assistant.slack.tasks import Click
from assistant.store.slack_outbox import Place
from assistant.store.slack_people import Link

log = logging.getLogger(__name__)


def is_wanted(ctx: BotContext, user: str) -> bool:
    return ctx.setting(user, "news") != "off"


def switch(ctx: BotContext, user: str, to: str) -> str:
    """`resuming` makes the next look drop whatever happened while the news was off."""
    if (to == "on") != is_wanted(ctx, user):
        ctx.set_setting(user, "news", "resuming" if to == "on" else "off")
    return f"News of your jobs is {to}."


class JobNotifier:
    def __init__(self, ctx: BotContext) -> None:
        self._ctx = ctx
        self._due: dict[Link, float] = {}

    def look_once(self) -> bool:
        """Look at the jobs of the person who is longest overdue. False if nobody is due."""
        self._due = {link: self._due.get(link, 0) for link in self._ctx.links()}
        link = min(self._due, key=self._due.__getitem__, default=None)
        if link is None or self._due[link] > time.monotonic():
            return False
        self._due[link] = time.monotonic() + self._ctx.sites.get(link.site).poll_interval_s
        if is_wanted(self._ctx, link.user):
            self._report(link)
        return True

    def _report(self, link: Link) -> None:
        ctx = self._ctx
        resuming = ctx.setting(link.user, "news") == "resuming"
        clusters = ctx.clusters(link.user, link.site)
        watcher = Watcher(clusters)
        for event in watcher.poll():
            answer = _diagnosed(link, clusters, event) if event.kind == "failed" else None
            with ctx.transaction() as db:
                if answer and not resuming:
                    ctx.show(answer)
                    failures.record(db, link.user, link.site, answer.reply.failure, private=True)
                elif not resuming:
                    content = blocks.say(describe(event))
                    ctx.post(f"news/{event.id}", link.user, Place(link.user), content)
                watcher.acknowledge(event.id)
        if resuming and is_wanted(ctx, link.user):
            ctx.set_setting(link.user, "news", None)


def _diagnosed(link: Link, clusters: Clusters, event: Event) -> Answer | None:
    try:
        found = diagnose_job(clusters, event.jobs[0].base_id, event.cluster)
    except BatchmateError as error:
        log.warning("no diagnosis", extra={"user": link.user, "error": type(error).__name__})
        return None
    correction = None
    if found.script:
        correction = clusters.store.drafts.save(
            owner_of(link.user),
            site=link.site,
            cluster=event.cluster,
            script=found.script,
            folder=found.folder,
            rerun_of=found.job_id,
        )
    return Answer(
        key=f"news/{event.id}",
        user=link.user,
        site=link.site,
        conversation=owner_of(link.user),
        place=Place(link.user),
        reply=Reply(
            text=f"{describe(event)}\n\n{diagnosis.describe(found)}",
            sources=tuple(Source(title=each.title, url=each.url) for each in found.sources),
            failure=failure_in(found),
        ),
        correction_id=correction.id if correction else None,
    )


def offer_correction(ctx: BotContext, click: Click) -> None:
    """The corrected job is checked only now: an approval would have expired by the click."""
    answer = jobs.own_open_answer(ctx, click)
    draft = ctx.store.drafts.get(owner_of(click.user), answer.correction_id or "")
    ctx.assistant.adopt(answer.conversation, ctx.actor(click.user, answer.site), draft.id)
    opened: jobs.Fields = {"reply": answer.reply.replace(job=jobs.as_job(draft))}
    ctx.amend(answer.key, **opened | jobs.offer(ctx, answer.changed(**opened)))
