"""A loop of calls costs the scheduler no more than one call does."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.slurm import LAB_SITE


def test_fifty_calls_ask_the_scheduler_once(slurm_bench, connect, shim, clock):
    bench, record = slurm_bench, slurm_bench.folder / "asked"
    job_id = bench.submit_plainly(bench.script(hold=True))
    site = (LAB_SITE / "site.yaml").read_text().replace("poll_interval: 1 s", "poll_interval: 1 h")
    (bench.folder / "site.yaml").write_text(site)
    for program in ("squeue", "sacct", "sinfo", "scontrol", "sacctmgr", "sbatch", "sprio"):
        shim(program, f'echo {program} "$@" >>{record}; real "$@"')
    agent = connect(str(bench.folder))

    def asked():
        return Counter(record.read_text().splitlines())

    with ThreadPoolExecutor(10) as pool:
        answers = list(pool.map(lambda _: agent("jobs"), range(50)))
    assert len({answer["age"]["as_of"] for answer in answers}) == 1
    assert sorted(line.split()[0] for line in asked().elements()) == ["sacct", "squeue"]

    def ask_everything():
        for tool in ("jobs", "why", "logs"):
            agent(tool, job_id=job_id)
        agent("choose", gpus=1)
        agent("check", script=bench.script(), folder=str(bench.folder))

    ask_everything()
    first = asked()
    ask_everything()
    assert asked() == first

    clock.advance(minutes=59)
    age = agent("jobs")["age"]
    assert age["age_s"] >= 59 * 60 and 0 < age["refresh_in_s"] <= 60
    clock.advance(minutes=1)
    shim("squeue", "echo 'slurm_load_jobs error: Unable to contact slurm controller' >&2; exit 1")
    assert "Unable to contact" in agent("jobs")["age"]["stale"]
