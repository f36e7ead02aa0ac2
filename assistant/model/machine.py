"""What this process may use of the machine: its cgroup's or job's share, not the whole node."""

import ctypes
import math
import os
import platform
from collections.abc import Iterator
from pathlib import Path

import psutil

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def usable_cores() -> int:
    limits = [psutil.cpu_count(logical=False) or os.cpu_count() or 1]
    if hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    for name in ("OMP_NUM_THREADS", "SLURM_CPUS_PER_TASK", "LSB_DJOB_NUMPROC"):
        if os.environ.get(name, "").isdecimal():
            limits.append(int(os.environ[name]))
    for folder in _cgroups():
        quota = _numbers(folder, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if len(quota) == 2:
            limits.append(math.ceil(quota[0] / quota[1]))
    return max(1, min(limits))


def usable_bytes() -> int:
    limits = [int(psutil.virtual_memory().available)]
    for folder in _cgroups():
        limits += _numbers(folder, "memory.max", "memory.limit_in_bytes")
    return min(limits)


def tune_process() -> None:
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
