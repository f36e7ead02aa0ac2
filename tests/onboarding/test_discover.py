import json

import pytest

from assistant.drafting.draft import draft
from assistant.jobs.request import JobRequest
from assistant.onboarding.discover_hardware import Node, node_kinds
from assistant.onboarding.discover_slurm import slurm_cluster
from assistant.sites.load import load_site
from tests.support.slurm import shared_lab, start_lab, stop_lab

# The most CPUs, megabytes and GPUs that one node has.
SHAPES = {
    "local": (8, 16_000, 2),
    "alpha": (48, 990_000, 8),
    "capella": (64, 773_000, 4),
    "barnard": (104, 500_000, 0),
    "scf": (128, 1_536_000, 8),
}


@pytest.mark.slurm
@pytest.mark.parametrize("shape", SHAPES)
def test_a_discovered_site_drafts_what_sbatch_takes(run, tmp_path, monkeypatch, shape):
    lab = shared_lab(shape)
    monkeypatch.setenv("SLURM_CONF", lab.conf)
    run("site", "init", tmp_path, "--from-slurm")
    run("site", "check", tmp_path)
    site, (cpus, memory_mb, gpus) = load_site(tmp_path), SHAPES[shape]
    most = {"cpus_per_task": cpus, "mem_per_node_mb": memory_mb, "gpus_per_node": gpus}
    most["time_min"] = (28 if shape == "scf" else 7) * 1440
    for field, value in most.items():
        fits, too_much = (
            draft(site, JobRequest(command="true", nodes=1, **{field: amount or None}))
            for amount in (value, value + 1)
        )
        lab.run("sbatch", "--test-only", stdin=fits.script, cwd=tmp_path)
        assert too_much.kind == "refusal", field


@pytest.fixture
def own_lab(monkeypatch):
    lab = start_lab("scf", accounting=True)
    monkeypatch.setenv("SLURM_CONF", lab.conf)
    yield lab
    stop_lab(lab)


def test_drift_is_named_and_an_update_keeps_edits(run, tree, tmp_path, own_lab):
    folder, file = tmp_path / "site", tmp_path / "site" / "site.yaml"
    docs = tree({"a.md": "# Long jobs\n\n```\nsbatch -p low -t 2-0 job.sh\n```\n"})
    run("site", "init", folder, "--from-slurm", "--docs", docs)
    edited = file.read_text().replace("time: 7 days", "Time: 72:00:00  # our rule")
    file.write_text(edited.replace("name: roo", "name: public").replace("- roo\n", "- public\n", 2))
    file.write_text(
        file.read_text().replace("hosts:\n          - public", "hosts:\n          - roo")
    )
    assert "note: Partition high" in run("site", "check", folder).stdout

    own_lab.run("scontrol", "update", "PartitionName=low", "MaxTime=1-0")
    own_lab.run("scontrol", "update", "PartitionName=high", "MaxTime=5-0")
    own_lab.run("scontrol", "delete", "PartitionName=yss")
    own_lab.run("sacctmgr", "-i", "modify", "qos", "normal", "set", "MaxTRESPU=gres/gpu=2")
    findings = json.loads(run("site", "check", "--json", folder, code=1).stdout)
    messages = {finding["message"]: finding for finding in findings}
    low = (
        "Partition low: the time limit is 28 days in the catalogue, and 24 hours in the scheduler."
    )
    assert "28 days" in file.read_text().splitlines()[messages[low]["line"] - 1]
    assert "Partition yss is in the catalogue but not in the scheduler." in messages
    compared = json.loads(run("report", "--json", "--site", folder).stdout)["scheduler"]
    warned = [each["message"] for each in findings if each["severity"] == "warning"]
    assert [each["message"] for each in compared["contradictions"]] == warned
    assert (len(compared["compared"]), compared["not_compared"]) == (1, [])
    assert any(each.startswith("QoS normal: the GPU limit per user") for each in messages)
    assert (findings[-1]["kind"], findings[-1]["line"]) == ("example", 4)

    assert "you have 3 days, the scheduler 5 days" in run("site", "update", folder).stdout
    cluster = load_site(folder).clusters[0]
    assert "Time: 72:00:00  # our rule" in file.read_text()
    assert cluster.partition("low").max_time_min == 1440
    assert cluster.partition("gpu").nodes == ("public",)
    assert not cluster.partition("yss")
    assert cluster.qos_named("normal").limits[0].gpus == 2


def test_a_machine_without_a_scheduler_says_so(run, tmp_path, monkeypatch):
    monkeypatch.setenv("SLURM_CONF", str(tmp_path / "none.conf"))
    assert "login node" in run("site", "init", tmp_path / "s", "--from-slurm", code=2).stderr
    assert not (tmp_path / "s").exists()


