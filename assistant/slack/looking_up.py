"""`/batchmate status`, `logs`, `why` and `usage`. They need no model, and answer in private."""

from datetime import UTC, datetime

from assistant.cluster.clusters import Clusters
from assistant.cluster.jobs import job_status
from assistant.diagnosis import result as diagnosis
from assistant.diagnosis.failure import failure_in
from assistant.diagnosis.job import diagnose_job
from assistant.diagnosis.totals import describe_totals, parse_since, total_hours
from assistant.diagnosis.usage import describe_usage, right_size
from assistant.errors import BatchmateError
from assistant.monitoring.describe import describe, describe_latest
from assistant.monitoring.jobs import latest_job
from assistant.monitoring.logs import read_logs
from assistant.slack import blocks, failures, linking
from assistant.slack.context import BotContext
from assistant.slack.tasks import Click
from assistant.store.slack_outbox import Place


def look_up(ctx: BotContext, click: Click) -> None:
    site, what, job_id, since = (click.values[name] for name in ("site", "what", "job", "since"))
    try:
        if ctx.link(click.user, site) is None:
            raise BatchmateError(linking.HOW_TO)
        if what == "why" and not since:
            text = _why(ctx, click.user, site, job_id or None)
        else:
            text = _answer(ctx.clusters(click.user, site), what, job_id or None, since)
    except BatchmateError as error:
        text = str(error)
    ctx.post(click.key, click.user, Place(click.user), blocks.say(text))


def _why(ctx: BotContext, user: str, site: str, job_id: str | None) -> str:
    found = diagnose_job(ctx.clusters(user, site), job_id)
    with ctx.transaction() as db:
        failures.record(db, user, site, failure_in(found), private=True)
    return diagnosis.describe(found)


def _answer(clusters: Clusters, what: str, job_id: str | None, since: str) -> str:
    if since:
        return describe_totals(total_hours(clusters, parse_since(since, datetime.now(UTC))))
    if what == "usage":
        return describe_usage(right_size(clusters, job_id))
    read = read_logs if what == "logs" else job_status
    if job_id:
        return describe(read(clusters, job_id))
    latest = latest_job(clusters, for_log=what == "logs")
    job = latest.jobs[0]
    return f"{describe_latest(latest)}\n{describe(read(clusters, job.base_id, job.cluster))}"
