import os
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import tests.support.slurm  # noqa: F401  (puts the chosen Slurm on the PATH)

pytest_plugins = ["tests.support.bench"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Downloaded models stay where they are, though every test gets XDG folders of its own.
_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
os.environ.setdefault("HF_HOME", str(_cache / "huggingface"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`-m slurm` selects the tests that drive a real Slurm, which CI runs on every version."""
    for item in items:
        on_bench = getattr(item, "callspec", None) and item.callspec.params.get("bench") == "slurm"
        if on_bench or {"lab", "shaped_lab", "strict_lab", "own_lab"} & set(item.fixturenames):
            item.add_marker("slurm")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI lacks only a GPU, and runs the newest Slurm too, so any other skip there is a failure."""
    report = yield
    is_excused = re.search("needs CUDA|needs a newer Slurm", str(report.longrepr))
    if os.environ.get("CI") and report.skipped and not is_excused:
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session", autouse=True)
def _private_folders(tmp_path_factory):
    """No test, and no fixture of a wider scope, sees the developer's own settings."""
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory(dir="/tmp") as sockets:
        patch.setenv("XDG_RUNTIME_DIR", sockets)  # A resident process ends once this is gone.
        for name in list(os.environ):
            if name.startswith(("BATCHMATE_", "SLACK_", "SBATCH_", "SLURM_")):
                patch.delenv(name)
        for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
            patch.setenv(f"XDG_{kind}_HOME", str(tmp_path_factory.mktemp(kind.lower())))
        patch.setenv("XDG_CONFIG_DIRS", str(tmp_path_factory.mktemp("centre")))
        yield


@pytest.fixture(autouse=True)
def _own_config_and_data(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))


@pytest.fixture
def write_config():
    """Write the config file that batchmate reads in this test."""
    from assistant.config import config_path

    def write(text):
        config_path().parent.mkdir(parents=True, exist_ok=True)
        config_path().write_bytes(text if isinstance(text, bytes) else text.encode())
        return config_path()

    return write


@pytest.fixture
def write_centre_config(tmp_path_factory, monkeypatch):
    """Write the centre-wide config file, which lies beneath the other."""
    path = tmp_path_factory.mktemp("centre") / "batchmate" / "config.toml"
    path.parent.mkdir()
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(path.parents[1]))

    def write(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write
