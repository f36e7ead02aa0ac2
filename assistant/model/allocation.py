"""The batch job that this process runs in, if any."""

import os


def job_id() -> str | None:
    return os.environ.get("SLURM_JOB_ID") or os.environ.get("LSB_JOBID")


def job_gpus() -> int:
    """How many the job holds on this node. Both schedulers list them in this variable."""
    listed = os.environ.get("CUDA_VISIBLE_DEVICES", "")
    return len(listed.split(",")) if job_id() and listed not in ("", "-1", "NoDevFiles") else 0
