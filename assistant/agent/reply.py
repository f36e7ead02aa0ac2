"""What goes into a turn and what comes out. Every surface shows the same Reply."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from assistant.cluster.actor import Actor
from assistant.diagnosis.failure import Failure
from assistant.jobs.spec import Cost, Frozen
from assistant.sites import practice
from assistant.store.records import Approval

MAX_MESSAGE_CHARS = 100_000


class Message(Frozen):
    thread: str
    site: str
    """A shipped site's name or a site folder."""
    text: str
    """Attached scripts and logs go in it, in code fences."""
    actor: Actor
    folder: Path | None = None
    """Where jobs start. With none, the person is asked once in the thread."""
    project: Path | None = None
    """The person's folder, which a draft may read. Only a terminal, which runs as them, has one."""
    avoid: tuple[str, ...] = ()
    """Clusters not to recommend, besides those with an outage."""
    private: bool = False
    """It was not said in public, so neither is anything that derives from it."""


class Source(Frozen):
    title: str
    page: str | None = None
    url: str | None = None
    heading: str | None = None
    """The section of the page that is quoted."""


def sources_of(links: Iterable[practice.Source]) -> tuple[Source, ...]:
    return tuple(dict.fromkeys(Source(title=link.title, url=link.url) for link in links))


class ToolUse(Frozen):
    name: str
    arguments: dict[str, Any]
    result: str = ""
    """As the model saw it."""


class Placement(Frozen):
    cluster: str
    partition: str | None = None


class JobOffer(Frozen):
    cluster: str
    script: str
    draft_id: str | None = None
    """In the store. None for what cannot be submitted: a command line, an inexact conversion."""
    cost: Cost | None = None
    diff: str | None = None
    """After an edit: a unified diff from the script as it was."""


class Reply(Frozen):
    text: str
    """Markdown. It holds neither the job's script nor the sources: show those beside it."""
    sources: tuple[Source, ...] = ()
    tools: tuple[ToolUse, ...] = ()
    recommendation: Placement | None = None
    job: JobOffer | None = None
    approval: Approval | None = None
    """Waiting for its owner. A surface shows its scripts and asks; the agent cannot approve."""
    failure: Failure | None = None
    """The one that was diagnosed."""
    unused: tuple[str, ...] = ()
    """The person's words that are unplaced or in doubt. The text asks about them."""
    abstained: bool = False
    """The site's sources do not hold what was asked."""
    private: bool = False
    """It derives from the person's jobs, files, profile or private messages, in any turn."""
    chatter: bool = False
    """The message asked for nothing."""
    wants_staff: bool = False
    """The person asks for a human. Nobody has been called: `text` says where to write."""
    clusters: tuple[str, ...] = ()
    """Those that the message or the reply is about."""
    notices: tuple[str, ...] = ()
    """The staff's notices that bear on it. Show them first."""
    error: str | None = None
    """Set when the request failed; `text` says the same."""
