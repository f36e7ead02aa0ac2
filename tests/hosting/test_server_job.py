"""The server as a job on a real Slurm."""

import re
import subprocess
import time
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from assistant.checks.run import check_script
from assistant.cli.main import batchmate
from assistant.drafting.draft import draft
from assistant.errors import BatchmateError
from assistant.hosting.server_job import Deployment, Succession, parse_end, server_request
from assistant.jobs.read import read_script
from assistant.jobs.request import JobRequest
from assistant.model import kernels
from assistant.model.addresses import Address, QueuedJob, prepare_folder, read_all
from assistant.model.backend import open_backend
from assistant.model.errors import ModelUnavailable
from assistant.model.server.vllm_process import Vllm
from assistant.model.settings import ModelSettings, ServeSettings, model_settings
from assistant.paths import shipped
from assistant.sites.fit import fit_in
from assistant.sites.load import load_site, shipped_sites
from tests.model.asking import FRANCE, record
from tests.support.model import TINY
from tests.support.slurm import LAB_SITE, wait_until

pytestmark = pytest.mark.usefixtures("tiny_folder")
CUDA_13 = ["sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120"]
CUDA_12_6 = ["sm_50", "sm_60", "sm_70", "sm_75", "sm_80", "sm_86", "sm_90"]


@pytest.fixture(autouse=True)
def _default_build(monkeypatch):
    """Whichever PyTorch the tests have, jobs are drafted for the one that pip installs."""
    monkeypatch.setattr(kernels, "built_for", lambda: CUDA_13)


def submit(options, answer="y\n"):
    fixed = ["serve", "--submit", "--site", str(LAB_SITE), "--model", TINY, "--host", "127.0.0.1"]
    return CliRunner().invoke(batchmate, [*fixed, *options.split()], input=answer)


def queued(lab):
    return lab.run("squeue", "-h", "-o", "%i").stdout.split()


def test_a_client_gets_its_answer_from_the_next_replica(lab, write_config):
    write_config("[serve]\ndrain_s = 0\n")
    result = submit("--replicas 2 --gpus 0 --cpus 1 --mem 4G --time 10m")
    assert result.exit_code == 0, result.output
    folder = model_settings().servers_folder
    wait_until(lambda: len(read_all(folder, Address, None)[0]) == 2)
    backend, pieces, cancelled = open_backend(), [], []

    def cancel_the_serving_job(piece):
        pieces.append(piece)
        if not cancelled:
            cancelled.extend(a.job_id for a, replica in backend._known.items() if replica.requests)
            lab.run("scancel", *cancelled)

    # A digit is a token, so the job has seconds of work left however well the engine guesses.
    schema = record(number={"type": "string", "pattern": "^[0-9]{1500}$"})
    answer = backend.complete(
        FRANCE, schema=schema, max_tokens=1600, on_text=cancel_the_serving_job
    )
    assert answer.text == "".join(pieces) and len(answer.text) > 1500
    (survivor,) = read_all(folder, Address, None)[0].values()
    assert len(cancelled) == 1 and survivor.job_id != cancelled[0]
    metrics = backend._known[survivor].endpoint.connection._get(survivor.url[:-2] + "metrics")
    assert 'batchmate_requests_total{outcome="stop"} 1.0' in metrics.text


def test_a_client_is_told_that_the_job_is_still_queued(lab, tmp_path):
    blocker = lab.sbatch("#!/bin/sh\nsleep 600\n", tmp_path, "--gres=gpu:2")
    lab.wait(blocker, "RUNNING")
    assert submit("--yes").exit_code == 0
    (job,) = set(queued(lab)) - {blocker}
    with pytest.raises(ModelUnavailable, match=f"job {job} is still queued.*need no model"):
        open_backend().complete(FRANCE)


def test_the_approval_counts_every_successor_and_no_means_no(lab, write_config):
    result = submit("--replicas 2 --gpus 1 --time 4h --until 24h", answer="n\n")
    assert "up to 14 jobs" in result.output and "56 GPU hours" in result.output
    assert "2 jobs that run side by side" in result.output
    assert result.exit_code == 1 and not queued(lab)
    write_config("[policy]\nmax_gpu_hours_per_job = 20\n")
    result = submit("--gpus 1 --time 4h --until 24h")
    assert "could use 28 GPU hours" in result.output and not queued(lab)


