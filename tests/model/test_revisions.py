"""Pinned revisions, with the real hub client against a hub on loopback that has two commits."""

import hashlib
import shutil
import threading
from http.server import ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from assistant.errors import BatchmateError
from assistant.model import revisions
from assistant.model.weights import local_weights, obtain, obtain_pinned
from assistant.onboarding.model_doctor import check_revisions
from assistant.onboarding.results import Note
from tests.model.test_download import FILES, Hub

NAME, OLD, LATEST, UNKNOWN = "Lab/Model", "a" * 40, "b" * 40, "c" * 40


class TwoCommits(Hub):
    def do_GET(self):
        if UNKNOWN in self.path:
            return self.answer(b"", {"X-Error-Code": "RevisionNotFound"}, 404)
        if (name := self.path.rpartition("/")[2]) not in FILES:
            return super().do_GET()
        headers = {"ETag": hashlib.sha1(FILES[name]).hexdigest()}
        headers["X-Repo-Commit"] = OLD if OLD in self.path else LATEST
        return self.answer(FILES[name], headers)

    do_HEAD = do_GET


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), TwoCommits) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("BATCHMATE_MODEL", NAME)
        yield
        server.shutdown()


def test_a_cache_from_before_the_pin_is_used_until_the_next_fetch(monkeypatch):
    assert obtain(NAME, print).name == LATEST
    assert check_revisions() == f"{NAME} here is {LATEST[:12]}, with no pin."
    monkeypatch.setitem(revisions.TESTED, NAME, OLD)
    assert obtain(NAME, pytest.fail).name == LATEST
    with pytest.raises(Note, match=f"not the pinned {OLD[:12]}. Run `batchmate fetch`"):
        check_revisions()
    assert obtain_pinned(NAME, print).name == local_weights(NAME).name == OLD
    assert check_revisions() == f"{NAME} here is {OLD[:12]}, as pinned."


def test_our_pin_gives_way_where_the_hub_lacks_it(monkeypatch):
    monkeypatch.setitem(revisions.TESTED, NAME, OLD)
    folder, said = obtain(NAME, print), []
    monkeypatch.setitem(revisions.TESTED, NAME, UNKNOWN)
    assert obtain_pinned(NAME, said.append) == folder and "the cached one stays" in said[0]
    shutil.rmtree(folder)
    assert obtain(NAME, said.append).name == LATEST and "lacks the pinned revision" in said[1]


def test_an_admins_pin_never_gives_way(write_config):
    obtain(NAME, print)
    write_config(f'[model.revisions]\n"{NAME}" = "{UNKNOWN}"\n')
    with pytest.raises(BatchmateError, match=r"no such commit of it; check \[model.revisions\]"):
        obtain(NAME, print)
    write_config(f'[model.revisions]\n"{NAME}" = "{OLD}"\n')
    assert obtain(NAME, print).name == OLD
    write_config(f'[model.revisions]\n"{NAME}" = "v1"\n')
    with pytest.raises(BatchmateError, match="40 hexadecimal digits"):
        obtain(NAME, print)
