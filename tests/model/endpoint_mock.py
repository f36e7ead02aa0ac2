"""An OpenAI-compatible endpoint on loopback that answers as a test tells it to."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from assistant.model.backend import open_backend


def says(text=None, **message):
    return 200, {"choices": [{"message": {"content": text} | message, "finish_reason": "stop"}]}


def call(name, arguments, **more):
    return {"function": {"name": name, "arguments": arguments}} | more


class Bodies(list):
    """What was posted, in order."""

    def __init__(self):
        self.headers = []


@contextlib.contextmanager
def serving(answer, models=None, tls=None):
    """`answer(body)` is a status, a body and perhaps headers. `models` maps names to owners."""
    bodies = Bodies()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            bodies.headers.append(self.headers)
            listed = [{"id": name, "owned_by": owner} for name, owner in (models or {}).items()]
            self.reply(200 if models and self.path.endswith("models") else 404, {"data": listed})

        def do_POST(self):
            bodies.headers.append(self.headers)
            bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.reply(*answer(bodies[-1]))

        def reply(self, status, body, headers=None):
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            kind = "text/event-stream" if data.startswith(b"data:") else "application/json"
            with contextlib.suppress(ConnectionError):
                self.send_response(status)
                for name, value in ({"Content-Type": kind} | (headers or {})).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http{'s' * bool(tls)}://127.0.0.1:{server.server_port}", bodies
        finally:
            server.shutdown()


@pytest.fixture
def mock_endpoint(monkeypatch):
    """`mock_endpoint(answer)` gives a backend, and the list of the bodies that it sends."""
    with contextlib.ExitStack() as servers:

        def start(answer, models=None):
            url, bodies = servers.enter_context(serving(answer, models))
            monkeypatch.setenv("BATCHMATE_MODEL_URL", url)
            monkeypatch.setenv("BATCHMATE_MODEL", "theirs")
            return open_backend(), bodies

        yield start
