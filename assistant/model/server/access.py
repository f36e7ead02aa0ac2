"""Who asks, and whether they may ask for more just now."""

import hmac
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from fastapi import Request
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from assistant.model.addresses import user_name
from assistant.model.errors import ModelBusy
from assistant.model.proofs import digest, proven_uid
from assistant.model.request import SOLE_USER
from assistant.model.server.failures import error_response

_NO_TOKEN = "The token is missing or wrong. Send the server's BATCHMATE_API_KEY as the bearer."
_KEY_HOLDER = "the holder of the key"
_PROBES = (("GET", "/health"), ("GET", "/ready"))


@dataclass(frozen=True)
class Tokens:
    key: str | None = None
    """BATCHMATE_API_KEY."""
    servers: Path | None = None
    """The folder that the server is published in, where clients leave their proofs."""

    def user(self, token: str) -> str | None:
        """Whom a token stands for, if anybody."""
        given = digest(token)
        if self.key and hmac.compare_digest(given, digest(self.key)):
            return _KEY_HOLDER if self.servers else SOLE_USER
        uid = proven_uid(self.servers, given) if self.servers else None
        return None if uid is None else user_name(uid)


class Guard:
    """In front of the router, so that no path or method is open by being forgotten."""

    def __init__(self, app: ASGIApp, tokens: Tokens, user_requests: int, open_probes: bool) -> None:
        self._app, self._tokens, self._user_requests = app, tokens, user_requests
        self._open = _PROBES if open_probes else ()
        self._under_way: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or (scope["method"], scope["path"]) in self._open:
            return await self._app(scope, receive, send)
        request = Request(scope)
        try:
            user = request.state.user = self._admitted(request)
        except (HTTPException, ModelBusy) as refusal:
            return await (await error_response(request, refusal))(scope, receive, send)
        self._under_way[user] += 1
        try:
            await self._app(scope, receive, send)
        finally:
            self._under_way[user] -= 1

    def _admitted(self, request: Request) -> str:
        """Decided before the body is read, so that a refusal costs next to nothing."""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        user = self._tokens.user(token.strip()) if scheme.lower() == "bearer" else None
        if user is None:
            raise HTTPException(401, _NO_TOKEN, {"WWW-Authenticate": "Bearer"})
        if user != SOLE_USER and self._under_way[user] >= self._user_requests:
            raise ModelBusy(
                f"You have {self._user_requests} requests under way, the most for one account. "
                "Wait for them to end."
            )
        return user
