"""Starting vLLM from its own environment, with no port that another user could reach."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

from assistant.errors import BatchmateError
from assistant.files import read_text
from assistant.model.allocation import job_gpus, job_id
from assistant.model.settings import DEFAULT_MODEL, ModelSettings, ServeSettings
from assistant.paths import shipped

SOCKET = "api"
_RANK_LIMITS = (8, 16, 32, 64, 128, 256, 320, 512)
"""The values that vLLM's --max-lora-rank takes."""
_NOT_INHERITED = ("PYTHONPATH", "PYTHONHOME", "BATCHMATE_API_KEY", "VLLM_API_KEY")
_LOOPBACK = ("127.0.0.1", "::ffff:127.0.0.1", "::1")
_EXIT_S = 20


@dataclass(frozen=True)
class Vllm:
    program: str
    options: tuple[str, ...] = ()


def find_vllm(program: str, options: tuple[str, ...]) -> Vllm:
    if not (found := shutil.which(os.path.expanduser(program))):
        raise BatchmateError(
            f"{program} is not a program. Install vLLM in an environment of its own, and give "
            "the path of its bin/vllm."
        )
    return Vllm(os.path.abspath(found), options)


def commands(
    vllm: Vllm, weights: Path, private: Path, model: ModelSettings, serve: ServeSettings
) -> list[list[str]]:
    """One for each node of the job, this one first."""
    gpus = int(os.environ.get("SLURM_GPUS_ON_NODE") or job_gpus() or 1)
    command = [vllm.program, "serve", str(weights), "--served-model-name", model.local_name]
    command += [*_adapter_options(model.local_adapters), "--tensor-parallel-size", str(gpus)]
    if model.local_name == DEFAULT_MODEL:
        command += ["--chat-template", str(shipped("adapters") / "chat-template.jinja")]
    command += ["--max-model-len", str(model.context_tokens)]
    # A scheduler may signal vLLM as well as this process.
    command += ["--shutdown-timeout", str(serve.drain_s), *vllm.options]
    if (nodes := _nodes()) > 1:
        if not _is_firewalled():
            raise BatchmateError(
                "Between nodes, vLLM opens ports that need no token. Use one node; or, if a "
                "firewall keeps other users from those ports, set BATCHMATE_VLLM_FIREWALLED=1."
            )
        command += ["--pipeline-parallel-size", str(nodes), "--nnodes", str(nodes)]
        port = 30000 + int(job_id() or 0) % 10000
        command += ["--master-addr", socket.gethostname(), "--master-port", str(port)]
    cpus = os.environ.get("SLURM_CPUS_PER_TASK", "1")
    srun = ["srun", "--nodes=1", "--ntasks=1", f"--cpus-per-task={cpus}"]
    others = (
        [*srun, f"--relative={rank}", *command, "--node-rank", str(rank), "--headless"]
        for rank in range(1, nodes)
    )
    return [[*command, "--uds", str(private / SOCKET)], *others]


@contextlib.contextmanager
def running(vllm: Vllm, command: list[str], private: Path) -> Iterator[subprocess.Popen[bytes]]:
    """In a process group of its own, so that none of its workers outlives it."""
    try:
        process = subprocess.Popen(
            command, env=_environment(vllm, private), stdin=subprocess.DEVNULL, process_group=0
        )
    except OSError as error:
        raise BatchmateError(
            f"Cannot start {command[0]}: {error.strerror}. Check that it runs on this node."
        ) from None
    try:
        yield process
    finally:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_EXIT_S)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def require_no_open_port() -> None:
    """Among all that this process has started."""
    ports: set[int] = set()
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            ports |= {
                each.laddr.port
                for each in child.net_connections("tcp")
                if each.status == psutil.CONN_LISTEN and each.laddr.ip not in _LOOPBACK
            }
    if ports and not _is_firewalled():
        raise BatchmateError(
            f"This vLLM also listens, with no token, on the ports {sorted(ports)}. "
            "Upgrade vLLM, or serve without it."
        )


def _environment(vllm: Vllm, private: Path) -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    # It compiles kernels with the tools that are installed beside it.
    variables["PATH"] = os.pathsep.join([os.path.dirname(vllm.program), *os.get_exec_path()])
    variables |= {"HF_HUB_OFFLINE": "1", "VLLM_NO_USAGE_STATS": "1"}
    if _nodes() == 1:
        # Its workers meet through files and Unix sockets in the private folder, and over loopback.
        variables |= dict.fromkeys(("TMPDIR", "VLLM_RPC_BASE_PATH"), str(private))
        variables |= dict.fromkeys(("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"), "lo")
        variables["VLLM_HOST_IP"] = "127.0.0.1"
    return variables


def _adapter_options(adapters: dict[str, Path]) -> list[str]:
    """By default vLLM takes ranks up to 16, and only one adapter in a batch."""
    if not adapters:
        return []
    limit = max(map(_rank_limit, adapters.values()))
    modules = [json.dumps({"name": name, "path": str(path)}) for name, path in adapters.items()]
    limits = ["--max-loras", str(len(adapters)), "--max-lora-rank", str(limit)]
    return ["--enable-lora", "--lora-modules", *modules, *limits]


def _rank_limit(folder: Path) -> int:
    try:
        config = json.loads(read_text(folder / "adapter_config.json", 1_000_000))
        rank = max([config["r"], *(config.get("rank_pattern") or {}).values()])
        return min(limit for limit in _RANK_LIMITS if limit >= rank)
    except (ValueError, LookupError, TypeError, AttributeError, BatchmateError):
        raise BatchmateError(
            f"{folder} holds no LoRA adapter with a rank of at most {_RANK_LIMITS[-1]}. "
            "Correct or remove it under [model.adapters]."
        ) from None


def _nodes() -> int:
    return int(os.environ.get("SLURM_JOB_NUM_NODES") or 1)


def _is_firewalled() -> bool:
    return os.environ.get("BATCHMATE_VLLM_FIREWALLED") == "1"
