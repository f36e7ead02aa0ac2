"""`batchmate check`, as a person or a pre-commit hook runs it."""

import contextlib
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from assistant.checks import shellcheck
from assistant.checks.finding import SEVERITIES
from assistant.jobs.read import read_script
from tests.checks.scripts import script
from tests.support.slurm import LAB_SITE, require, slurm_version

GOOD = script("S --mem=1G\n./solve  # größer")
BAD = script("S --mem=1.5G\n./solve")


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(content, name="job.sh"):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Path(name)

    return save


def codes(result):
    return [finding["code"] for row in json.loads(result.stdout) for finding in row["findings"]]


def test_a_finding_shows_its_line_and_a_caret(run, saved):
    result = run("check", "--offline", saved(BAD))
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "job.sh:2:15: error: `--mem` cannot take `1.5G`. Write `1536M`. [bad-size]",
        "    2 | #SBATCH --mem=1.5G",
        "      |               ^~~~",
    ]


def test_a_warning_fails_only_when_strict(run, saved):
    path = saved(script("./solve &"))
    assert run("check", "--offline", path).exit_code == 0
    assert run("check", "--offline", "--strict", path).exit_code == 1


@pytest.mark.parametrize(
    ("data", "code", "exit_code"),
    [
        (GOOD.replace("\n", "\r\n").encode(), "dos-line-ends", 1),
        (GOOD.replace("\n", "\r").encode(), "dos-line-ends", 1),
        (GOOD.encode("utf-8-sig"), "encoding", 1),
        (GOOD.encode("utf-16"), "encoding", 1),
        (GOOD.encode("utf-16-be"), "encoding", 1),
    ],
)
def test_a_file_saved_otherwise_is_read_reported_and_repaired(run, saved, data, code, exit_code):
    path = saved(data)
    path.chmod(0o751)
    result = run("check", "--offline", "--json", path)
    assert (codes(result), result.exit_code) == ([code], exit_code)
    assert run("check", "--offline", "--fix", path).exit_code == 0
    assert path.read_bytes() == GOOD.encode()
    repaired = path.stat()
    assert repaired.st_mode & 0o777 == 0o751
    run("check", "--offline", "--fix", path)
    assert path.stat().st_mtime_ns == repaired.st_mtime_ns


MIXED = "#SBATCH -J Öl_à\n./solve Öl  # “a”\n".encode() + b"#SBATCH -J m\xfcller\ncd /m\xfcller\n"


def test_a_repair_keeps_other_bytes_and_all_about_the_file(run, saved):
    head = b"#!/bin/bash\n#SBATCH --comment=m\xfcller\n#SBATCH %s\n"
    path = saved(head % b"\x96mem=1.5G" + MIXED)
    path.chmod(0o640)
    os.link(path, "other.sh")
    with contextlib.suppress(OSError):  # as far as this account and file system go
        os.chown(path, 1234, 1234)
    with contextlib.suppress(OSError):
        os.setxattr(path, "user.origin", b"lab")

    def about():
        status = path.stat()
        return status.st_mode, status.st_uid, status.st_gid, status.st_nlink, os.listxattr(path)

    before = about()
    assert (
        b" #SBATCH --comment=m\xfcller\n" in run("check", "--offline", "--diff", path).stdout_bytes
    )
    result = run("check", "--offline", "--fix", "--json", path)
    assert "encoding" in codes(result) and "pasted-character" not in codes(result)
    assert Path("other.sh").read_bytes() == head % b"--mem=1536M" + MIXED
    assert about() == before and not list(Path().glob("*.orig"))


def test_a_file_that_cannot_be_written_stays_whole_and_gets_a_diff(saved):
    path = saved(BAD)
    command = [sys.executable, "-Bm", "assistant", "check", "--offline", "--fix", path]
    done = subprocess.run(
        ["prlimit", f"--fsize={len(BAD)}", *command], capture_output=True, text=True
    )
    assert (done.returncode, path.read_text(), list(Path().glob("*.orig"))) == (2, BAD, [])
    assert "+#SBATCH --mem=1536M" in done.stdout and "was not repaired" in done.stderr


def test_line_ends_that_are_ignored_are_not_converted(run, saved):
    path = saved(data := BAD.replace("\n", "\r\n").encode())
    result = run("check", "--offline", "--fix", "--ignore", "dos-line-ends", path)
    assert path.read_bytes() == data and "+#SBATCH --mem=1536M" in result.stdout


def test_bad_files_are_named_and_the_others_still_checked(run, saved):
    files = [
        saved(b"\x7fELF\0\1\2\0\0", "binary"),
        saved("", "empty"),
        saved("#" * 10**6 + "#", "big"),
    ]
    result = run("check", "--offline", "--json", *files, "absent", ".", saved(BAD))
    errors = [row["error"] for row in json.loads(result.stdout)]
    causes = ["not a text file", "is empty", "over the limit", "No such file", "Is a directory"]
    assert all(cause in error for cause, error in zip(causes, errors, strict=False))
    assert (codes(result), result.exit_code) == (["bad-size"], 2)


def test_a_diff_changes_nothing(run, saved):
    path = saved(BAD)
    result = run("check", "--offline", "--diff", path)
    assert "-#SBATCH --mem=1.5G\n+#SBATCH --mem=1536M\n" in result.stdout
    assert path.read_text() == BAD


