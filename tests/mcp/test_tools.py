"""The tools that need no cluster, and what they refuse."""

import json
import re

import pytest
from click.testing import CliRunner

from assistant.cli.main import batchmate
from assistant.cluster import notices
from assistant.cluster.actor import Actor
from assistant.jobs.request import Profile
from assistant.mcp.tools.needs import Work
from assistant.sites.load import load_site, shipped_names

SECRET = "hf_" + "a" * 30


@pytest.mark.parametrize("site", shipped_names())
def test_a_draft_follows_the_printed_rules(site, connect):
    agent = connect(site)
    made = agent("draft", gpus=1, time="2h", mem="16G", command="./train", default_account=True)
    assert agent("check", script=made["script"], cluster=made["cluster"])["ok"]
    printed = CliRunner().invoke(batchmate, ["sites", site, "--agents-md"]).stdout
    assert printed == agent("rules")["markdown"] + "\n"
    rules = agent("rules", cluster=made["cluster"])["markdown"]
    directive = re.search(r"Ask for GPUs with `(.*?)`", rules)[1]
    assert re.sub(r"\bN\b", "1", directive) in made["script"].splitlines()
    assert f"at least {load_site(site).poll_interval_s} seconds" in printed


def test_every_argument_of_draft_reaches_the_request():
    site, samples = load_site("zih"), {"time": "2h", "model_size": "8B", "env": {"A": "b"}}
    samples |= {"workload": "lora", "precision": "bf16", "launcher": "mpi", "checkpoint": "USR1"}
    for name, field in Work.model_fields.items():
        kind = str(field.annotation)
        value = ["a"] if "list" in kind else 2 if "int" in kind else "bool" in kind or "4G"
        if name not in ("like", "folder", "main", "count", "cluster"):
            assert Work.read({name: samples.get(name, value)}).request(site).stated(), name


def test_a_draft_asks_refuses_and_looks_only_in_the_named_folder(connect, tmp_path, monkeypatch):
    agent, work = connect("zih"), {"command": "wc {}", "each": ["*.csv"], "account": "p_data"}
    (tmp_path / "a.csv").touch()
    monkeypatch.chdir(tmp_path)
    assert agent("draft", **work, qos=None, mail="")["next_step"] == "Call again with `count`."
    assert "a.csv" in agent("draft", **work, folder=str(tmp_path))["script"]
    long = {"steps": ["./train", "./plot"], "time": "30 days", "account": "p_data"}
    assert agent("draft", **long)["kind"] == "refusal"
    assert "--chain 720h" in agent("draft", **long, main=1, chain=True)["next_step"]


def test_the_profile_and_outages_count_and_secrets_stay_hidden(connect, store):
    agent, site = connect("zih"), load_site("zih")
    owner = Actor.terminal().owner
    store.profiles.save(owner, "zih", Profile(account="p_data", setup=f"export HF_TOKEN={SECRET}"))
    notices.post(store, site, "alpha", "2h", "Cooling failed.", outage=True)
    made = agent("draft", gpus=1, command="./train")
    assert (made["cluster"], "p_data" in made["script"]) == ("capella", True)
    assert "in place of a secret" in agent.refusal("submit", script=made["script"], folder="/")
    found = agent("why", text=f"x\n{'.' * 200_000}\nCUDA out of memory. {SECRET}\x1b[0m")
    assert (found["cause"], "data" in found["caution"]) == ("gpu-memory", True)
    assert SECRET not in json.dumps([made, found])


def test_bad_arguments_are_named(connect):
    agent = connect("zih")
    for tool, arguments, words in [
        ("draft", {"memory": "4G"}, "no argument `memory`. Did you mean mem?"),
        ("draft", {"time": 120}, "120 needs a unit"),
        ("draft", {"folder": "/no/such"}, "no folder /no/such"),
        ("draft", {"main": 1}, "one of `steps`"),
        ("choose", {"cluster": "beta"}, "Its clusters are: alpha"),
        ("check", {}, "Give `script`"),
        ("check", {"script": "job.sh"}, "not its path"),
        ("check", {"script": "ä" * 600_000}, "over the limit"),
        ("submit", {"script": "date", "folder": "."}, "absolute path"),
        ("submit", {"script": "date", "folder": "/", "approved": True}, "no argument `approved`"),
        ("why", {"job_id": "1", "text": "Killed"}, "not both"),
        ("jobs", {}, "No route"),
        ("approve", {"id": "1"}, "There is no tool"),
    ]:
        assert words in agent.refusal(tool, **arguments)
    listed = json.dumps([tool.input_schema for tool in agent.tools().values()])
    assert len(listed) < 12_000 and "$ref" not in listed and "anyOf" not in listed
    assert CliRunner().invoke(batchmate, ["mcp", "--site", "nowhere"]).exit_code == 2


def test_logs_stay_closed_where_the_policy_says_so(lsf_bench, connect, write_config):
    write_config("[policy]\nread_logs = false")
    job_id = lsf_bench.submit_plainly(lsf_bench.script("echo private words; exit 3"))
    lsf_bench.wait(job_id)
    agent = connect(lsf_bench.site_folder)
    assert "turned off" in agent.refusal("logs", job_id=job_id)
    assert "private words" not in json.dumps(agent("why", job_id=job_id))
