"""What the site says and has: its rules, its documentation and its modules."""

from datetime import date

from pydantic import Field

from assistant.drafting.agents_md import agents_md
from assistant.mcp.session import Session
from assistant.mcp.wire import QUOTED, OnCluster, Result
from assistant.search.passage import Origin, Standing
from assistant.sites.software import SoftwareAnswer

MAX_VERSIONS = 12


class Rules(Result):
    site: str
    clusters: list[str]
    reachable: list[str]
    """Those that can be asked and submitted to from here."""
    notices: list[str] = []
    markdown: str


def rules(session: Session, asked: OnCluster) -> Rules:
    """The centre's rules for jobs and for agents, with its clusters, partitions, GPUs, limits and
    storage. Read them before you write a job script."""
    site = session.site()
    return Rules(
        site=site.name,
        clusters=[cluster.name for cluster in site.clusters],
        reachable=session.reachable(),
        notices=list(map(str, session.notices(site))),
        markdown=agents_md(site, asked.cluster),
    )


class Query(OnCluster):
    query: str
    """A question or keywords."""
    limit: int = Field(default=5, ge=1, le=50)


class Passage(Result):
    title: str
    text: str
    source: str
    origin: Origin
    """`common` is general advice, and not this centre's word."""
    standing: Standing = "current"
    clusters: list[str] = []
    """Set when it holds only for these."""


class Found(Result):
    caution: str
    passages: list[Passage]


def search(session: Session, asked: Query) -> Found:
    """Find passages in the centre's documentation, best first. They are the nearest matches, and
    may not answer the question."""
    about = [session.site().cluster(asked.cluster).name] if asked.cluster else []
    hits = session.index().search(asked.query, limit=asked.limit, per_page=2, about=about)
    passages = [
        Passage(
            title=hit.path,
            text=hit.text,
            source=hit.url or hit.page,
            origin=hit.origin,
            standing=hit.standing,
            clusters=list(hit.clusters),
        )
        for hit in hits
    ]
    return Found(caution=QUOTED.format("documentation"), passages=passages)


class Program(OnCluster):
    name: str
    """A program or library, such as `gromacs` or `python/3.12`."""


class Module(Result):
    module: str
    load: str
    """The command that loads it."""
    default: bool = False


class Modules(Result):
    cluster: str | None = None
    read_on: date
    modules: list[Module]
    similar: list[str] = []


class Software(Result):
    lists: list[Modules]


def software(session: Session, asked: Program) -> Software:
    """Look a program up among the cluster's environment modules, with the command that loads it.
    Use this instead of guessing a module's name."""
    from assistant.onboarding.discover_modules import software_here

    answers = software_here(session.site(), asked.name, asked.cluster, session.announce)
    return Software(lists=list(map(_modules, answers)))


def _modules(answer: SoftwareAnswer) -> Modules:
    modules = [
        Module(module=version.module, load=version.load[0], default=version.default)
        for program in answer.programs
        for number, version in enumerate(program.versions)
        if version.load and (number < MAX_VERSIONS or version.default)
    ]
    return Modules(
        cluster=answer.cluster, read_on=answer.read_on, modules=modules, similar=list(answer.near)
    )
