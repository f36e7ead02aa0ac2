"""Linking, submitting and job news, on a real Slurm and through real sudo."""

import os
import pwd
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from assistant.cluster.records import Workspace
from assistant.model.backend import open_backend
from assistant.monitoring.watcher import Event
from assistant.slack import link_code, linking
from assistant.slack.linking import HomeFile
from tests.support.slack_people import MENTION, buttons, eventually, shown

# Set these to run the end-to-end test with a served model instead of the scripted one.
MODEL_URL = os.environ.get("BATCHMATE_TEST_MODEL_URL")
API_KEY = os.environ.get("BATCHMATE_TEST_API_KEY", "")

DRAFT = "draft a job for 5 minutes that runs `echo hello`"
_LINK_AS = """
import os, sys
import assistant.cli.slack, assistant.slack.link_code
from assistant.cli.main import batchmate
os.setuid(int(sys.argv[1]))
batchmate(["link"], prog_name="batchmate")
"""


def run_link(account):
    """`batchmate link` as that account, which need not be able to read this checkout."""
    command = [sys.executable, "-c", _LINK_AS, str(pwd.getpwnam(account).pw_uid)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    return done.stdout.strip().removeprefix("/batchmate ") or done.stderr


def test_from_a_question_to_a_finished_job(workspace, cluster, ada, monkeypatch):
    if MODEL_URL:
        monkeypatch.setenv("BATCHMATE_MODEL_URL", MODEL_URL)
        monkeypatch.setenv("BATCHMATE_API_KEY", API_KEY)
    cluster.start(backend=open_backend if MODEL_URL else None)
    account, before = cluster.users.first, cluster.job_ids()
    ada.command(run_link(account))
    ada.hears(f"linked to `{account}`")
    cluster.wait_for_first_look()

    question = ada.say("How long are files kept on the glacier storage?", "CHELP")
    assert "45 days" in shown(workspace.replies(question)[0])
    public = workspace.ask(ada, f"{MENTION} {DRAFT}", "CHELP", question["ts"])
    form = workspace.open_form(lambda: ada.click(public, "Edit"))
    script = form["blocks"][0]["element"]["initial_value"]
    edited = script.replace("echo hello", "id -un > who.txt")
    assert edited != script
    ada.fill(form, folder=cluster.home, **{"script-1": edited})
    card = ada.hears(f"Folder: `{cluster.home}`")
    assert "CPU hours" in shown(card)
    assert cluster.job_ids() == before

    seen = dict(card)
    for _ in range(3):
        ada.click(seen, "Submit")
    ada.hears("Submitted job")
    ada.hears("already settled")
    (job_id,) = cluster.job_ids() - before
    eventually(lambda: [m for m in ada.inbox() if "completed" in shown(m) and job_id in shown(m)])
    assert (cluster.users.home(account) / "who.txt").read_text() == f"{account}\n"
    workspace.settle()
    assert f"Submitted job {job_id}" in shown(card)
    assert "Submit" not in buttons(card) | buttons(public)
    assert not re.search(f"who.txt|{account}", str(workspace.slack.published))


def test_a_code_works_once_in_private_and_for_its_own_account(workspace, cluster, ada, bob, staff):
    cluster.start(ssh=True)  # as the bot's own account, which the sudoers file binds
    users = cluster.users
    assert "system account" in run_link("root")
    shouted = run_link(users.first)
    ada.say(shouted, "CHELP")
    ada.hears("voided")
    bob.say(shouted)
    line = run_link(users.first)
    bob.say(line.replace(users.first, users.second))
    bob.say(run_link(users.outsider))
    ada.say(f"`{line.lower()}`")
    ada.hears("You are linked")
    bob.command(line)
    bob.command(line.replace(users.first, "root"))
    workspace.settle()
    assert ["does not fit" in shown(m) for m in bob.inbox()] == [True] * 5
    bob.command(run_link(users.second))
    bob.hears("too many attempts")

    assert f"UADA is `{users.first}` at lab, until" in staff.command("links")
    assert "Only the support staff" in bob.command(f"unlink {users.first}")
    assert "revoked" in staff.command(f"unlink {users.first}")
    ada.command("jobs")
    ada.hears("To link your cluster account")
    bob.say("Is my job done?")
    bob.hears("once you are linked")


def test_links_expire_and_need_a_route_that_becomes_the_user(workspace, cluster, ada):
    cluster.start()
    ada.command(run_link(cluster.users.first))
    ada.hears("You are linked")
    with workspace.bot.ctx.transaction() as db:
        db.execute("UPDATE slack_links SET expires = expires - 91 * 86400")
    assert workspace.bot.ctx.actor("UADA", "lab").unix_user is None
    workspace.start(tables="[routes.lab.local]")
    ada.command(run_link(cluster.users.first))
    workspace.settle()
    assert "You are linked" not in shown(ada.inbox()[-1])
    assert workspace.bot.ctx.links() == []


@pytest.mark.parametrize(
    "flaw",
    [
        {"owner": "bob"},
        {"uid": 999},
        {"mode": 0o664},
        {"content": "[]"},
        {"modified_at": datetime.now(UTC) - timedelta(minutes=11)},
    ],
)
def test_a_file_that_proves_nothing(flaw):
    sha256 = link_code.digest("BM-AAAA-BBBB-CCCC")
    content = f'{{"format": 1, "sha256": "{sha256}"}}'
    file = HomeFile(
        owner="ada", uid=1000, mode=0o600, modified_at=datetime.now(UTC), content=content
    )
    assert linking.proves(file, "ada", sha256)
    assert not linking.proves(file.model_copy(update=flaw), "ada", sha256)


def test_clicks_that_must_not_submit_are_answered(workspace, cluster, ada, staff):
    cluster.start(mapped=True)
    ctx, before = workspace.bot.ctx, cluster.job_ids()
    ctx.set_setting("UADA", "folder lab", None)
    card = workspace.ask(ada, DRAFT)
    ada.fill(workspace.open_form(lambda: ada.click(card, "Submit")), folder=cluster.home)
    workspace.settle()
    unedited = dict(card)
    script = "#!/bin/bash\n#SBATCH --time=5\nsleep 60\n"
    ada.fill(workspace.open_form(lambda: ada.click(card, "Edit")), **{"script-1": script})
    workspace.settle()
    ada.click(unedited, "Submit")
    ada.hears("approval is void")

    staff.command("pause submissions")
    ada.click(card, "Submit")
    ada.hears("paused")
    staff.command("resume")

    for approval in ctx.store.approvals.in_state("slack:UADA", "waiting"):
        ctx.store.approvals.save(approval.model_copy(update={"expires_at": approval.created_at}))
    ada.click(card, "Submit")
    ada.hears("had expired")
    workspace.settle()
    assert cluster.job_ids() == before

    ada.open_home()
    home = eventually(lambda: workspace.slack.homes.get(ada.id))
    assert f"Linked to `{cluster.users.first}`" in shown(home)
    ada.click(home, "Review")
    workspace.settle()
    assert "sleep 60" in shown(ada.inbox()[-1])
    stale = dict(card)
    ada.click(ada.inbox()[-1], "Submit")
    ada.click(stale, "Submit")
    workspace.settle()
    (job_id,) = cluster.job_ids() - before
    assert f"Submitted job {job_id}" in shown(card)
    assert "Submit" not in buttons(card)


def test_a_masked_script_is_submitted_only_once_its_owner_has_it_whole(workspace, cluster, ada):
    cluster.start(mapped=True)
    slack, before = workspace.slack, cluster.job_ids()
    public = workspace.ask(ada, f"{MENTION} {DRAFT.replace('hello', 'DB_PASS=hunter2')}", "CHELP")
    assert "DB_PASS=[masked]" in shown(public)
    ada.click(public, "Submit")
    card = ada.hears("Ready to submit")
    assert "DB_PASS=hunter2" in shown(card)

    script = "#!/bin/bash\n#SBATCH --time=5\n" + "true && true\n" * 300
    slack.faults["files.getUploadURLExternal"] = [429] * 1000
    ada.fill(workspace.open_form(lambda: ada.click(card, "Edit")), **{"script-1": script})
    eventually(lambda: "Attached whole" in shown(card))
    ada.click(card, "Submit")
    ada.hears("Not all of it had reached you")
    assert cluster.job_ids() == before
    slack.faults.clear()
    workspace.settle()
    assert [file["data"].decode() for file in slack.shared_files] == [script]
    ada.click(card, "Submit")
    ada.hears("Submitted job")
    assert "hunter2" not in str(slack.published)


def test_what_the_cluster_refuses_has_no_submit_button_until_it_is_fixed(workspace, cluster, ada):
    cluster.start(mapped=True)
    card = workspace.ask(ada, DRAFT)
    script = "#!/bin/bash\n#SBATCH --time=5\n./fixed.sh\n"
    ada.fill(workspace.open_form(lambda: ada.click(card, "Edit")), **{"script-1": script})
    ada.hears("Not ready to submit")
    assert "Submit" not in buttons(card)
    cluster.users.write(cluster.users.first, "fixed.sh", "#!/bin/sh\n", 0o700)
    ada.click(card, "Check again")
    ada.hears("Ready to submit")
    assert "Submit" in buttons(card)


def test_a_script_with_errors_has_no_submit_button_before_its_folder_is_known(
    workspace, cluster, ada
):
    cluster.start(mapped=True)
    workspace.bot.ctx.set_setting(ada.id, "folder lab", None)
    assert "Submit" in buttons(workspace.ask(ada, DRAFT))
    script = "#!/bin/bash\n#SBATCH --time = 5\n#SBATCH --mem=9T\necho hi"
    card = workspace.ask(ada, f"check this script ```{script}```")
    assert "Not ready to submit" in shown(card)
    assert "Submit" not in buttons(card)
    card = workspace.ask(ada, "draft a job for 5 minutes that runs `echo second` after that one")
    assert "The script that runs before it has 1 error" in shown(card)
    assert "Submit" not in buttons(card)


def test_the_button_submits_the_sequence_that_was_promised(workspace, cluster, ada):
    cluster.start(mapped=True)
    workspace.ask(ada, DRAFT)
    card = workspace.ask(ada, "draft a job for 5 minutes that runs `echo second` after that one")
    assert "2 jobs, each to start when the one before has succeeded" in shown(card)
    assert re.search("(?s)echo hello.*echo second", shown(card))


def test_job_details_are_private_until_shared_and_cancelling_needs_approval(
    workspace, cluster, ada
):
    job_id = cluster.sbatch("sleep 300", "--job-name=secret-study")
    cluster.start(mapped=True)
    question = ada.say(f"{MENTION} what am I running?", "CHELP")
    (pointer,) = workspace.replies(question)
    assert "secret-study" not in str(pointer)
    (private,) = [m for m in ada.inbox() if "Share in the thread" in buttons(m)]
    ada.click(private, "Share in the thread")
    assert ["secret-study" in shown(m) for m in workspace.replies(question)] == [True]

    ada.say(f"cancel job {job_id}")
    card = ada.hears(f"Ready to cancel job {job_id}")
    cluster.slurm.wait(job_id, "RUNNING")
    ada.click(card, "Yes, cancel")
    cluster.slurm.wait(job_id, "CANCELLED")


def test_a_workspace_reminder_comes_once(workspace, ada):
    workspace.start(tables='[slack.accounts.lab]\nUADA = "ada"')
    soon = datetime.now(UTC) + timedelta(days=3)
    space = Workspace(name="thesis", path="/ws/thesis", filesystem="ws", expires_at=soon)
    event = Event(kind="workspace", cluster="", workspace=space)
    workspace.bot.ctx.store.events.add("slack:UADA", "lab", event.model_dump_json())
    ada.hears("thesis")
    workspace.restart()
    assert workspace.bot.ctx.store.events.waiting("slack:UADA", "lab") == []
    assert len(ada.inbox()) == 1


def test_news_of_jobs_sent_by_hand_comes_once(workspace, cluster, ada):
    def told_of(job_id):
        return [m for m in ada.inbox() if re.search(rf"(?i)(job|array) {job_id}\b", m["text"])]

    cluster.start(mapped=True)
    workspace.stop()
    array = cluster.sbatch("true", "--array=1-4")
    failed = cluster.sbatch(
        "echo 'slurmstepd: error: Detected 1 oom-kill event(s)'; exit 1", "--mem=100M"
    )
    cluster.slurm.wait_for_accounting(f"{array},{failed}")
    workspace.restart()
    (news,) = eventually(lambda: told_of(failed))
    assert "oom-kill" in shown(news)
    ada.click(news, "Show the corrected job")
    workspace.settle()
    assert "--mem=" in shown(news).rpartition("#!/bin/bash")[2]
    assert "Ready to submit" in shown(news)

    assert "off" in ada.command("notify off")
    workspace.restart()
    unwanted = cluster.sbatch("true")
    cluster.slurm.wait(unwanted)
    workspace.bot.ctx.store.db.rows("DELETE FROM snapshots")  # as the poll interval would
    ada.command("notify on")
    eventually(lambda: workspace.bot.ctx.setting("UADA", "news") is None)
    wanted = cluster.sbatch("true")
    eventually(lambda: told_of(wanted))
    assert [len(told_of(each)) for each in (array, failed, unwanted)] == [1, 1, 0]

    def counted():
        rows = workspace.bot.ctx.store.db.rows("SELECT subject, cause, private FROM slack_failures")
        return list(map(tuple, rows))

    assert counted() == [(f"local/{failed}", "host-memory", 1)]
    workspace.bot.ctx.store.db.write("DELETE FROM slack_failures")
    ada.command(f"why {failed}")
    assert eventually(counted) == [(f"local/{failed}", "host-memory", 1)]


def test_commands_about_the_latest_job_answer_only_in_private(workspace, cluster, ada, bob):
    cluster.start(mapped=True)
    job_id = cluster.sbatch("echo '<!channel> result'; exit 3")
    ada.hears("exit code 3")
    cluster.slurm.wait_for_accounting(job_id)
    for command, answer in {
        "logs": f"Taking your latest job, {job_id}",
        "usage since 2 days": "CPU hours, in ",
    }.items():
        assert "direct messages" in ada.command(command)
        ada.hears(answer)
    assert "&lt;!channel&gt; result" in shown(ada.hears("The end of"))
    bob.command(f"logs {job_id}")
    bob.hears("To link your cluster account")
    assert all(message["channel"].startswith("D") for message in workspace.slack.messages)
