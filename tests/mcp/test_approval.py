"""Who can answer a proposal, and what the job then gets."""

import pytest
from click.testing import CliRunner
from mcp.types import ElicitResult

from assistant.cli.main import batchmate
from assistant.mcp import consent
from assistant.submission import handover
from tests.mcp.conftest import YES, approve

CHOSEN = "[policy]\nclient_approvals = true"


@pytest.fixture
def bench(lsf_bench):
    return lsf_bench


@pytest.fixture
def own_file(write_config, monkeypatch):
    path = write_config(CHOSEN)
    monkeypatch.setattr(consent, "own_config_file", lambda: path)


def propose(agent, bench, body="echo hello"):
    return agent("submit", script=bench.script(body), folder=str(bench.folder))


def test_a_pipe_cannot_approve_and_a_yes_counts_once(bench, connect):
    agent = connect(bench.site_folder)
    made = propose(agent, bench)
    assert propose(agent, bench)["id"] == made["id"]
    for words in ([made["id"]], [made["id"], "--yes"]):
        assert CliRunner().invoke(batchmate, ["approve", *words], input="y\n").exit_code == 2
    assert not bench.lab.jobs()
    assert approve(made["id"])[0] == 0
    status, screen = approve(made["id"])
    assert (status, "no longer open" in screen, "[y/N]" in screen) == (0, True, False)
    assert [job["script"] for job in bench.lab.jobs()] == [bench.script()]
    assert "The same script was submitted" in propose(agent, bench)["summary"]


def test_the_person_learns_what_their_shell_changes(bench, connect, monkeypatch, shim):
    monkeypatch.setenv("RATE", "0.1")
    program = shim("train", "")
    agent = connect(bench.site_folder)
    made = propose(agent, bench, 'train "$RATE"')
    monkeypatch.delenv("RATE")
    program.unlink()
    status, screen = approve(answer="n", typed_ahead="y\n")
    assert "`RATE`, which this shell does not set" in screen and "no program `train`" in screen
    assert (status, agent("proposal", id=made["id"])["state"]) == (1, "declined")
    assert "Nothing waits" in approve()[1] and approve("0123")[0] == 2


def test_expiry_and_policy_hold_while_the_question_is_open(bench, connect, clock, write_config):
    agent = connect(bench.site_folder)
    propose(agent, bench)
    assert "has expired" in approve(meanwhile=lambda: clock.advance(minutes=16))[1]
    propose(agent, bench)
    assert "read-only" in approve(meanwhile=lambda: write_config("[policy]\nread_only=true"))[1]
    refusal = agent.refusal("submit", script=bench.script(), folder=str(bench.folder))
    assert "read-only" in refusal and "do not take that step" in refusal
    assert not bench.lab.jobs()


def test_a_loop_cannot_pile_proposals_up(bench, connect, monkeypatch):
    monkeypatch.setattr(handover, "MAX_WAITING", 1)
    agent = connect(bench.site_folder)
    propose(agent, bench)
    assert "wait already" in agent.refusal("submit", script=bench.script("date"), folder="~")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_clients_prompt_counts_where_the_person_chose_it(bench, connect, own_file, mode):
    agent = connect(bench.site_folder, YES, mode=mode)
    made = propose(agent, bench)
    assert "ask_person" in agent.tools() and not (agent.prompts or bench.lab.jobs())
    for _ in range(2):
        assert agent("ask_person", id=made["id"])["job_ids"] == ["1"]
    (prompt,) = agent.prompts
    assert bench.script() in prompt and "CPU hours" in prompt
    assert bench.store.audit.entries(action="approved")[0].detail["via"] == "mcp-client"


def test_nothing_but_a_yes_in_that_prompt_submits(bench, connect, own_file):
    made = propose(connect(bench.site_folder), bench)
    for reply, state in [
        (None, "waiting"),
        (ElicitResult(action="cancel"), "waiting"),
        (ElicitResult(action="accept", content={}), "waiting"),
        (ElicitResult(action="decline"), "declined"),
    ]:
        assert connect(bench.site_folder, reply)("ask_person", id=made["id"])["state"] == state
    assert not bench.lab.jobs()


def test_no_variable_makes_that_choice(tmp_path, monkeypatch, write_config):
    before = consent.own_config_file()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME")
    assert write_config(CHOSEN) != consent.own_config_file() == before
    monkeypatch.setattr(consent, "own_config_file", lambda: tmp_path / "own.toml")
    assert not consent.client_may_ask()
    (tmp_path / "own.toml").write_text(CHOSEN)
    assert consent.client_may_ask()
    write_config("")
    assert not consent.client_may_ask()
