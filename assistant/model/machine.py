"""What this process may use of the machine: its cgroup's or job's share, not the whole node."""

import ctypes
import math
import os
import platform
import time
from collections.abc import Collection, Iterator
from pathlib import Path

import psutil

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_OMP_PAUSE_SOFT = 1
_SAMPLED_S, _BEARABLE_CORES = 0.3, 0.35


def usable_cores() -> int:
    limits = [psutil.cpu_count(logical=False) or os.cpu_count() or 1, len(_allowed_cpus())]
    for name in ("OMP_NUM_THREADS", "SLURM_CPUS_PER_TASK", "LSB_DJOB_NUMPROC"):
        if os.environ.get(name, "").isdecimal():
            limits.append(int(os.environ[name]))
    for folder in _cgroups():
        quota = _numbers(folder, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if len(quota) == 2:
            limits.append(math.ceil(quota[0] / quota[1]))
    return max(1, min(limits))


class FreeCores:
    """How many threads to run. Each operation waits for the slowest, so a thread that shares its
    core with another process slows all of them several times over."""

    def __init__(self, most: int) -> None:
        self._most = self._free = most
        self._at, self._others_s = time.monotonic(), _others_seconds()

    def count(self) -> int:
        if (elapsed_s := time.monotonic() - self._at) > _SAMPLED_S:
            before_s, self._others_s = self._others_s, _others_seconds()
            taken = math.ceil((self._others_s - before_s) / elapsed_s - _BEARABLE_CORES)
            self._free = max(1, min(self._most, len(_allowed_cpus()) - taken))
            self._at += elapsed_s
        return self._free


def _allowed_cpus() -> Collection[int]:
    everything = range(os.cpu_count() or 1)
    return os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else everything


def _others_seconds() -> float:
    """The time that other processes have had of this one's processors."""
    allowed, cpus = _allowed_cpus(), enumerate(psutil.cpu_times(percpu=True))
    return sum(t.user + t.nice + t.system for n, t in cpus if n in allowed) - time.process_time()


def usable_bytes() -> int:
    limits = [int(psutil.virtual_memory().available)]
    for folder in _cgroups():
        limits += _numbers(folder, "memory.max", "memory.limit_in_bytes")
    return min(limits)


def tune_allocator() -> None:
    """Spare each pass its page faults. Call before torch allocates anything."""
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    # Every prompt length compiles kernels of its own; these bound how many are kept.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_ARENA_MAX, 1)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 512 << 20)


def release_threads() -> None:
    """End the OpenMP threads that this thread has started for torch.

    Each thread that calls torch keeps a pool. Once all pools together outnumber the cores, GNU's
    OpenMP lets none spin between two operations, which costs the engine a third of its speed.
    """
    import torch

    if pause := getattr(ctypes.CDLL(torch._C.__file__), "omp_pause_resource_all", None):
        pause(_OMP_PAUSE_SOFT)


def _cgroups() -> Iterator[Path]:
    """This process's control groups and their ancestors, in both layouts."""
    try:
        lines = Path("/proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for line in lines:
        _, controller, name = line.split(":", 2)
        group = Path(name.lstrip("/"))
        for folder in (group, *group.parents):
            yield Path("/sys/fs/cgroup", controller, folder)


def _numbers(folder: Path, *names: str) -> list[int]:
    files = [folder / name for name in names if os.access(folder / name, os.R_OK)]
    return [int(word) for file in files for word in file.read_text().split() if word.isdecimal()]
