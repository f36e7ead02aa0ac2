"""Which of the staff's notices bear on a reply."""

import re

from assistant.agent.reply import Reply
from assistant.cluster.notices import Notice
from assistant.sites.catalogue import Cluster, Site


def _names_any(text: str, names: list[str]) -> bool:
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.I) for name in names if name)


def notices_about(question: str, reply: Reply, site: Site, posted: list[Notice]) -> tuple[str, ...]:
    """An outage bears on every choice of a cluster, since it ruled one out."""
    placed = reply.recommendation or reply.job

    def bears_on(notice: Notice, cluster: Cluster) -> bool:
        names = [cluster.name, cluster.title, *cluster.aliases]
        return (
            len(site.clusters) == 1
            or cluster.name in reply.clusters
            or (placed is not None and (notice.outage or placed.cluster == cluster.name))
            or _names_any(question, names)
        )

    found = [] if reply.chatter else [each for each in posted if str(each) not in reply.text]
    return tuple(str(each) for each in found if bears_on(each, site.cluster(each.cluster)))
