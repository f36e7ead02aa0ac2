"""The staff's report, from stored answers. `test_staff.py` makes one from a running bot."""

import base64
import csv
import hashlib
import io
import json
import re
import time
from datetime import date, datetime

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.agent.reply import Reply, Source, ToolUse
from assistant.agent.tools.all import TOOLS
from assistant.cli.main import batchmate
from assistant.diagnosis.failure import Failure, failure_in
from assistant.diagnosis.text import diagnose_text, undecided
from assistant.slack import answers, failures
from assistant.slack.answers import Answer
from assistant.slack.report import page, spreadsheet, terminal
from assistant.slack.report.build import Audit, build_report
from assistant.slack.report.periods import Calendar
from assistant.slack.report.shared_words import by_shared_words
from assistant.slack.report.topics import REQUEST_OF
from assistant.store import slack_people
from assistant.store.slack_outbox import Place
from assistant.store.store import Store
from assistant.text import mask_secrets, printable
from tests.onboarding.test_site_check import SITE

URL = "https://docs.example.org/storage"
QUOTA = Source(title="Storage", page="storage.md", url=f"{URL}#quota", heading="Quota")


@pytest.fixture
def site(tmp_path, write_config):
    (tmp_path / "site" / "pages").mkdir(parents=True)
    (tmp_path / "site" / "site.yaml").write_text(SITE)
    write_config(f'site = "{tmp_path / "site"}"\n')
    return tmp_path / "site"


@pytest.fixture
def store(site):
    with Store.open() as opened:
        yield opened


def ask(store, question, *sources, tool="answer_question", text="So.", days_ago=0, **fields):
    """A question to the docs without sources is unanswered."""
    reply = Reply(
        text=text,
        sources=sources,
        tools=(ToolUse(name=tool, arguments={}),),
        abstained=tool == "answer_question" and not sources,
    )
    key = str(len(store.db.rows("SELECT key FROM slack_answers")))
    fields = {"user": "U1", "site": "wood", "conversation": "c", "place": Place("CHELP")} | fields
    with store.db.transaction() as db:
        answers.save(db, Answer(key=key, question=question, reply=reply, **fields))
        created = time.time() - days_ago * 86_400
        db.execute("UPDATE slack_answers SET created = ? WHERE key = ?", (created, key))
    return key