def test_one_successor_is_queued_shortly_before_the_limit(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script, folder, said = tmp_path / "serve.sh", tmp_path / "servers", []
    script.write_text("#!/bin/sh\n#SBATCH --time=4:00:00\n#SBATCH --hold\ntrue\n")
    prepare_folder(folder)

    def succession(job_id, hours_left):
        until = datetime.now(UTC) + timedelta(hours=hours_left)
        return Succession(script, folder, until, ServeSettings(), job_id)

    last, middle = succession("1", 3.9), succession("2", 10)
    last.tick(time.time() + 215 * 60, said.append)
    middle.tick(time.time() + 205 * 60, said.append)
    assert not queued(lab)
    for minutes in (211, 212):
        middle.tick(time.time() + minutes * 60, said.append)
    (job,) = queued(lab)
    assert said == [f"Queued job {job} as the successor"]
    assert [note.job_id for note in read_all(folder, QueuedJob, None)[0].values()] == [job]
    assert succession("2", 10).handed_over and not last.handed_over


@pytest.mark.parametrize("site", shipped_sites(), ids=lambda site: site.name)
def test_every_shipped_site_gets_a_server_job(site, tmp_path):
    stated = JobRequest(account="p_test")
    plan = Deployment(
        ModelSettings(name=TINY), ServeSettings(), stated, tmp_path, until=parse_end("2d")
    )
    result = draft(site, server_request(plan, site, []))
    script, cluster = read_script(result.script), site.cluster(result.cluster)
    assert script.spec.wants_gpus and "--successor" in script.text
    assert "--device cuda" in script.text
    partition = next((p for p in cluster.partitions if p.name == result.partition), None)
    models = {kind.gpu.model for kind in fit_in(cluster, partition, script.spec).kinds}
    assert models and not models & {"V100", "P100", "Titan", "Titan Xp", "GTX Titan X"}


@pytest.mark.parametrize(
    ("model", "in_13", "in_12_6"),
    [
        ("Tesla V100-SXM2-32GB", False, True),
        ("GTX 1080 Ti", False, True),
        ("k80", False, False),
        ("Titan RTX", True, True),
        ("L40S", True, True),
        ("B200", True, False),
        ("not yet invented", True, True),
    ],
)
def test_kernels_are_known_by_a_gpus_name(model, in_13, in_12_6):
    works = [not kernels.lacks_kernels(model, build) for build in (CUDA_13, CUDA_12_6)]
    assert works == [in_13, in_12_6]


@pytest.mark.parametrize(
    ("build", "gpu_type", "words"), [([], None, "--gpus 0"), (CUDA_13, "v100", "no kernels")]
)
def test_no_job_is_drafted_for_a_gpu_that_it_cannot_use(
    build, gpu_type, words, tmp_path, monkeypatch
):
    monkeypatch.setattr(kernels, "built_for", lambda: build)
    stated = JobRequest(gpu_type=gpu_type)
    plan = Deployment(ModelSettings(name=TINY), ServeSettings(), stated, tmp_path)
    with pytest.raises(BatchmateError, match=words):
        server_request(plan, load_site("icer"), [])


def test_a_vllm_job_asks_nothing_of_our_pytorch_and_hands_over(tmp_path, monkeypatch):
    monkeypatch.setattr(kernels, "built_for", list)
    model, site = ModelSettings(name=TINY), load_site("icer")
    more = {"until": parse_end("2d"), "vllm": Vllm("/own/bin/vllm", ("--seed", "7"))}
    request = server_request(
        Deployment(model, ServeSettings(), JobRequest(), tmp_path, **more), site, []
    )
    assert "V100" in request.avoid
    assert re.search(
        r"(?s)--vllm /own/bin/vllm.*--successor.* -- --seed 7", draft(site, request).script
    )


@pytest.mark.parametrize(
    ("options", "variables"),
    [(["--device", "cuda"], {}), ([], {"SLURM_JOB_ID": "1", "CUDA_VISIBLE_DEVICES": "0"})],
)
def test_a_server_that_is_meant_for_a_gpu_never_takes_the_cpu(options, variables, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    command = ["serve", "--model", TINY, "--port", "0", *options]
    result = CliRunner().invoke(batchmate, command, env=variables | {"BATCHMATE_API_KEY": "k"})
    assert result.exit_code == 2 and "is to run on a GPU" in result.output


def test_the_lsf_job_says_so_when_it_has_none_of_the_environment():
    script = shipped("slurm") / "serve.bsub"
    done = subprocess.run(["/bin/bash", script], env={"PATH": "/none"}, capture_output=True)
    assert done.returncode == 127 and b"set program to its full path" in done.stderr


@pytest.mark.parametrize("name", ["serve.sbatch", "serve.bsub", "serve-vllm.sbatch"])
def test_the_shipped_jobs_pass_the_checker(name):
    findings = check_script((shipped("slurm") / name).read_text())
    assert [
        finding.message for finding in findings if finding.severity in ("error", "warning")
    ] == []
