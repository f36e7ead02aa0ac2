"""What a client checks before it trusts a published server."""

import grp
import os
import pwd
import shutil
import signal
import socket
import ssl
import stat
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from assistant.errors import BatchmateError
from assistant.model.addresses import (
    Address,
    QueuedJob,
    prepare_folder,
    publish,
    read_all,
    remove_outdated,
)
from assistant.model.backend import check_model, open_backend
from assistant.model.errors import ModelUnavailable
from assistant.model.server.publishing import new_identity
from tests.model.asking import FRANCE, record
from tests.model.endpoint_mock import says, serving
from tests.support.model import TOKEN, running_server
from tests.support.slurm import PATIENCE_S

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BATCHMATE_MODEL_SERVERS", str(tmp_path / "servers"))
    prepare_folder(tmp_path / "servers")
    return tmp_path / "servers"


def published(folder, port):
    certificate = new_identity("127.0.0.1").certificate
    url = f"https://127.0.0.1:{port}/v1"
    return publish(folder, "a", Address(url=url, certificate=certificate, model="m", token="t"))


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


def test_a_published_server_drains_on_a_signal_and_withdraws(folder):
    group = grp.getgrgid(os.getgid()).gr_name
    with running_server("--publish", str(folder), "--group", group) as server:
        (file,) = folder.glob("*.json")
        assert (stat.S_IMODE(file.stat().st_mode), folder.stat().st_mode & 0o777) == (0o640, 0o750)
        account = pwd.getpwuid(os.getuid()).pw_name
        assert check_model().endswith(f"{server.url} answers, and knows you as {account}.")
        assert read_all(folder, Address, None)[0][file].token is None
        pieces = []

        def interrupt(piece):
            if not pieces:
                server.process.send_signal(signal.SIGTERM)
            pieces.append(piece)

        schema = record(story={"type": "string", "pattern": "^[a-z ]{200}$"})
        assert len(open_backend().complete(FRANCE, schema=schema, on_text=interrupt).text) > 200
        assert server.process.wait(PATIENCE_S) == 0
    assert not file.exists()


def test_nothing_is_sent_to_another_server_on_a_stale_port(folder, tmp_path):
    (tmp_path / "other.pem").write_bytes(new_identity("127.0.0.1").with_key)
    context, received = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    context.load_cert_chain(tmp_path / "other.pem")

    def accept():
        with suppress(OSError), context.wrap_socket(listener.accept()[0], True) as connection:
            received.append(connection.recv(1000))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        published(folder, listener.getsockname()[1])
        thread = threading.Thread(target=accept)
        thread.start()
        with pytest.raises(ModelUnavailable, match="certificate that is not trusted"):
            open_backend().complete(FRANCE)
        thread.join()
    assert not received


def test_an_endpoint_with_a_pinned_certificate(tmp_path, monkeypatch):
    certificate, with_key = new_identity("127.0.0.1")
    (tmp_path / "server.pem").write_bytes(with_key)
    (tmp_path / "pinned.pem").write_text(certificate, encoding="utf-8-sig", newline="\r\n")
    with running_server("--certificate", str(tmp_path / "server.pem")) as server:
        monkeypatch.setenv("BATCHMATE_MODEL_URL", server.url)
        monkeypatch.setenv("BATCHMATE_API_KEY", TOKEN)
        with pytest.raises(ModelUnavailable, match="not trusted"):
            check_model()
        monkeypatch.setenv("BATCHMATE_MODEL_CERTIFICATE", str(tmp_path / "pinned.pem"))
        assert "answers" in check_model()


def test_busy_replicas_are_all_tried_before_one_is_waited_for(folder, tmp_path):
    certificate, with_key = new_identity("127.0.0.1")
    (tmp_path / "key.pem").write_bytes(with_key)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "key.pem")
    replies = iter([*[(429, {}, {"Retry-After": "0.01"})] * 3, says("Paris")])
    with ExitStack() as servers:
        seen = dict(servers.enter_context(serving(lambda _: next(replies), tls=tls)) for _ in "ab")
        for name, url in zip("ab", seen, strict=True):
            address = Address(url=f"{url}/v1", certificate=certificate, model="m", token="t")
            publish(folder, name, address)
        assert open_backend().complete(FRANCE).text == "Paris"
    assert sorted(map(len, seen.values())) == [1, 3]


def make_link(path):
    path.symlink_to(path.rename(path.with_name("elsewhere")))


def rewriting(old, new):
    return lambda path: path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.chmod(0o660), "only its owner can write"),
        (make_link, "Cannot read"),
        (rewriting("https:", "http:"), "is damaged"),
        (rewriting("BEGIN", "START"), "certificate .* is damaged"),
        (rewriting('"format": 2', '"format": 3'), "newer format"),
        (lambda path: os.utime(path, (0, 0)), "None is published"),
    ],
)
def test_a_record_that_cannot_be_trusted_is_not_used(folder, closed_port, spoil, words):
    spoil(published(folder, closed_port))
    with pytest.raises(ModelUnavailable, match=words):
        open_backend().complete(FRANCE)


@pytest.mark.skipif(os.getuid() != 0, reason="needs root, to make another user's file")
def test_another_users_record_counts_only_when_they_are_named(folder, closed_port):
    os.chown(published(folder, closed_port), pwd.getpwnam("nobody").pw_uid, -1)
    records, (problem,) = read_all(folder, Address, None)
    assert not records and "belongs to nobody" in problem
    assert read_all(folder, Address, "nobody")[0]


def test_a_folder_that_others_can_write_is_refused(folder):
    folder.chmod(0o770)
    with pytest.raises(BatchmateError, match="writable by nobody else"):
        prepare_folder(folder)


def test_stored_samples_are_read_and_removed_once_outdated(folder):
    for sample in SAMPLES.iterdir():
        Path(shutil.copyfile(sample, folder / sample.name)).chmod(0o640)
    ((path, address),) = read_all(folder, Address, None)[0].items()
    (job,) = read_all(folder, QueuedJob, None)[0].values()
    assert address.job_id == job.job_id == "12"
    remove_outdated(folder)
    assert path.exists()
    os.utime(path, (0, 0))
    remove_outdated(folder)
    assert not path.exists()
