"""Review, ratings, calls for help, teaching, pauses, notices, the report and erasure."""

import json
import time

from click.testing import CliRunner

from assistant.cli.main import batchmate
from assistant.store import slack_people
from tests.support.slack_bot import ANSWER, QUESTION, TAUGHT, UNKNOWN
from tests.support.slack_people import MENTION, buttons, eventually, shown


def run(*arguments):
    result = CliRunner().invoke(batchmate, arguments)
    assert result.exit_code == 0, result.output
    return result.output


def for_staff(slack):
    return [message for message in slack.messages if message["channel"] == "CSTAFF"]


def test_on_trial_nothing_appears_until_staff_post_it(workspace, slack, ada, staff):
    workspace.start("trial")
    question = ada.say(QUESTION, "CHELP")
    assert workspace.replies(question) == []
    (review,) = map(dict, for_staff(slack))
    assert ANSWER in shown(review)
    ada.click(review, "Post this answer")
    ada.hears("Only the support staff")
    staff.click(review, "Post this answer")
    staff.click(review, "Post this answer")
    staff.hears("already decided")
    assert [ANSWER in shown(message) for message in workspace.replies(question)] == [True]
    assert "Posted by <@USTAFF>" in shown(for_staff(slack)[0])

    mention = ada.say(f"{MENTION} {QUESTION}", "CHELP")
    assert "staff will look" in shown(workspace.replies(mention)[0])
    staff.click(for_staff(slack)[1], "Dismiss")
    assert workspace.replies(mention) == []


def test_ask_a_person_calls_the_group_once_with_a_summary(workspace, slack, ada):
    slack.groups["SHELP"] = ["UBOB"]
    workspace.start(slack='staff_group = "SHELP"')
    question = ada.say(f"{UNKNOWN} &lt;!channel&gt;", "CHELP")
    (card,) = map(dict, workspace.replies(question))
    assert buttons(card)["Ask a person"]["style"] == "primary"
    ada.click(card, "Ask a person")
    ada.click(card, "Ask a person")
    ada.hears("called already")
    _, call = workspace.replies(ada.say(QUESTION, "CHELP", question["ts"]))
    assert shown(call).startswith("<!subteam^SHELP>: <@UADA>")
    assert UNKNOWN in shown(call)

    ada.click(workspace.ask(ada, QUESTION), "Ask a person")
    workspace.settle()
    (call,) = for_staff(slack)
    assert "<@UADA>" in shown(call)
    assert "glacier" not in str(call)


def test_a_call_or_a_post_that_slack_refuses_is_not_reported_as_done(workspace, slack, ada, staff):
    workspace.start("trial")
    card = workspace.ask(ada, QUESTION)
    slack.faults["chat.postMessage"] = ["not_in_channel"]
    ada.click(card, "Ask a person")
    ada.hears("could not reach the staff")
    workspace.settle()
    assert "Ask a person" in buttons(card)

    workspace.replies(ada.say(QUESTION, "CHELP"))
    (review,) = for_staff(slack)
    slack.channels.remove("CHELP")
    staff.click(review, "Post this answer")
    staff.hears("It is not posted")
    workspace.settle()
    assert "Post this answer" in buttons(review)


def test_a_staff_reply_becomes_the_next_askers_answer(workspace, ada, bob, staff):
    workspace.start()
    question = ada.say(UNKNOWN, "CHELP")
    workspace.settle()
    reply = staff.say(f"Hi! {TAUGHT}", "CHELP", question["ts"])
    ada.shortcut("teach", reply)
    ada.hears("Only the support staff")
    staff.shortcut("teach", question)
    staff.hears("wrote yourself")
    preview = workspace.open_form(lambda: staff.shortcut("teach", reply))
    assert UNKNOWN in json.dumps(preview)
    staff.fill(preview, **{"page-1": TAUGHT})
    staff.hears("Published")
    answer = shown(workspace.ask(bob, UNKNOWN))
    assert "marmot" in answer
    assert "/archives/CHELP/" in answer


def test_staff_retract_an_answer(workspace, ada, staff):
    workspace.start()
    card = workspace.ask(ada, QUESTION, "CHELP")
    ada.shortcut("retract", card)
    ada.hears("Only the support staff")
    staff.shortcut("retract", card)
    workspace.settle()
    assert "retracted" in shown(card)
    assert ANSWER not in shown(card) + card["text"]
    again = shown(workspace.ask(ada, "for how long does glacier keep my files?"))
    assert "retracted" in again and ANSWER not in again


