"""What the staff correct or announce reaches people at a terminal."""

import json
import os

import pytest
from click.testing import CliRunner

from assistant.cli.main import batchmate
from assistant.search.added import add_page
from assistant.search.retracted import fingerprint, retract_answer, retracted_at
from assistant.sites.load import load_site

CHOOSE = "choose --gpus 1 --offline --json"


def run(line, status=0):
    result = CliRunner().invoke(batchmate, line.split())
    assert result.exit_code == status, result.output
    return result


@pytest.fixture
def corrections(tmp_path, write_centre_config):
    (folder := tmp_path / "corrections").mkdir()
    folder.chmod(0o755)
    write_centre_config(f'site = "zih"\ncorrections = "{folder}"\n')
    before = os.umask(0o077)
    yield folder
    os.umask(before)


def test_an_outage_moves_drafts_until_it_is_lifted(corrections, tmp_path, monkeypatch):
    usual = json.loads(run(CHOOSE).stdout)["cluster"]
    run(f"notice {usual} 4h --outage The cooling failed.")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "another"))
    for line in (CHOOSE, "draft --gpus 1 --time 1h --account p_x --command true --json"):
        result = run(line)
        assert json.loads(result.stdout)["cluster"] != usual
        assert "The cooling failed." in result.stderr
    run(f"notice {usual} off")
    assert json.loads(run(CHOOSE).stdout)["cluster"] == usual
    (corrections / "zih" / "notices" / f"{usual}.json").write_text("{damaged")
    assert run("notice").output == "There are no notices.\n"


def test_pages_and_retractions_are_read_by_other_accounts(corrections, tmp_path, monkeypatch):
    site = load_site("zih")
    add_page(site, "Quokka", "The quokka file system is read-only now.")
    retract_answer(site, "A wrong answer.")
    assert {path.stat().st_mode & 0o777 for path in corrections.rglob("*")} == {0o755, 0o644}
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "another"))
    assert "read-only now" in run("search --keywords quokka").output
    assert fingerprint("A wrong answer.") in retracted_at(site)


def test_a_notice_that_would_reach_nobody_is_refused():
    assert "reach nobody" in run("notice --site zih alpha 1h Down.", 2).output