def run(*words, code=0):
    result = CliRunner().invoke(batchmate, ["report", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.stderr if code else result.stdout


def as_json(*words):
    return json.loads(run("--json", *words))


def test_topics_and_gaps_over_time(store):
    ask(store, "Too old", QUOTA, days_ago=31)
    ask(store, "How large is home?", QUOTA, days_ago=3)
    ask(store, "When is scratch purged?", QUOTA.replace(heading="Purge", url=f"{URL}#purge"))
    disliked = ask(store, "My quota?", QUOTA)
    ask(store, "MATLAB licences?", days_ago=3)
    ask(store, "any Matlab licence", user="U2")
    ask(store, "Is there a VPN?")
    ask(store, "two GPUs for a day", tool="draft_job")
    with store.db.transaction() as db:
        answers.rate(db, disliked, "U1", False)
    report = as_json("--site", "wood")
    topics = [(t["topic"], t["asked"], t["went_badly"]) for t in report["topics"]]
    assert topics == [("Storage", 3, 1), ("matlab licences", 2, 2), ("Writing a job script", 1, 0)]
    storage = report["topics"][0]
    assert (storage["url"], storage["headings"]) == (URL, {"Quota": 2, "Purge": 1})
    assert [count for count in storage["by_period"] if count] == [1, 2]
    assert [report["periods"][-1][n] for n in ("asked", "answered", "disputed")] == [5, 3, 1]
    gaps = [(gap["topic"], gap["basis"], gap["people"]) for gap in report["to_do"]]
    assert gaps == [("matlab licences", "words", 2), ("Storage", "page", 1), ("other", "other", 1)]
    assert re.search(r"Pages to write\n  matlab licences \(2\).*to check\n  Storage", run(), re.S)


def test_every_tool_has_a_topic():
    assert set(REQUEST_OF) == {*TOOLS, "other"}


def test_everyday_words_and_cluster_names_make_no_topic():
    missing = ["GPU driver version?", "Ash's GPU price", "which driver version", "GPU watts on ash"]
    found = list(by_shared_words(missing, ["GPU limit", "GPU types", "GPU memory"], ["ash"]))
    assert found == [("driver version", [0, 2]), ("", [1, 3])]


@pytest.mark.parametrize(
    ("start", "first", "unit", "periods"),
    [
        ("2026-03-30", "2026-03-31", "day", 2),
        ("2026-03-01", "2026-03-01", "day", 31),
        ("1926-01-01", "2026-03-31", "day", 7),
        ("2025-12-31", "2026-01-01", "week", 14),
        ("1926-01-01", "2025-01-15", "month", 15),
    ],
)
def test_the_unit_suits_the_span(start, first, unit, periods):
    calendar = Calendar(date.fromisoformat(start), date.fromisoformat(first), date(2026, 3, 31))
    assert (calendar.unit, len(calendar.starts)) == (unit, periods)
    assert sum(calendar.count([datetime.fromisoformat(first), datetime(2027, 1, 1)])) == 2


def test_nothing_private_or_secret_is_in_any_output(store, tmp_path):
    hidden = Source(title="wombat", page="wombat.md", url=f"{URL}/wombat", heading="wombat")
    for user in ("U1", "U2", "U3"):
        ask(store, "wombat licence?", user=user, place=Place(user))
        ask(store, "wombat?", hidden, text="wombat", user=user, place=Place(user), escalated=True)
        ask(store, "wombat", hidden, tool="diagnose", user=user, place=Place(user), escalated=True)
    secret = QUOTA.replace(url=f"{URL}?token=hunter2")
    ask(store, "token=hunter2 fails", secret, text="password=hunter2", escalated=True)
    files = tmp_path / "a.html", tmp_path / "a.csv"
    files[0].touch(0o644)
    run("--answers", "--html", files[0], "--csv", files[1])
    written = run() + run("--answers") + run("--answers", "--json")
    assert not re.search("wombat|hunter2", written + "".join(f.read_text() for f in files))
    assert [file.stat().st_mode & 0o777 for file in files] == [0o600, 0o600]
    assert [as_json()[name] for name in ("asked", "private", "without_topic")] == [10, 9, 6]


def test_a_cause_is_named_once_three_people_had_it_in_private(store):
    def causes():
        report = as_json()
        return [(c["title"], c["failures"]) for c in report["causes"]], report["unnamed_failures"]

    def fails(user, job, private=True):
        with store.db.transaction() as db:
            failures.record(db, user, "wood", Failure(cause="host-memory", job=job), private)

    for user, job in (("U1", "ash/1"), ("U1", "ash/1"), ("U1", "ash/2"), ("U2", "ash/3")):
        fails(user, job)
    assert causes() == ([], 3)
    assert "RAM" not in run()
    fails("U3", None, private=False)
    fails("U3", None, private=False)
    assert causes() == ([("The job ran out of RAM", 1)], 3)
    fails("U4", "ash/4")
    assert causes() == ([("The job ran out of RAM", 5)], 0)
    assert as_json("--site", "p1")["failures"] == 0
    with store.db.transaction() as db:
        slack_people.erase(db, "U1")
        assert len(failures.since(db, 0)) == 3
        slack_people.prune(db, -1)
        assert failures.since(db, 0) == []


@pytest.mark.parametrize(
    ("text", "failure"),
    [
        ("slurmstepd: error: Detected 1 oom-kill event(s)", Failure(cause="host-memory")),
        ("FrobnicationError: the widget is askew", Failure(cause=None)),
        ("PD (QOSMaxJobsPerUserLimit)", None),
        ("all is well", None),
    ],
)
def test_only_failures_are_counted(text, failure):
    assert failure_in(diagnose_text(None, text) or undecided(None, text)) == failure


def test_without_a_scheduler_pages_are_compared_with_the_catalogue(site, tmp_path):
    (site / "pages" / "a.md").write_text("# Jobs\n\nTry `srun --pty -p old bash`.\n")
    assert re.search("a.md:3: .*no partition `old`.*any scheduler.*no route to ash", run(), re.S)
    run("--html", tmp_path / "a.html")
    assert re.search("No questions.*<code>old</code>", (tmp_path / "a.html").read_text(), re.S)
    (site / "discovered.json").write_text("{")
    assert "is damaged" in as_json()["scheduler"]["not_compared"][0]
    (site / "site.yaml").unlink()
    assert "Nobody has asked" in run()


def test_a_sample_is_the_same_for_the_same_seed(store, tmp_path):
    for number in range(12):
        ask(store, f"question {number}", QUOTA)
    first = as_json("--sample", 3)["answers"]
    assert len(first) == 3
    assert (
        first == as_json("--sample", 3)["answers"] != as_json("--sample", 3, "--seed", 1)["answers"]
    )
    assert len(as_json("--sample", 99)["answers"]) == 12
    run("--csv", tmp_path / "a.csv", "--sample", 3)
    rows = list(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text("utf-8-sig"))))
    assert [row["question"] for row in rows] == [each["question"] for each in first]
    assert rows[0]["sources"] == f"Storage > Quota {URL}#quota"