def test_standard_input_is_fixed_to_standard_output(run):
    assert run("check", "--offline", "--fix", stdin=BAD).stdout == BAD.replace("1.5G", "1536M")


def test_codes_are_ignored_by_flag_or_config(run, saved, write_config):
    path = saved(BAD)
    assert run("check", "--offline", "--ignore", "Bad-Size,SC2086", path).exit_code == 0
    write_config('[check]\nignore = ["bad-size"]')
    assert run("check", "--offline", "--fix", path).exit_code == 0
    assert path.read_text() == BAD
    write_config('[check]\nignore = ["bad-sise"]')
    assert "Did you mean bad-size?" in run("check", "--offline", path).stderr


def test_explain(run):
    assert "--mem=1536M" in run("check", "--explain", "bad-size").stdout
    assert run("check", "--explain", "nothing").exit_code == 2


def test_an_unknown_cluster_lists_the_known_ones(run, saved):
    result = run("check", "--site", "zih", "--cluster", "taurus", saved(GOOD))
    assert result.exit_code == 2
    assert "capella" in result.stderr


def test_a_script_cannot_write_to_the_terminal(run, saved):
    result = run("check", "--offline", saved(script("S --mem=\x1b]0;title\x07\x1b[2J")), "--diff")
    assert "bad-size" in result.stderr
    assert "\x1b" not in result.stderr


def test_shellcheck_adds_its_findings(run, saved):
    require("shellcheck")
    path = saved(script('if [ -z "NAME" ]; then ./solve; fi'))
    assert codes(run("check", "--offline", "--json", path)) == ["SC2157"]
    assert codes(run("check", "--offline", "--json", "--no-shellcheck", path)) == []


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        ('if [[ "$1"=="fast" ]]; then ./solve; fi', "warning"),
        ('for one in "$1"; do ./solve "$one"; done', "note"),
        ("./solve \\\n# --fast \\\n\n./tidy", "note"),
    ],
)
def test_shellcheck_warns_only_of_what_cannot_work(body, severity):
    require("shellcheck")
    found = shellcheck.shellcheck_findings(read_script(script(body)))
    assert min((finding.severity for finding in found), key=SEVERITIES.index) == severity


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [("MAX_MEMORY_MB", 50, "50 MB"), ("TIMEOUT_S", 0, "0 seconds"), ("MAX_CHARS", 9, "9 char")],
)
def test_shellcheck_is_bounded_and_says_so(run, saved, monkeypatch, limit, value, words):
    require("shellcheck")
    monkeypatch.setattr(shellcheck, limit, value)
    result = run("check", "--offline", saved(GOOD))
    assert "ShellCheck was skipped" in result.stdout and words in result.stdout


def test_the_live_version_decides(run, saved, lab):
    path = saved(script("S --gres=gpu=1\ntrue"))
    refused = "bad-gpu-request" in codes(run("check", "--json", path))
    assert refused == (slurm_version() < (23, 11))
    assert codes(run("check", "--json", "--offline", path)) == []


def test_names_in_latin_1_are_looked_for_in_their_own_bytes(run, saved, lab):
    os.mkdir(b"m\xfcller")
    path = saved(b"#!/bin/bash\n#SBATCH -J m\xfcller -D m\xfcller\n./gr\xf6\n")
    assert set(codes(run("check", "--json", path))) - {"start-estimate"} == {
        "encoding",
        "missing-file",
    }


def test_live_checks_ask_the_cluster_unless_offline(run, saved, lab):
    path = saved(script("S -t 60 -o absent/%j.out\n./absent"))
    found = codes(run("check", "--json", "--site", LAB_SITE, path))
    assert "missing-file" in found and ("log-folder" in found) == (slurm_version() < (23, 2))
    assert codes(run("check", "--json", "--offline", "--site", LAB_SITE, path)) == []
    assert codes(run("check", "--json", saved(script("S -p absent\ntrue")))) == [
        "scheduler-refuses"
    ]


def test_a_job_that_names_only_some_of_its_nodes_is_not_refused(run, saved, shaped_lab):
    shaped_lab("capella")
    assert run("check", saved(script("S -N 4 -w c1,c2\ntrue"))).exit_code == 0


def test_the_pre_commit_hook_fails_on_an_error_and_loads_no_model(saved):
    (hook,) = YAML().load(Path(__file__).parents[2] / ".pre-commit-hooks.yaml")
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "assistant",
        *shlex.split(hook["entry"])[1:],
    ]
    done = subprocess.run([*command, saved(BAD)], capture_output=True, text=True)
    assert (done.returncode, "[bad-size]" in done.stdout) == (1, True)
    assert not {"torch", "langchain"} & set(done.stderr.split())


def test_a_second_check_imports_no_yaml_parser_and_no_templates(saved):
    # `check` imports the preflight too wherever there is a scheduler.
    program = (
        "import atexit, sys, assistant.submission.preflight, assistant.cli.main as cli; "
        "atexit.register(lambda: print(*sys.modules)); cli.main()"
    )
    command = [sys.executable, "-c", program, "check", "--offline", "--site=zih", saved(BAD)]
    for _ in range(2):
        done = subprocess.run(command, capture_output=True, text=True)
    assert "[bad-size]" in done.stdout and "pydantic" in done.stdout.split()
    assert not {"ruamel.yaml", "jinja2"} & set(done.stdout.split())
