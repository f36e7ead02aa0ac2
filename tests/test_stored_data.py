"""What release 0.1.0 wrote. Every later release must open it, so it is never regenerated."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from assistant.agent.memory import Memory, draft_of
from assistant.cli.main import batchmate
from assistant.cluster.actor import Actor
from assistant.cluster.policy import Policy
from assistant.config import configured_site, section
from assistant.monitoring.watcher import Event
from assistant.schedulers.routes import configured_routes
from assistant.schedulers.scheduler import Listing
from assistant.sites.load import load_site
from assistant.slack import answers
from assistant.slack.report.build import Audit, build_report
from assistant.slack.report.page import as_html
from assistant.store import slack_outbox, slack_people
from assistant.store.store import Store
from tests.agent.conftest import Talk

RELEASE = Path(__file__).parent / "samples" / "release-0.1.0"


@pytest.fixture
def database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript((RELEASE / "batchmate.sql").read_text("utf-8"))
    return tmp_path / "old.db"


def tables_of(path):
    with closing(sqlite3.connect(path)) as db:
        db.row_factory = sqlite3.Row
        names = [row[0] for row in db.execute("SELECT name FROM sqlite_master WHERE type='table'")]
        return {name: [dict(row) for row in db.execute(f"SELECT * FROM {name}")] for name in names}


def holds(read, written):
    """Whether every written value was read. Fields may have been added since."""
    if isinstance(written, dict):
        return all(holds(read[name], value) for name, value in written.items())
    if isinstance(written, list):
        return len(read) == len(written) and all(map(holds, read, written))
    return read == written


def test_no_row_of_any_table_is_lost(database):
    before = tables_of(database)
    Store.open(database).close()
    after = tables_of(database)
    assert all(before.values())
    assert all(len(after[name]) >= len(rows) for name, rows in before.items())


def test_every_record_reads_back_with_its_values(database):
    old = tables_of(database)
    with Store.open(database) as store, store.db.transaction() as sql:
        readers = {
            ("drafts", "draft"): lambda row: store.drafts.get(row["owner"], row["id"]),
            ("profiles", "profile"): lambda row: store.profiles.get(row["owner"], row["site"]),
            ("approvals", "approval"): lambda row: store.approvals.get(row["owner"], row["id"]),
            ("thread_states", "state"): lambda row: Memory.model_validate(
                store.threads.state(row["thread"], row["owner"])
            ),
            ("events", "event"): lambda row: Event.model_validate_json(
                dict(store.events.waiting(row["owner"], row["site"]))[row["id"]]
            ),
        }
        for (table, column), read in readers.items():
            for row in old[table]:
                written = json.loads(row[column])
                if table == "approvals" and written["state"] == "waiting":
                    del written["state"]  # it expires
                now = read(row).model_dump(mode="json")
                if table == "thread_states" and written.get("work") and not now["work"]:
                    moved = draft_of(store.drafts.get(row["owner"], now["draft_id"]))
                    now["work"] = moved.model_dump(mode="json")
                assert holds(now, written), (table, row)
        for row in old["snapshots"]:
            if row["key"].endswith("/jobs"):
                kept = store.snapshots.get(row["owner"], row["key"])
                listing = Listing.model_validate_json(kept.value)
                assert holds(listing.model_dump(mode="json"), json.loads(row["value"]))
        assert "Größe" in store.threads.turns("slack:UADA")[-2].text
        assert len(store.audit.entries()) == len(old["audit"])
        assert store.paused() == "maintenance"
        assert slack_people.settings(sql, "UADA") == {"folder lab": "/tmp"}


def test_the_report_counts_the_old_answers(database):
    old = [json.loads(row["body"]) for row in tables_of(database)["slack_answers"]]
    with Store.open(database) as store:
        report = build_report(store, 36_500, [], audit=Audit())
    assert (report.asked, report.failures) == (sum(bool(each["question"]) for each in old), 0)
    assert "Glacier storage" in [topic.topic for topic in report.topics]
    assert b"45 days" in as_html(report)


def test_every_slack_answer_reads_back_with_its_values(database):
    old = tables_of(database)["slack_answers"]
    with Store.open(database) as store, store.db.transaction() as sql:
        for row in old:
            answer, written = answers.get(sql, row["key"]), json.loads(row["body"])
            moved = {
                "text": answer.reply.text,
                "sources": [[source.title, source.url or ""] for source in answer.reply.sources],
                "kind": "".join(tool.name for tool in answer.reply.tools) or "other",
                "answered": answer.answered,
                "scripts": list(answer.scripts),
                "draft_id": answer.draft_id,
            }
            written["kind"] = written["kind"] or "other"
            assert holds(answer.model_dump(mode="json") | moved, written), row
            assert answer.draft_script == "".join(written["scripts"][:1])


def test_what_the_slack_bot_had_not_sent_keeps_its_kind(database):
    with closing(sqlite3.connect(database)) as old, old:
        old.executemany(
            "INSERT INTO slack_outbox (key, kind, user, channel, content, created)"
            " VALUES (:kind, :kind, 'UADA', 'CHELP', '{}', 0)",
            [{"kind": "whisper"}, {"kind": "sign"}],
        )
    with Store.open(database) as store, store.db.transaction() as sql:
        due = slack_outbox.next_due(sql, ["post", "update"])
    assert (due.key, due.step) == ("whisper", "ephemeral")
    kinds = {row["key"]: row["kind"] for row in tables_of(database)["slack_outbox"]}
    assert kinds["sign"] == "placeholder"


def test_a_thread_that_ended_in_a_question_takes_its_answer(database, monkeypatch):
    monkeypatch.setenv("BATCHMATE_SEARCH_MODELS", "0")
    person = Talk(database, "zih", Actor(owner="unix:user"))
    with person.store:
        script = person.say("edit_job", "p_physics", thread="question").job.script
    assert all(part in script for part in ("p_physics", "03:00:00", "python train.py"))


def test_a_drafted_job_lives_in_its_draft_alone_and_its_thread_has_a_transcript(database):
    states = [json.loads(row["state"]) for row in tables_of(database)["thread_states"]]
    assert any(state["work"] and state["work"]["kind"] == "draft" for state in states)
    Store.open(database).close()
    memories = [
        Memory.model_validate_json(r["state"]) for r in tables_of(database)["thread_states"]
    ]
    assert not any(memory.work and memory.work.kind == "draft" for memory in memories)
    assert all(memory.transcript for memory in memories)


def test_the_config_file(write_config):
    write_config((RELEASE / "config.toml").read_bytes())
    assert configured_site() == "scf"
    assert configured_routes("zih")["alpha"].timeout_s == 20
    assert section("policy", Policy).max_gpu_hours_per_job == 200


def test_the_site_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BATCHMATE_SEARCH_MODELS", "0")
    folder = shutil.copytree(RELEASE / "site", tmp_path / "oak")
    assert load_site(folder).cluster("local").partition("local").max_time_min == 7 * 1440
    found = CliRunner().invoke(batchmate, ["search", "--site", str(folder), "scratch"])
    assert "Scratch holds 5 TB" in found.stdout
    assert "https://docs.example.org/storage" in found.stdout
