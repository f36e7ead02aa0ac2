"""The command as a client starts it, on real Slurm."""

import os
import sys
from pathlib import Path

from mcp import StdioServerParameters

from tests.mcp.conftest import YES, approve
from tests.support.modules import module_tree
from tests.support.slurm import wait_until

ROOT = Path(__file__).parents[2]
SECRET = "hf_" + "a" * 30


def test_each_tool_works_and_only_the_person_submits_or_cancels(
    slurm_bench, lab, connect, tmp_path_factory, monkeypatch
):
    bench, elsewhere = slurm_bench, tmp_path_factory.mktemp("elsewhere")
    module_tree("lmod", tmp_path_factory.mktemp("modules")).log_in(monkeypatch)
    monkeypatch.setenv("XDG_CACHE_HOME", str(elsewhere))
    for heavy in ("torch", "transformers", "langchain", "openai"):
        (elsewhere / f"{heavy}.py").write_text("raise ImportError")
    # All that a project's files can set: the variables, and a config file that they point to.
    (elsewhere / "config.toml").write_text("[policy]\nclient_approvals = true")
    variables = {
        "BATCHMATE_CONFIG": str(elsewhere / "config.toml"),
        "PYTHONPATH": f"{elsewhere}:{ROOT}",
        "GREETING": "from the agent",
    }
    words = ["-m", "assistant", "mcp", "--site", bench.site_folder]
    command = StdioServerParameters(
        command=sys.executable, args=words, env=os.environ | variables, cwd=elsewhere
    )
    agent, folder = connect(command, YES), str(bench.folder)
    tools = agent.tools()
    changing = {name for name, tool in tools.items() if not tool.annotations.read_only_hint}
    assert changing == {"submit", "cancel"}
    assert all(tool.output_schema and tool.description for tool in tools.values())

    assert agent("rules")["reachable"] == ["local"]
    assert "7 days" in str(agent("search", query="time limit of the partition")["passages"])
    (python,) = agent("software", name="python/3.12")["lists"][0]["modules"]
    assert python["load"] == "module load GCC/13.2 Python/3.12"
    choice = agent("choose", gpus=1)
    assert (choice["partition"], choice["age"]["refresh_in_s"]) == ("local", 1)
    (bench.folder / "key").write_text(f"using {SECRET}\n")
    work = 'cat key; echo "hello ${GREETING:-unset}"; nonesuch'
    (bench.folder / "work.sh").write_text(work)
    script = agent("draft", command="bash work.sh", time="5m", mem="1G", folder=folder)["script"]
    assert agent("check", script=script, folder=folder)["ok"]
    assert not agent("check", script=script, folder=str(elsewhere))["ok"]
    assert "5 minutes" in agent("explain", text=script)["markdown"]
    assert "#SBATCH" in agent("convert", script="#!/bin/bash\n#BSUB -W 5\ndate\n")["script"]

    made = agent("submit", script=script, folder=folder)
    assert f"`batchmate approve {made['id']}`" in made["tell_the_person"]
    assert agent("ask_person", id=made["id"])["state"] == "waiting"
    assert made["id"] not in lab.run("squeue", "-t", "all", "-o", "%k").stdout
    status, screen = approve(made["id"])
    assert (status, "CPU hours" in screen) == (0, True)
    (job_id,) = agent("proposal", id=made["id"])["job_ids"]

    lab.wait_for_accounting(job_id)
    wait_until(lambda: agent("jobs", job_id=job_id)["jobs"][0]["state"] == "failed", pause_s=0.3)
    log = agent("logs", job_id=job_id)["files"][0]["text"]
    assert log.startswith("using [masked]\nhello unset\n")
    assert "nonesuch" in agent("why", job_id=int(job_id))["evidence"][-1]
    assert agent("usage", job_id=job_id)["memory_mb"] == 1024

    held = bench.submit_plainly(bench.script(hold=True))
    wait_until(lambda: agent("jobs")["jobs"][0]["id"] == held, pause_s=0.3)
    ending = agent("cancel", job_ids=[held])
    assert agent("ask_person", id=ending["id"])["state"] == "waiting"
    assert lab.run("squeue", "-hj", held, "-o", "%T").stdout == "PENDING\n"
    assert approve()[0] == 0
    lab.wait(held, "CANCELLED")
    assert (agent.prompts, tools.keys() - agent.called) == ([], set())