def test_reserved_cores_restrictions_and_preemption():
    node = "NodeName=n1 CPUEfctv=60 CPUTot=64 RealMemory=9000 MemSpecLimit=1000 Partitions=all,lab"
    partitions = (
        "PartitionName=all AllowGroups=users Default=YES PriorityTier=1 PreemptMode=REQUEUE\n"
        "PartitionName=lab AllowGroups=chem PriorityTier=2 PreemptMode=REQUEUE MaxMemPerNode=4000\n"
        "PartitionName=empty Nodes=(null)"
    )
    config = {"ClusterName": "oak", "PreemptType": "preempt/partition_prio"}
    cluster = slurm_cluster(config, f"{node} Reason=was CPUTot=1", partitions)
    assert (cluster.nodes[0].cpus, cluster.nodes[0].usable_memory_mb) == (60, 8000)
    assert [(each.members_only, each.preemptible) for each in cluster.partitions] == [
        (False, True),
        (True, False),
    ]
    assert cluster.partition("lab").limits[0].memory_mb == 4000


@pytest.mark.parametrize(
    ("kind", "features", "model", "memory_gb", "is_slice"),
    [
        ("a100", (), "A100", None, False),
        ("a100", ("a100-80g", "mem512g"), "A100", 80, False),
        ("NVIDIAA100_SXM4_80GB", (), "A100", 80, False),
        ("nvidia_a100_1g.10gb", (), "A100", 10, True),
        ("h200_3g.71gb", (), "H200", 71, True),
        ("l40s", (), "L40S", 48, False),
        ("rtx_a6000", (), "A6000", 48, False),
        (None, ("avx512", "v100"), "V100", None, False),
        (None, ("v4",), "GPU", None, False),
    ],
)
def test_gpus_are_recognised_by_their_names(kind, features, model, memory_gb, is_slice):
    (found,), _ = node_kinds([Node("n1", 8, 1000, ("p",), gpus=((kind, 2),), features=features)])
    assert (found.gpu.model, found.gpu.type, found.gpu.slice) == (model, kind, is_slice)
    assert found.gpu.memory_mb == (memory_gb and memory_gb * 1024)


LSF = {
    "lsid": "IBM Spectrum LSF Standard 10.1.0.14\n\nMy cluster name is Oak\nMy master name is m\n",
    "bqueues -l": """
QUEUE: normal
  -- For all.  This is the default queue.

PARAMETERS/STATISTICS
PRIO NICE STATUS          MAX JL/U JL/P JL/H NJOBS  PEND   RUN SSUSP USUSP  RSV
 30   20  Open:Active       -  100    -    -     0     0     0     0     0    0

DEFAULT LIMITS:
 RUNLIMIT
 15.0 min

MAXIMUM LIMITS:
 RUNLIMIT
 4320.0 min

USERS: all
HOSTS:  all ~cards/
-------------------------------------------------------------------------------

QUEUE: gpu
  -- No description provided.

 RUNLIMIT
 1440.0 min of m

 TASKLIMIT
 1 4 32

SCHEDULING POLICIES:  FAIRSHARE  NO_INTERACTIVE
USERS: all
HOSTS:  cards/+2
""",
    "bhosts -X -w": "HOST_NAME STATUS JL/U MAX\nm closed - 0\nc1 ok - 24\nc2 ok - -\ng1 ok - 32\n",
    "lshosts -w": (
        "HOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES\n"
        "m X86_64 E5 1.0 4 15.4G - Yes (mg)\nc1 X86_64 E5 1.0 24 251.5G 4G Yes ()\n"
        "c2 X86_64 E5 1.0 24 251.5G 4G Yes ()\ng1 X86_64 E5 1.0 32 1T 4G Yes ()\n"
    ),
    "lshosts -gpu -w": (
        "HOST_NAME gpu_id gpu_model gpu_driver gpu_factor numa_id\n"
        "g1 0 NVIDIAH100PCIe 535.1 9.0 0\n       1 NVIDIAH100PCIe 535.1 9.0 1\n"
    ),
    "bmgroup -r -w": "GROUP_NAME HOSTS\ncards g1\n",
    "bparams -a": "\tMAX_JOB_ARRAY_SIZE = 1000\n\tRESOURCE_RESERVE_PER_TASK = Y\n",
}


def test_lsf_is_read_from_its_commands(run, tmp_path, monkeypatch):
    for command, output in (LSF | {"bsub": "", "bjobs": ""}).items():
        (tmp_path / f"{command}.out").write_text(output)
        program = tmp_path / command.split()[0]
        program.write_text('#!/bin/sh\nexec cat "$0${1:+ }$*.out"\n')
        program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("LSF_ENVDIR", str(tmp_path))
    run("site", "init", tmp_path / "site", "--from-lsf")
    site = load_site(tmp_path / "site")
    normal, gpu = (cluster := site.cluster("oak")).partitions
    assert (normal.default, normal.max_time_min, cluster.defaults.time_min) == (True, 4320, 15)
    assert [(kind.count, kind.cpus) for kind in cluster.nodes_in(normal)] == [(2, 24)]
    assert (gpu.max_time_min, gpu.limits[0].cpus, gpu.use) == (1440, 32, "batch")
    assert [(each.model, each.count) for each in cluster.gpus] == [("H100", 2)]
    assert cluster.style.memory_per_core
    assert "#BSUB -q gpu" in draft(site, JobRequest(command="true", gpus_per_node=2)).script
    (tmp_path / "bqueues -l.out").write_text(LSF["bqueues -l"].replace("1440.0", "60.0"))
    assert "Queue gpu: the time limit" in run("site", "check", site.folder, code=1).stdout
