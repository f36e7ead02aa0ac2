"""Each question's topic: the page that was cited or the kind of request, else shared words."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from assistant.search.passage import ADDED
from assistant.sites.site_file import FILE_NAME
from assistant.slack.report.history import Entry, safe, safe_url
from assistant.slack.report.periods import Calendar
from assistant.slack.report.results import Gap, Subject, Topic
from assistant.slack.report.shared_words import by_shared_words

Group = tuple[Subject, list[Entry]]

MAX_HEADINGS = 3
_FROM_THE_DOCS = ("answer_question", "data_rules")
_REQUESTS = {
    "Questions that needed no page": _FROM_THE_DOCS,
    "Choosing a cluster or partition": ("choose_cluster",),
    "Estimating a model's memory": ("estimate_memory",),
    "Writing a job script": (
        "draft_job",
        "edit_job",
        "follow_up_job",
        "show_job",
        "save_script",
    ),
    "Explaining a draft": ("explain_job",),
    "Checking a script": ("check_script",),
    "Converting a script": ("convert_script",),
    "Why a job failed or waits": ("diagnose",),
    "Submitting and cancelling": ("submit_job", "chain_job", "rerun_job", "cancel_job"),
    "Own jobs, logs and usage": ("look_up",),
    "Whether a cluster is down": ("cluster_status",),
    "Personal settings": ("profile",),
    "What the bot can do": ("small_talk",),
    "Asking for a person": ("call_staff",),
    "The bot's own notes, such as errors and pauses": ("other",),
}
REQUEST_OF = {tool: name for name, tools in _REQUESTS.items() for tool in tools}
_HANDBOOK = "common/"
_ORIGINS = {_HANDBOOK: "Handbook", ADDED: "Staff's page", FILE_NAME: "Catalogue"}


def by_topic(entries: list[Entry]) -> list[Group]:
    """The largest first. A private question to the docs is in none: its page would give it away."""
    pages: dict[tuple[str, str, str], list[Entry]] = defaultdict(list)
    requests: dict[str, list[Entry]] = defaultdict(list)
    unanswered: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        source, is_for_docs = entry.source, entry.kind in _FROM_THE_DOCS
        if is_for_docs and not entry.public:
            continue
        if source and is_for_docs:
            pages[entry.site, source.title, source.page or ""].append(entry)
        elif is_for_docs and _has_failed(entry):
            unanswered[entry.site].append(entry)
        else:
            requests[REQUEST_OF.get(entry.kind, entry.kind.replace("_", " "))].append(entry)
    groups = [(_page(*key, cited), cited) for key, cited in pages.items()]
    groups += [(Subject(topic=name, basis="request"), own) for name, own in requests.items()]
    for site, own in unanswered.items():
        answered = [e.question for e in entries if e.site == site and not _has_failed(e)]
        groups += _by_words(site, own, answered)
    return sorted(groups, key=lambda group: -len(group[1]))


def _page(site: str, title: str, page: str, cited: list[Entry]) -> Subject:
    """A page that was written from other people's pages cites those, so it may have no address."""
    origin = next((f"{name}: " for start, name in _ORIGINS.items() if page.startswith(start)), "")
    urls = {e.source.url.partition("#")[0] for e in cited if e.source and e.source.url}
    url = safe_url(urls.pop()) if len(urls) == 1 and not page.startswith(_HANDBOOK) else None
    name = origin + safe(title)
    return Subject(topic=name, basis="page", site=site, page=safe(page) or None, url=url)


def _by_words(site: str, unanswered: list[Entry], answered: list[str]) -> Iterator[Group]:
    questions = [entry.question for entry in unanswered]
    clusters = {name for e in unanswered if e.public for name in e.public.reply.clusters}
    for words, positions in by_shared_words(questions, answered, clusters):
        subject = Subject(topic=words or "other", basis="words" if words else "other", site=site)
        yield subject, [unanswered[at] for at in positions]


def _has_failed(entry: Entry) -> bool:
    return entry.outcome not in ("answered", "in review")


def commonest(groups: list[Group], calendar: Calendar) -> list[Topic]:
    return [
        Topic(
            **subject.model_dump(),
            asked=len(entries),
            went_badly=sum(map(_has_failed, entries)),
            headings=_headings(entries) if subject.basis == "page" else {},
            by_period=calendar.count(entry.time for entry in entries),
        )
        for subject, entries in groups
        if subject.basis != "other"
    ]


def _headings(entries: list[Entry]) -> dict[str, int]:
    counts = Counter(e.source.heading for e in entries if e.source and e.source.heading)
    return {safe(heading): count for heading, count in counts.most_common(MAX_HEADINGS)}


def gaps(groups: list[Group], calendar: Calendar) -> list[Gap]:
    """The largest first, and the questions that are like no other last."""
    found = [
        Gap(
            **subject.model_dump(),
            people=len({entry.user for entry in failed}),
            by_period=calendar.count(entry.time for entry in failed),
            questions=[entry.asked() for entry in failed],
        )
        for subject, entries in groups
        if (failed := [entry for entry in entries if entry.public and _has_failed(entry)])
    ]
    return sorted(found, key=lambda gap: (gap.basis == "other", -len(gap.questions)))
