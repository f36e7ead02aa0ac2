"""How old an answer of the scheduler is, and when there can be a newer one."""

import math

from assistant.cluster.clusters import Clusters
from assistant.cluster.records import Live
from assistant.mcp.wire import Age


def age_of(clusters: Clusters, answer: Live) -> Age:
    age_s = max((clusters.store.db.now() - answer.as_of).total_seconds(), 0)
    interval_s = clusters.all(None)[0].interval.total_seconds()
    return Age(
        as_of=answer.as_of.replace(microsecond=0),
        age_s=int(age_s),
        refresh_in_s=math.ceil(interval_s if age_s > interval_s else interval_s - age_s),
        stale=answer.stale,
    )
