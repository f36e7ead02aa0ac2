"""Getting the model onto this machine, and keeping it loaded between commands."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from assistant.cli.main import batchmate
from assistant.errors import BatchmateError
from assistant.model import idle, machine
from assistant.model.backend import check_model, open_backend
from assistant.model.engine import load
from assistant.model.settings import model_settings
from tests.model.asking import CITY, FRANCE
from tests.support.model import TINY
from tests.support.slurm import LAB_SITE, wait_until


@pytest.fixture(autouse=True)
def runtime_folder(monkeypatch, tiny_folder):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("BATCHMATE_MODEL", TINY)
        monkeypatch.setenv("OMP_NUM_THREADS", "1")
        yield Path(folder)
        idle.stop_idle_servers()


def never(question):
    raise AssertionError(question)


def test_a_second_command_reuses_the_model_and_a_chat_outlives_it():
    said = []
    first = open_backend(confirm=lambda question: True, progress=said.append)
    cold = first.complete(FRANCE, schema=CITY)
    warm = open_backend(confirm=never, progress=never).complete(FRANCE, schema=CITY)
    assert said[0].startswith(f"Loading {TINY}")
    assert (warm.text, cold.cached_tokens) == ('{"city": "Paris"}', 0) and warm.cached_tokens
    (lock,) = idle.private_folder().glob("*.lock")
    assert CliRunner().invoke(batchmate, ["serve", "--stop"]).output == "Unloaded.\n"
    assert not idle.is_held(lock)
    assert first.complete(FRANCE, schema=CITY).text == warm.text


def test_a_second_search_imports_no_torch_and_loads_no_chat_model():
    command = [sys.executable, "-X", "importtime", "-m", "assistant", "search", "--json"]
    for _ in range(2):
        done = subprocess.run(
            [*command, "--site", LAB_SITE, "time limit"], capture_output=True, text=True
        )
        assert json.loads(done.stdout)[0]["relevance"] is not None
    assert " torch\n" not in done.stderr and " huggingface_hub\n" not in done.stderr
    (log,) = idle.private_folder().glob("*.log")
    assert TINY not in log.read_text()


def test_a_model_that_nobody_uses_is_unloaded(monkeypatch):
    monkeypatch.setenv("BATCHMATE_MODEL_IDLE_S", "2")
    open_backend()
    (lock,) = idle.private_folder().glob("*.lock")
    wait_until(lambda: not idle.is_held(lock))


def test_a_socket_folder_that_others_can_enter_is_not_used(runtime_folder, monkeypatch):
    (runtime_folder / f"batchmate-{os.getuid()}").mkdir(0o755)
    (runtime_folder / "other").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(runtime_folder / "other"))
    assert idle.private_folder().parent.name == "other"


@pytest.mark.parametrize("idle_server", [True, False])
def test_on_a_login_node_nothing_loads_without_a_yes(idle_server):
    asked = []
    with pytest.raises(BatchmateError, match=r"not loaded on this login node.*need no model"):
        open_backend(confirm=asked.append, progress=never, idle_server=idle_server)
    assert len(asked) == 1 and TINY in asked[0]


def test_a_model_that_does_not_fit_is_refused_before_loading(monkeypatch, write_config):
    write_config('[model]\ndevice = "cpu"\n')
    monkeypatch.setattr(load, "usable_bytes", lambda: 10**8)
    with pytest.raises(
        BatchmateError, match=r"needs about .* 0.1 GB are free. Set BATCHMATE_MODEL"
    ):
        open_backend(idle_server=False)


def test_a_damaged_model_is_reported_by_the_idle_server(tmp_path, tiny_folder, monkeypatch):
    for file in tiny_folder.glob("*.json"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    monkeypatch.setenv("BATCHMATE_MODEL", str(tmp_path))
    with pytest.raises(BatchmateError, match="not a whole model"):
        check_model()
    (tmp_path / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(BatchmateError, match=r"^Cannot load .*need no model"):
        open_backend()


def test_fetch_without_a_hub_says_so_in_one_message(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{unused.getsockname()[1]}",
            "HF_HOME": str(tmp_path),
        }
        command = [sys.executable, "-m", "assistant", "fetch"]
        done = subprocess.run(command, env=os.environ | hub, capture_output=True, text=True)
    assert done.returncode == 2 and done.stderr.count("\n") == 1
    assert f"Cannot download {TINY}: the hub does not answer" in done.stderr


def test_fetch_names_the_folder(tiny_folder, monkeypatch):
    monkeypatch.setenv("BATCHMATE_SEARCH_MODELS", "false")
    assert CliRunner().invoke(batchmate, ["fetch"]).output == f"{TINY}: {tiny_folder}\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("serve", "needs a token"),
        ("serve --gpus 1", "--gpus goes with --submit"),
        ("serve --submit --advertise x", "--advertise does not go with --submit"),
        ("serve --until soon", "Cannot read 'soon'"),
        ("serve --group staff", "go with --publish"),
        ("fetch --model /no/such/folder", "neither a folder nor a name"),
    ],
)
def test_mistakes_on_the_command_line(arguments, words):
    result = CliRunner().invoke(batchmate, arguments.split())
    assert result.exit_code == 2 and words in result.output


def test_a_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = ["serve", "--port", str(taken.getsockname()[1])]
        result = CliRunner().invoke(batchmate, arguments, env={"BATCHMATE_API_KEY": "x"})
    assert result.exit_code == 2 and "already in use" in result.output


@pytest.mark.parametrize("url", ["node:8400", "ftp://x", "http://x:port", "http://me:pw@x/v1"])
def test_a_bad_address_names_its_variable(monkeypatch, url):
    monkeypatch.setenv("BATCHMATE_MODEL_URL", url)
    with pytest.raises(BatchmateError, match=r"^BATCHMATE_MODEL_URL"):
        model_settings()


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "250000 100000", "memory.max": "1000"}, 3),
        ({"cpu.max": "max 100000", "memory.max": "1000"}, 6),
        ({"cpu.cfs_quota_us": "200000", "cpu.cfs_period_us": "100000", "memory.max": "1000"}, 2),
        ({"cpu.cfs_quota_us": "-1", "cpu.cfs_period_us": "100000", "memory.max": "1000"}, 6),
    ],
)
def test_threads_and_memory_follow_the_cgroup_and_the_job(tmp_path, monkeypatch, files, cores):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "_cgroups", lambda: [tmp_path])
    monkeypatch.setattr(machine.psutil, "cpu_count", lambda logical: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(32), raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS")
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "6")
    assert (machine.usable_cores(), machine.usable_bytes()) == (cores, 1000)


@pytest.mark.parametrize(("others", "threads"), [(0.2, 4), (4.0, 4), (4.7, 3), (6.0, 2), (30, 1)])
def test_threads_give_way_to_other_processes_and_come_back(monkeypatch, others, threads):
    now, used = [0.0], [0.0]
    monkeypatch.setattr(machine, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(machine, "_others_seconds", lambda: used[0])
    monkeypatch.setattr(machine, "_allowed_cpus", lambda: range(8))
    cores = machine.FreeCores(4)
    now[0], used[0] = 1, others
    assert cores.count() == threads
    now[0] = 2
    assert cores.count() == 4
