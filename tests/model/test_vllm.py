"""vLLM as the engine of a server job. vLLM needs a GPU, so a small real server takes its place."""

import getpass
import json
import ssl
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest
from click.testing import CliRunner

from assistant.cli.main import batchmate
from assistant.errors import BatchmateError
from assistant.model.addresses import Address, read_all
from assistant.model.backend import open_backend
from assistant.model.server.vllm_process import Vllm, commands
from assistant.model.settings import ModelSettings, ServeSettings, model_settings
from assistant.onboarding.model_doctor import check_revisions
from assistant.paths import shipped
from tests.model import vllm_mock
from tests.model.asking import FRANCE
from tests.support.model import TINY
from tests.support.slurm import LAB_SITE, wait_until

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}
ANY_JSON = "start: /[^\\n]+/"


@pytest.fixture
def vllm(tmp_path, tiny_folder):
    (tmp_path / "vllm").write_text(f'#!/bin/sh\nexec {sys.executable} {vllm_mock.__file__} "$@"\n')
    (tmp_path / "vllm").chmod(0o755)
    return str(tmp_path / "vllm")


def serve(vllm, options):
    fixed = ["serve", "--model", TINY, "--host", "127.0.0.1", "--port", "0", "--vllm", vllm]
    return CliRunner().invoke(batchmate, [*fixed, *options.split()])


def test_a_job_publishes_vllm_and_guards_it(lab, vllm, tiny_folder, write_config):
    form = shipped("adapters") / "form"
    write_config(f'[model]\napi_key = "secret"\n[model.adapters]\nform = "{form}"\n')
    result = serve(vllm, f"--submit --site {LAB_SITE} --cpus 1 --mem 1G --yes -- --seed 7")
    assert result.exit_code == 0, result.output
    folder = model_settings().servers_folder
    wait_until(lambda: read_all(folder, Address, None)[0])
    (address,) = read_all(folder, Address, None)[0].values()
    assert address.token is None
    assert f"{TINY} on the server is {tiny_folder.name[:12]}" in check_revisions()

    backend = open_backend()
    assert backend.call("user") == {"user": getpass.getuser()}
    answer = backend.complete(FRANCE, grammar=ANY_JSON, adapter="form", top_logprobs=2)
    seen = json.loads(answer.text)
    assert (seen["body"]["model"], seen["body"]["top_logprobs"]) == ("form", 2)
    assert seen["body"]["structured_outputs"]["grammar"].startswith("root ::=")
    assert seen["body"]["chat_template_kwargs"] == {"enable_thinking": False}
    assert seen["arguments"][1] == str(tiny_folder) and "--seed 7" in " ".join(seen["arguments"])
    assert seen["rights"] & 0o777 == 0o700 and "PYTHONPATH" not in seen["variables"]

    pinned = ssl.create_default_context(cadata=address.certificate)
    url = address.url.removesuffix("/v1")
    with httpx.Client(base_url=url, verify=pinned, trust_env=False, timeout=120) as http:
        for token in (b"", b"Bearer", b"Bearer wrong", b"Bearer \xe9", b"Basic secret"):
            headers = {b"Authorization": token}
            for method in ("GET", "POST", "OPTIONS", "HEAD", "DELETE"):
                for path in ("/", "/invocations", "/health", "/metrics", "/docs", "/v1/models"):
                    assert http.request(method, path, headers=headers).status_code == 401
        assert http.get("/realtime", headers=UPGRADE).status_code == 401
        http.headers["Authorization"] = "Bearer secret"
        assert http.post("/invocations").status_code == 404

        form = {"type": "json_schema", "json_schema": {"name": "n", "schema": {"const": None}}}
        chat = {"model": TINY, "messages": FRANCE, "response_format": form}
        reply = http.post("/v1/chat/completions", json=chat | {"priority": -1, "cache_salt": "x"})
        passed = json.loads(reply.json()["choices"][0]["message"]["content"])["body"]
        assert passed.pop("cache_salt") not in ("x", seen["body"]["cache_salt"]) and passed == chat

        with http.stream("POST", "/v1/chat/completions", json=chat | {"stream": True}) as stream:
            assert next(stream.iter_lines()).startswith("data:")
        wait_until(lambda: http.get("/metrics").json()["streams"] == 0)

        with http.stream("POST", "/v1/chat/completions", json=chat | {"stream": True}) as stream:
            lab.run("scancel", "--batch", "--signal=USR1", address.job_id)
            wait_until(lambda: http.get("/ready").status_code == 503)
            assert not read_all(folder, Address, None)[0] and psutil.pid_exists(seen["pid"])
    lab.wait(address.job_id, "COMPLETED")
    assert not psutil.pid_exists(seen["pid"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (f"-- --worker {vllm_mock.PUBLIC}", "also listens, with no token"),
        ("-- --fail oops", "vLLM ended with status 1"),
        ("--vllm /no/vllm", "/no/vllm is not a program"),
    ],
)
def test_a_vllm_that_cannot_be_used_is_never_published(vllm, tmp_path, monkeypatch, options, words):
    monkeypatch.setattr("signal.signal", lambda number, handler: None)
    result = serve(vllm, f"--publish {tmp_path}/servers {options}")
    assert result.exit_code == 2 and words in result.output and "Ready" not in result.output


def test_the_default_model_gets_both_adapters_on_every_node(monkeypatch):
    def for_nodes():
        return commands(Vllm("vllm"), Path("w"), Path("p"), ModelSettings(), ServeSettings())

    monkeypatch.setenv("SLURM_JOB_NUM_NODES", "2")
    monkeypatch.setenv("SLURM_GPUS_ON_NODE", "4")
    with pytest.raises(BatchmateError, match="Use one node"):
        for_nodes()
    monkeypatch.setenv("BATCHMATE_VLLM_FIREWALLED", "1")
    first, second = map(" ".join, for_nodes())
    for command in (first, second):
        assert "--max-loras 2 --max-lora-rank 8 --tensor-parallel-size 4" in command
        assert '"form"' in command and '"desk"' in command and "--nnodes 2" in command
    assert second.startswith("srun") and second.endswith("--node-rank 1 --headless")


def test_the_shipped_job_hands_its_arguments_to_vllm(tmp_path):
    (tmp_path / "batchmate").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "batchmate").chmod(0o755)
    env = {"PATH": str(tmp_path), "BATCHMATE_VLLM": "/v", "BATCHMATE_MODEL_SERVERS": "/s"}
    command = ["/bin/bash", shipped("slurm") / "serve-vllm.sbatch", "--seed", "7"]
    said = subprocess.run(command, env=env, capture_output=True, text=True).stdout
    assert said == "serve --vllm /v --host 0.0.0.0 --port 0 --publish /s -- --seed 7\n"
