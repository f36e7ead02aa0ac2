"""One OpenAI-compatible endpoint, through the `openai` client.

Importing this takes most of a second, so do it only once an endpoint is to be asked.
"""

import json
import logging
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any

import httpx2
import openai

from assistant.errors import BatchmateError
from assistant.model.addresses import is_loopback
from assistant.model.completion import Completion, Json
from assistant.model.errors import ModelUnavailable
from assistant.model.wire import (
    MALFORMED,
    STREAMED,
    Listed,
    listed_models,
    read_answer,
    reason,
    refusal,
)

RETRIES = 2
MAX_ANSWER_BYTES = 50_000_000
_CONNECT_S = 5
Token = str | Callable[[], str] | None
"""A function is called for each request, since what it gives may expire."""
_AT_ONCE: openai.RequestOptions = {"timeout": 2 * _CONNECT_S, "max_retries": 0}

logging.getLogger("openai").setLevel(logging.WARNING)  # Whatever OPENAI_LOG says.


class Connection:
    def __init__(
        self,
        url: str,
        token: Token,
        timeout_s: float,
        *,
        certificate: str | None = None,
        retries: int = RETRIES,
    ) -> None:
        """With a `certificate`, nothing is sent to a server that cannot prove it holds that one."""
        self.url = url
        self._client = openai.OpenAI(
            base_url=url,
            api_key="replaced by _Http",
            max_retries=retries,
            timeout=httpx2.Timeout(timeout_s, connect=_CONNECT_S),
            http_client=_Http(url, token, certificate),
        )

    def models(self) -> dict[str, Listed]:
        with self._errors():
            return listed_models(self._get("models").json())

    def numbered_adapters(self) -> dict[str, int]:
        with self._errors():
            listed = self._get(self.url.removesuffix("v1") + "lora-adapters").json()
            return {PurePath(entry["path"]).stem: int(entry["id"]) for entry in listed}

    def require_ready(self) -> None:
        with self._errors():
            self._get(self.url.removesuffix("v1") + "ready")

    def chat(self, body: Json, on_text: Callable[[str], None] | None) -> Completion:
        with (
            self._errors(),
            self._client.post(
                "chat/completions",
                content=json.dumps(body | STREAMED if on_text else body).encode(),
                cast_to=object,
                stream=True,
                stream_cls=openai.Stream[Any],
            ) as stream,
        ):
            streamed = "event-stream" in stream.response.headers.get("content-type", "")
            chunks = stream if streamed else [json.loads(stream.response.read())]
            return read_answer(self.url, chunks, on_text)

    def call(self, path: str, body: Json | None = None) -> Json:
        with self._errors():
            if body is None:
                return dict(self._get(path).json())
            content = json.dumps(body).encode()
            return dict(self._client.post(path, content=content, cast_to=httpx2.Response).json())

    def close(self) -> None:
        self._client.close()

    def _get(self, path: str) -> httpx2.Response:
        return self._client.get(path, cast_to=httpx2.Response, options=_AT_ONCE)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except openai.APIStatusError as error:
            reply = error.response
            text = "" if reply.status_code == 429 else reply.text  # That body may be unread.
            raise refusal(self.url, reply.status_code, text, reply.reason_phrase) from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIError) else error
            if isinstance(cause, BatchmateError):
                raise cause from None
            raise _unreachable(self.url, cause) from error
        except openai.APIError as error:
            why = reason({"error": error.body})
            raise ModelUnavailable(f"The model at {self.url} failed: {why}") from None
        except MALFORMED as error:
            raise BatchmateError(
                f"{self.url} does not answer like an OpenAI-compatible server. "
                "Check BATCHMATE_MODEL_URL, which usually ends in /v1."
            ) from error


class _Http(httpx2.Client):
    """Decides what leaves this machine, and for where."""

    def __init__(self, url: str, token: Token, certificate: str | None) -> None:
        address = httpx2.URL(url)
        super().__init__(
            verify=_tls_context(url, certificate),
            # A proxy can read what is not encrypted, the token too.
            trust_env=address.scheme == "https" and not (certificate or is_loopback(address.host)),
            follow_redirects=False,
            # Servers drop idle connections without notice, and a new one costs next to nothing.
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
        )
        self._url = url
        self._own_headers = {
            "Host": address.netloc.decode(),
            "User-Agent": "batchmate",
            "Content-Type": "application/json",
            "Accept-Encoding": "identity",
        }
        self._token = token

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        # The client's own headers carry whatever it finds in OPENAI_* variables.
        length = {"Content-Length": str(len(request.content))} if request.content else {}
        token = self._token() if callable(self._token) else self._token
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        request.headers = httpx2.Headers(self._own_headers | length | bearer)
        try:
            response = super().send(request, stream=True)
        except httpx2.TransportError as error:
            if isinstance(error, httpx2.TimeoutException) or _is_untrusted(error):
                raise _unreachable(self._url, error) from error  # Not worth another wait.
            raise
        assert isinstance(response.stream, httpx2.SyncByteStream)
        response.stream = _Bounded(response.stream)
        response.headers.pop("content-encoding", None)  # Unpacking would get around the bound.
        if not options.get("stream"):
            response.read()
        return response


class _Bounded(httpx2.SyncByteStream):
    def __init__(self, stream: httpx2.SyncByteStream) -> None:
        self._stream = stream

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for piece in self._stream:
            if (size := size + len(piece)) > MAX_ANSWER_BYTES:
                raise BatchmateError(
                    f"The model server's answer is over the limit of {MAX_ANSWER_BYTES:,} bytes. "
                    "Check BATCHMATE_MODEL_URL."
                )
            yield piece

    def close(self) -> None:
        self._stream.close()


def _tls_context(url: str, certificate: str | None) -> ssl.SSLContext:
    encrypted = httpx2.URL(url).scheme == "https"
    if certificate is None:  # Reading the system's authorities takes a while.
        return (
            ssl.create_default_context() if encrypted else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        )
    if not encrypted:
        raise BatchmateError(f"A certificate is set, but {url} is not https. Correct the address.")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        context.load_verify_locations(cadata=certificate)
    except (ssl.SSLError, TypeError, ValueError):
        raise BatchmateError(
            f"The certificate for {url} is damaged. It must be PEM text."
        ) from None
    return context


def _is_untrusted(error: BaseException | None) -> bool:
    return "CERTIFICATE_VERIFY_FAILED" in str(error)


def _unreachable(url: str, error: BaseException | None) -> ModelUnavailable:
    cause = "broke off the connection. Try again"
    if _is_untrusted(error):
        cause = "has a certificate that is not trusted, so nothing was sent to it"
    elif isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        cause = "does not answer. Check that it is running; `check` and `search` work without it"
    elif isinstance(error, httpx2.TimeoutException):
        cause = "took too long. Try again, or raise timeout_s under [model]"
    return ModelUnavailable(f"The model server at {url} {cause}.")
