"""docs/centre.md from end to end: real accounts, Lmod, Slurm and a client without torch."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest

from tests.support.accounts import DEPLOY, shared_accounts
from tests.support.model import TINY, tiny_folder  # noqa: F401
from tests.support.slurm import LAB_SITE, PATIENCE_S, require, shared_lab, wait_until

LMOD = Path("/var/cache/batchmate-tests/modules/lmod.sh")
PROGRAM = """
import httpx, ssl, sys
from pathlib import Path
from assistant.model.addresses import Address
from assistant.model.proofs import Proof
servers = Path(sys.argv[1])
address = Address.model_validate_json(next(servers.glob("*.server.json")).read_text())
trusted = ssl.create_default_context(cadata=address.certificate)
for token in (Proof(servers).token(), sys.argv[2]):
    headers = {"Authorization": "Bearer " + token, "X-User": sys.argv[3]}
    print(httpx.get(address.url + "/user", headers=headers, verify=trusted).json().get("user"))
"""


def test_the_clients_requirements_are_among_the_projects():
    project = tomllib.loads((DEPLOY.parent / "pyproject.toml").read_text())["project"]
    lines = (DEPLOY / "client-requirements.txt").read_text().splitlines()
    assert {line for line in lines if not line.startswith("#")} < set(project["dependencies"])


@pytest.fixture
def shared():
    folder = Path(tempfile.mkdtemp(prefix="batchmate-centre-"))
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder)


@pytest.mark.usefixtures("tiny_folder")
def test_two_users_load_the_module_and_it_works(shared):
    require("runuser", "lua5.3", "/usr/bin/python3")
    if not LMOD.exists():
        pytest.skip("needs Lmod")
    accounts, lab, client = shared_accounts(), shared_lab("local"), shared / "client"
    slurm = Path(shutil.which("sbatch")).parent

    def admin(*argv, **variables):
        own = {"SLURM_CONF": lab.conf, "XDG_CONFIG_DIRS": str(client / "etc")} | variables
        done = subprocess.run(
            argv, env=os.environ | own, cwd=shared, capture_output=True, text=True, timeout=900
        )
        assert done.returncode == 0, done.stderr

    def person(name, command, status=0):
        """With nothing of the tests' environment, and another module's Python in the way."""
        variables = [f"HOME={accounts.home(name)}", f"PATH={slurm}:/usr/bin:/bin", "LANG=C.UTF-8"]
        variables += [f"SLURM_CONF={lab.conf}", "PYTHONHOME=/another/module"]
        script = f". {LMOD}; module use {client}/modulefiles; module load batchmate; cd; {command}"
        argv = ["runuser", "-u", name, "--", "env", "-i", *variables, "bash", "-c", script]
        done = subprocess.run(argv, cwd="/", capture_output=True, text=True, timeout=PATIENCE_S)
        assert done.returncode == status and "Traceback" not in done.stderr, done
        return done.stdout + done.stderr

    batchmate, pip = (sys.executable, "-m", "assistant"), f"{sys.executable} -m pip"
    admin(DEPLOY / "install-client", client, PYTHON="/usr/bin/python3", PIP=pip)
    assert int(subprocess.check_output(["du", "-sB1", client]).split()[0]) < 250e6
    assert not list(client.glob("venv-*/lib/*/site-packages/torch*"))
    shutil.copytree(LAB_SITE, shared / "site")
    (shared / "corrections").mkdir(0o755)
    config = client / "etc" / "batchmate" / "config.toml"
    filled = re.sub(r"(?m)^# (\w+ = )", r"\1", config.read_text()).replace("ACCOUNT", "root")
    config.write_text(filled.replace("/shared/batchmate", str(shared)))
    serve = f"serve --submit --yes --model {TINY} --host 127.0.0.1 --gpus 0 --cpus 1 --mem 4G"
    try:
        admin(*batchmate, *serve.split(), "--publish", shared / "servers", "--everyone")
        admin(*batchmate, "notice", "local", "1h", "Scratch is slow today.")
        wait_until(lambda: any((shared / "servers").glob("*.server.json")))
        people = (accounts.first, accounts.second)
        for name, other in (people, people[::-1]):
            assert f"knows you as {name}." in person(name, "batchmate doctor")
            asked = json.dumps({"text": "What is the longest that a quokka job may run?"})
            reply = person(name, f"batchmate chat --json 2>/dev/null <<<{shlex.quote(asked)}")
            assert json.loads(reply)["tools"] and not json.loads(reply)["error"]
            draft = "batchmate draft --time 1m --command 'id -un >who' -o job.sh"
            assert "Scratch is slow" in person(name, f"{draft} && batchmate submit -y job.sh")
            who = accounts.home(name) / "who"
            assert wait_until(lambda who=who: who.exists() and who.read_text()) == f"{name}\n"
            assert not (accounts.home(name) / ".cache" / "huggingface").exists()
            assert not (accounts.home(name) / ".config" / "batchmate").exists()

            # All that can be seen of the other's token is its digest, and not even that is listed.
            (proof := shared / "servers" / "users" / (name * 2)).symlink_to(proof.name)
            os.lchown(proof, accounts.home(other).stat().st_uid, -1)
            python = f"{next(client.glob('venv-*'))}/bin/python -I -c {shlex.quote(PROGRAM)}"
            said = person(name, f"{python} {shared}/servers {proof.name} {other}")
            assert said.split() == [name, "None"]
            assert "denied" in person(name, f"ls {proof.parent} || rm {proof}", 1)
        assert "quokka" not in "".join(log.read_text() for log in shared.glob("servers/*.out"))
    finally:
        lab.cancel_all()

    said = person(accounts.first, "batchmate search time limit && batchmate check job.sh")
    assert "keywords alone" in said and "7 days" in said
    assert "need no model" in person(accounts.first, "batchmate ask 'Is it down?'", 2)
    assert "mcp" in person(accounts.first, "batchmate mcp </dev/null && batchmate --help")
    assert "is a client" in person(accounts.first, "batchmate fetch", 2)
