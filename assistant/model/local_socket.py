"""Our own server on a Unix socket. It needs no retries or TLS, so it spares importing `openai`."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from assistant.model.completion import Completion, Json
from assistant.model.errors import ModelUnavailable
from assistant.model.wire import STREAMED, Listed, listed_models, read_answer, refusal


class LocalSocket:
    url = "http://localhost/v1"

    def __init__(self, path: Path, token: str, timeout_s: float) -> None:
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        self._client = httpx.Client(
            base_url="http://localhost",
            headers={"Authorization": f"Bearer {token}"},
            timeout=timeout_s,
            transport=httpx.HTTPTransport(verify=False, uds=str(path), limits=limits),
            trust_env=False,
        )

    def models(self) -> dict[str, Listed]:
        with self._request("GET", "v1/models") as response:
            return listed_models(json.loads(response.read()))

    def numbered_adapters(self) -> dict[str, int]:
        return {}

    def require_ready(self) -> None:
        with self._request("GET", "ready"):
            pass

    def chat(self, body: Json, on_text: Callable[[str], None] | None) -> Completion:
        with self._request("POST", "v1/chat/completions", json.dumps(body | STREAMED)) as response:
            lines = (line for line in response.iter_lines() if line.startswith("data: {"))
            return read_answer(self.url, (json.loads(line[6:]) for line in lines), on_text)

    def call(self, path: str, body: Json | None = None) -> Json:
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
        with self._request(method, f"v1/{path}", content) as response:
            return dict(json.loads(response.read()))

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _request(self, method: str, path: str, body: str | None = None) -> Iterator[httpx.Response]:
        try:
            with self._client.stream(method, path, content=body) as response:
                if not response.is_success:
                    text = response.read().decode()
                    raise refusal(self.url, response.status_code, text, response.reason_phrase)
                yield response
        except httpx.HTTPError as error:
            raise ModelUnavailable(
                "The model on this machine does not answer. Try again, or raise timeout_s under "
                "[model]."
            ) from error