def test_bad_options_are_explained(store, tmp_path):
    assert "Add --sample" in run("--seed", 1, code=2)
    assert "Check the folder" in run("--html", tmp_path / "absent" / "a.html", code=2)
    assert "of their own" in run("--csv", store.db.path, code=2)
    assert "no site called" in run("--site", "moon", code=2)


PIECES = (
    *("<script>", "</style>", "<img src=x onerror=a>", "<!--", "&lt;", "{{ 7*7 }}", "`", "é"),
    *("=1+1", "+", "-2", "@SUM(", "＝", '"', "'", ",", ";", " ", "\t", "\n", "\r", "\x1b[2J"),
    *("javascript:a", "data:text/html,", "https://e.example/", '" onclick="a'),
)
HOSTILE = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), min_size=1, max_size=8).map(
    "".join
)
TAGS = """html head meta title style body header main nav section article h1 h2 h3 p a b q br small
    span bdi code dl div dt dd ul li figure figcaption details summary table thead tbody tr th td
    svg g line rect circle text"""


def test_whatever_people_write_stays_text(store):
    @settings(max_examples=40)
    @given(HOSTILE.filter(len), HOSTILE, HOSTILE)
    def check(question, text, url):
        store.db.write("DELETE FROM slack_answers")
        source = Source(title=text, page=text, heading=question, url=url)
        ask(store, question, source, text=text, escalated=True)
        report = build_report(store, 1, [], audit=Audit())
        shown = mask_secrets(printable(question))

        soup = BeautifulSoup(page.as_html(report).decode(), "html.parser")
        assert {tag.name for tag in soup.find_all()} <= set(TAGS.split())
        assert not [name for tag in soup.find_all() for name in tag.attrs if name[:2] == "on"]
        assert all(re.match("#|https?://", link["href"]) for link in soup("a"))
        assert soup.article.h3.get_text().split() == shown.split()
        digest = base64.b64encode(hashlib.sha256(soup.style.string.encode()).digest()).decode()
        assert f"default-src 'none'; style-src 'sha256-{digest}'" in str(soup.head)

        written = spreadsheet.as_csv(report.answers).decode("utf-8-sig")
        (row,) = csv.DictReader(io.StringIO(written))
        assert row["question"].replace("'", "") == shown.replace("'", "")
        for delimiter in ",;\t":
            cells = (c for r in csv.reader(io.StringIO(written), delimiter=delimiter) for c in r)
            assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]

        listing = terminal.describe_answers(report.answers)
        assert all(line.startswith("  ") for line in listing.splitlines()[1:])
        assert "\x1b" not in listing + terminal.describe(report, with_trends=True)

    check()
