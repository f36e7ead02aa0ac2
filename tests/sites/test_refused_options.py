"""Options that a site refuses: checked, and never written."""

import random

import pytest
from click.testing import CliRunner

from assistant.checks.run import check_script, repair_script
from assistant.cli.main import batchmate
from assistant.jobs.read import read_script
from assistant.jobs.spec import footprint_of
from assistant.sites.load import load_site
from assistant.sites.site_file import validate_site

RULES = """
      - {option: --mem, instead: --mem-per-cpu}
      - {option: --gres=gpu, instead: --gpus-per-node}
      - {option: --exclusive, note: Nodes are shared.}"""
SITE = """\
name: example
clusters:
  - name: orion
    scheduler: {scheduler}
    nodes: [{{name: a, count: 9, cores: 64, memory: 500 GB, gpu: {{model: A100, count: 4}}}}]
    partitions: [{{name: batch, default: true}}]
    refuses: {rules}
"""


@pytest.fixture
def folder(tmp_path):
    def write(rules=RULES, scheduler="slurm"):
        (tmp_path / "site.yaml").write_text(SITE.format(rules=rules, scheduler=scheduler))
        return tmp_path

    return write


def script(options):
    return "#!/bin/bash\n" + "".join(f"#SBATCH {each}\n" for each in options.split()) + "srun a\n"


def run(*words, code=0):
    result = CliRunner().invoke(batchmate, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


@pytest.mark.parametrize(
    ("rules", "before", "after"),
    [
        (RULES, "-c4 --mem=16G", "-c4 --mem-per-cpu=4G"),
        (RULES, "-N2 -n8 --mem=16G", "-N2 -n8 --mem-per-cpu=4G"),
        (RULES, "--gres=gpu:a100:2", "--gpus-per-node=a100:2"),
        (RULES, "--gres=gpu", "--gpus-per-node=1"),
        (RULES, "--gres=tmp:9G,gpu:2", "--gpus-per-node=2 --gres=tmp:9G"),
        (RULES, "-n8 --mem=16G", None),
        (RULES, "--mem=0", None),
        (RULES, "--mem=4G --mem=8G --exclusive", None),
        (RULES, "--gres=gpu:a:1,gpu:b:1", None),
        ("[{option: -G, instead: --gres}]", "-N2 --gpus=4", "-N2 --gres=gpu:2"),
        ("[{option: -G, instead: --gres}]", "-N2 --gpus=3", None),
        ("[{option: -p=old, instead: -p=batch}]", "-pold", "--partition=batch"),
        ("[{option: --mem=0, instead: --exclusive}]", "--mem=0", "--exclusive"),
    ],
)
def test_check_gives_the_fix_where_it_is_certain(folder, rules, before, after):
    site = load_site(folder(rules))
    found = [f for f in check_script(script(before), site) if f.code == "refused-option"]
    assert found and all(finding.severity == "error" for finding in found)
    if after:
        fixed = repair_script(script(before), site).text
        assert (
            fixed.replace("#SBATCH ", "").split() == script(after).replace("#SBATCH ", "").split()
        )
    else:
        assert not any(finding.fix for finding in found)


def test_other_values_are_taken_and_a_report_only_warns(folder):
    site = load_site(folder(RULES.replace("note:", "verified: false, note:")))
    found = check_script(script("--gres=gpumem:9G --exclusive"), site)
    assert [f.severity for f in found if f.code == "refused-option"] == ["warning"]


def test_a_fix_asks_for_the_same(folder):
    chance = random.Random(1)
    families = (["mem", "mem-per-cpu", "mem-per-gpu"], ["gres", "gpus", "gpus-per-node"])
    for _ in range(40):
        (memory, new_memory), (gpus, new_gpus) = (chance.sample(each, 2) for each in families)
        pairs = ((memory, new_memory), (gpus, new_gpus))
        site = load_site(folder(str([{"option": f"--{a}", "instead": f"--{b}"} for a, b in pairs])))
        nodes, tasks, cpus = (chance.choice((1, 2)) for _ in range(3))
        text = script(
            f"-N{nodes} --ntasks-per-node={tasks} -c{cpus} --{memory}={chance.randint(1, 9)}G "
            f"--{gpus}={'gpu:' * (gpus == 'gres')}{chance.choice((2, 4))}"
        )
        repair = repair_script(text, site)
        assert all(finding.code != "refused-option" for finding in repair.remaining)
        assert footprint_of(read_script(repair.text).spec) == footprint_of(read_script(text).spec)


@pytest.mark.parametrize("how", [["--command", "hostname"], ["--interactive"]])
def test_a_draft_replaces_or_refuses(folder, how):
    words = ("draft", "--site", folder(), "--gpus", 2, "--cpus", 4, "--mem", "16G")
    result = run(*words, *how)
    assert "--mem-per-cpu=4G" in result.stdout and "--gpus-per-node=2" in result.stdout
    assert "orion refuses `--mem`" in result.output
    assert "Nodes are shared" in run(*words, "--exclusive", *how, code=1).output


def test_a_draft_leaves_out_a_refused_default(folder):
    words = ("draft", "--site", folder("[{option: --mem}, {option: --job-name}]"))
    output = run(*words, "--command", "hostname").output
    assert "--mem" not in output and "--job-name" not in output
    assert (
        "refuses `--mem=8G`" in run(*words, "--mem", "8G", "--command", "hostname", code=1).output
    )


def test_a_change_to_a_script_is_written_in_the_sites_options(folder, tmp_path):
    (file := tmp_path / "job.sh").write_text(script("-c4 --gres=gpu:1"))
    output = run("draft", "--site", folder(), "--from", file, "--mem", "8G").stdout
    assert "--mem-per-cpu=2G" in output and "--gres=gpu:1" in output
    run("draft", "--site", folder(), "--from", file, "--exclusive", code=1)


@pytest.mark.parametrize(
    "text", [script("-c4 --mem=8G"), "#!/bin/bash\n#PBS -l select=1:ncpus=4:mem=8gb\nhostname\n"]
)
def test_a_conversion_replaces(folder, tmp_path, text):
    (file := tmp_path / "job.sh").write_text(text)
    assert "--mem-per-cpu=2G" in run("convert", "--site", folder(), file).stdout


def test_a_conversion_marks_what_it_cannot_replace(folder, tmp_path):
    (file := tmp_path / "job.sh").write_text(script("--exclusive"))
    output = run("convert", "--site", folder("[{option: -x}]", "lsf"), file, code=1).stdout
    assert "#BSUB -x" not in output and "`-x` is refused" in output


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("[{option: mem}]", "like --mem"),
        ("[{option: --memory}]", "Slurm has no option --memory"),
        ("[{option: --mem, instead: '--x=1; ls'}]", "Write one option"),
        ("[{option: -G, instead: --gres}, {option: --gres, instead: --gpus}]", "refused too"),
    ],
)
def test_a_faulty_rule_is_named(folder, rules, message):
    (problem,) = validate_site(folder(rules))
    assert problem.line == 7 and message in problem.message
