"""A centre's config file, beneath each person's own."""

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from assistant.cli.main import batchmate
from assistant.cluster.policy import current_policy
from assistant.config import _overlaid, configured_site, remember_site
from assistant.errors import BatchmateError
from assistant.model.settings import model_settings
from assistant.schedulers.routes import configured_routes

CENTRE = """
site = "zih"
[model]
url = "https://centre.example.org/v1"
name = "ours"
api_key = "the-centres"
timeout_s = 7
[routes.zih.alpha]
ssh = "alpha"
[policy]
read_only = true
read_logs = false
max_gpu_hours_per_job = 100
approval_minutes = 30
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_applies_where_the_person_says_nothing(write_centre_config, write_config, encoding):
    centre = write_centre_config(CENTRE.replace("\n", "\r\n").encode(encoding))
    assert (configured_site(), model_settings().name) == ("zih", "ours")
    write_config('[Model]\nTimeout_S = 9\n[routes.zih.romeo]\nssh = "romeo"\n')
    remember_site("scf")
    assert (configured_site(), model_settings().timeout_s) == ("scf", 9)
    assert model_settings().token == "the-centres"
    assert configured_routes("zih").keys() == {"alpha", "romeo"}
    assert "scf" not in centre.read_text(encoding)


def test_a_person_can_only_tighten_the_policy(write_centre_config, write_config, monkeypatch):
    write_centre_config(CENTRE)
    centres = current_policy()
    looser = CENTRE.replace("= true", "= X").replace("= false", "= true").replace("= X", "= false")
    monkeypatch.setenv("BATCHMATE_CONFIG", str(write_config(looser.replace("0\n", "00\n"))))
    assert current_policy() == centres and centres.read_only and centres.approval_minutes == 30
    write_config("[policy]\nmax_gpu_hours_per_job = 5\nmax_submissions_per_hour = 2\n")
    policy = current_policy()
    assert (policy.max_gpu_hours_per_job, policy.max_submissions_per_hour) == (5, 2)


@pytest.mark.parametrize("own", ['url = "https://own.example.org/v1"', 'servers = "/own"', None])
def test_the_centres_token_goes_to_no_other_server(
    write_centre_config, write_config, monkeypatch, own
):
    write_centre_config(CENTRE)
    if own:
        write_config(f"[model]\n{own}\n")
    else:
        monkeypatch.setenv("BATCHMATE_MODEL_URL", "https://own.example.org/v1")
    settings = model_settings()
    assert (settings.token, settings.name, settings.timeout_s) == (None, None, 7)
    assert "centre" not in (settings.url or "")


def test_the_first_of_several_folders_wins(write_centre_config, tmp_path, monkeypatch):
    weaker = write_centre_config(CENTRE).parents[1]
    (tmp_path / "batchmate").mkdir()
    (tmp_path / "batchmate" / "config.toml").write_text('site="byu"\n[policy]\nread_only=false')
    monkeypatch.setenv("XDG_CONFIG_DIRS", f"{tmp_path}:/missing:{weaker}")
    assert configured_site() == "byu" and current_policy().read_only
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_DIRS", f".::{weaker}")
    assert configured_site() == "zih"


def test_the_bots_file_stands_alone(write_centre_config, write_config):
    write_centre_config(CENTRE)
    write_config("[slack]\n")
    assert not (configured_site() or current_policy().read_only or model_settings().url)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[model]\ntimeout = 3", "Did you mean"),
        ("[model\n", "not valid TOML"),
        ("[slack]", "file of its own"),
        ('[store]\npath = "/shared/all.db"', "one database"),
    ],
)
def test_a_fault_names_the_file_that_has_it(write_centre_config, write_config, text, words):
    centre = write_centre_config(text)
    write_config("[model]\nidle_s = 1\n")
    with pytest.raises(BatchmateError, match=f"{centre}.*{words}"):
        model_settings()


@pytest.mark.parametrize(("mode", "refused"), [(0o644, True), (0o640, False)])
def test_doctor_finds_a_key_that_everybody_can_read(write_centre_config, mode, refused):
    write_centre_config('[model]\napi_key = "secret"').chmod(mode)
    assert ("Everybody can read" in CliRunner().invoke(batchmate, ["doctor"]).output) == refused


_KEYS = st.sampled_from("abc")
_TABLES = st.dictionaries(_KEYS, st.recursive(st.integers(), lambda v: st.dictionaries(_KEYS, v)))


@given(_TABLES, _TABLES)
def test_the_upper_file_always_has_the_last_word(lower, upper):
    merged = _overlaid(lower, upper)
    assert _overlaid(merged, upper) == merged and merged.keys() == lower.keys() | upper.keys()
    assert all(merged[key] == value for key, value in upper.items() if isinstance(value, int))
