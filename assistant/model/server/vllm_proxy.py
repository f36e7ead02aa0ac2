"""The routes in front of vLLM. Of its own many, only chat, models and metrics can be reached."""

import asyncio
import hmac
import secrets
from pathlib import Path
from typing import Literal

import httpx2
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from assistant.model.completion import Json
from assistant.model.errors import ModelUnavailable
from assistant.model.server.app import guarded_app
from assistant.model.server.chat_request import ChatRequest
from assistant.model.server.failures import read_body
from assistant.model.server.service import Service

_BASE_URL = "http://localhost"
_routes = APIRouter()


class _Chat(ChatRequest):
    """Only what is listed is passed on, so nobody can have vLLM fetch a URL or jump its queue."""

    chat_template_kwargs: dict[Literal["enable_thinking"], bool] | None = None


class Upstream:
    """vLLM, at its Unix socket."""

    def __init__(self, socket: Path) -> None:
        self.is_ready = False
        self.under_way = 0
        self._socket = str(socket)
        self._secret = secrets.token_bytes()
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        transport = httpx2.AsyncHTTPTransport(uds=self._socket, limits=limits, verify=False)
        self.client = httpx2.AsyncClient(transport=transport, base_url=_BASE_URL, timeout=None)

    def answers(self) -> bool:
        with httpx2.Client(transport=httpx2.HTTPTransport(uds=self._socket, verify=False)) as http:
            try:
                return http.get(f"{_BASE_URL}/health").is_success
            except httpx2.HTTPError:
                return False

    def require_ready(self) -> None:
        if not self.is_ready:
            raise ModelUnavailable("The server is loading its model or shutting down. Try again.")

    def cache_salt(self, user: str) -> str:
        """Else the speed of a cached prompt would let one user guess another's words."""
        return hmac.new(self._secret, user.encode(errors="replace"), "sha256").hexdigest()


def create_proxy(service: Service, upstream: Upstream) -> FastAPI:
    app = guarded_app(service, _routes, open_probes=False)
    app.state.upstream = upstream
    return app


@_routes.get("/ready")
async def ready(request: Request) -> Json:
    request.app.state.upstream.require_ready()
    return {"status": "ready"}


@_routes.get("/health")
@_routes.get("/metrics")
@_routes.get("/v1/models")
async def as_it_is(request: Request) -> Response:
    return _Relayed(request.app.state.upstream, "GET", request.scope["route"].path)


@_routes.post("/v1/chat/completions")
async def chat_completions(request: Request) -> Response:
    upstream, chat = request.app.state.upstream, await read_body(request, _Chat)
    body = chat.model_dump(by_alias=True, exclude_none=True, exclude={"fixed_messages"})
    body["cache_salt"] = upstream.cache_salt(request.state.user)
    return _Relayed(upstream, "POST", "/v1/chat/completions", body)


class _Relayed(Response):
    """vLLM's answer as it comes. If the client leaves, so does this, and vLLM drops the request."""

    def __init__(
        self, upstream: Upstream, method: str, path: str, body: Json | None = None
    ) -> None:
        super().__init__()
        upstream.require_ready()
        self._upstream = upstream
        self._stream = upstream.client.stream(method, path, json=body)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        tasks = asyncio.create_task(self._copy(send)), asyncio.create_task(_departure(receive))
        self._upstream.under_way += 1
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            self._upstream.under_way -= 1
            for task in tasks:
                task.cancel()

    async def _copy(self, send: Send) -> None:
        answer = None
        try:
            async with self._stream as answer:
                kind = answer.headers.get("content-type")
                copy = StreamingResponse(answer.aiter_bytes(), answer.status_code, media_type=kind)
                await copy.stream_response(send)
        except httpx2.HTTPError:
            # An answer that has begun is left unfinished, which sends a client to the next replica.
            if answer is None:
                raise ModelUnavailable("vLLM does not answer. Try again.") from None


async def _departure(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