def test_a_retraction_takes_the_attachments_too(workspace, slack, ada, staff):
    workspace.start()
    script = "#!/bin/bash\n#SBATCH --time = 5\nexport DB_PASS=hunter2\n" + "true\n" * 700
    card = workspace.ask(ada, f"{MENTION} check this script ```{script}```", "CHELP")
    (file,) = slack.shared_files
    assert b"DB_PASS=[masked]" in file["data"]
    staff.shortcut("retract", card)
    staff.hears("Retracted")
    workspace.settle()
    assert slack.shared_files == []


def test_answers_pause_and_resume_without_a_restart(workspace, ada, staff):
    workspace.start()
    assert "Only the support staff" in ada.command("pause answers")
    assert staff.command("Pause answers") == "Answers are paused."
    assert workspace.replies(ada.say(QUESTION, "CHELP")) == []
    assert "paused" in shown(workspace.ask(ada, QUESTION))
    run("slack", "resume", "answers")
    assert ANSWER in shown(workspace.ask(ada, QUESTION, "CHELP"))


def test_an_outage_leads_replies_and_rules_its_cluster_out(workspace, ada, staff, monkeypatch):
    workspace.start(site="zih")

    def recommendation():
        return workspace.ask(ada, "which cluster should I use for 1 GPU for 2 hours?")["text"]

    assert "alpha" in recommendation().lower()[:60]
    assert "unit" in staff.command("outage alpha 4 cooling")
    assert "clusters are" in staff.command("outage moon 4h cooling")
    assert "Outage on alpha until" in staff.command("outage Alpha 4h The cooling failed.")
    notice, _, advice = recommendation().partition("The cooling failed.")
    assert notice.startswith("Outage on alpha")
    assert "capella" in advice.lower()[:60]
    assert "cooling" not in shown(workspace.ask(ada, "How many cores does Barnard have?"))
    later = time.time() + 5 * 3600
    monkeypatch.setattr(slack_people, "time", type("Clock", (), {"time": lambda: later}))
    assert staff.command("notice") == "There are no notices."


def test_the_report_counts_and_lists_the_gaps(workspace, ada, bob):
    workspace.start()
    card = workspace.ask(ada, QUESTION, "CHELP")
    for person, label in ((ada, "Not helpful"), (ada, "Helpful"), (bob, "Helpful")):
        person.click(card, label)
    workspace.ask(ada, UNKNOWN, "CHELP")
    workspace.ask(bob, f"{MENTION} Is Abaqus installed? token=hunter2", "CHELP")
    workspace.ask(bob, "Is Abaqus or wombat installed?")
    bob.command("Is Abaqus or wombat installed?")
    workspace.settle()
    report = json.loads(run("report", "--json"))
    counted = [report[name] for name in ("asked", "answered", "people", "helpful", "not_helpful")]
    assert counted == [5, 1, 2, 2, 0]
    assert (report["private"], report["outcomes"]["unanswered"]) == (2, 4)
    assert "wombat" not in json.dumps(report) + run("report")
    assert "abaqus (2)" in run("report")
    assert "hunter2" not in json.dumps(report)
    assert "Nobody has asked" in run("report", "--site", "p1")
    workspace.ask(ada, f"{MENTION} slurmstepd: error: Detected 1 oom-kill event(s)", "CHELP")
    assert "The job ran out of RAM (1 person)" in run("report")


def test_erasure_and_retention_leave_no_words_behind(workspace, ada, bob):
    def stored(word):
        with workspace.bot.ctx.transaction() as db:
            return any(word in line for line in db.iterdump())

    workspace.start()
    workspace.ask(ada, "draft a job that runs `echo wombat`")
    workspace.ask(bob, "Is numbat installed?")
    assert stored("wombat")
    assert "cannot be undone" in ada.command("forget")
    (asked,) = [e.response for e in workspace.slack.envelopes.values() if e.response]
    ada.click(asked | {"channel": "CHELP"}, "Erase")
    ada.hears("are erased")
    assert not stored("wombat")
    assert stored("numbat")

    with workspace.bot.ctx.transaction() as db:
        for table in ("slack_answers", "slack_tasks", "slack_outbox"):
            db.execute(f"UPDATE {table} SET created = created - 91 * 86400")
        for table in ("turns", "thread_states"):
            db.execute(f"UPDATE {table} SET at = at - 91 * 86400")
    workspace.restart()
    eventually(lambda: not stored("numbat"))
    bob.click(bob.inbox()[0], "Ask a person")
    bob.hears("expired or was erased")
