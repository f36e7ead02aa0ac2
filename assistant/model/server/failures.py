"""Errors in OpenAI's shape, and reading a request's body."""

from typing import Any, TypeVar

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from assistant.model.completion import Json
from assistant.model.errors import BadRequest, ModelBusy, ModelUnavailable

MAX_BODY_BYTES = 2_000_000
_RETRY_AFTER_S = "2"
_CLIENT_LEFT = 499
_TYPES = {401: "authentication_error", 429: "rate_limit_error"}

B = TypeVar("B", bound=BaseModel)


async def read_body(request: Request, kind: type[B]) -> B:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > MAX_BODY_BYTES:
            message = f"The request is over the limit of {MAX_BODY_BYTES:,} bytes. Shorten it."
            raise BadRequest(message, "request_too_large")
    try:
        return kind.model_validate_json(body)
    except ValidationError as error:
        worst = max(error.errors(), key=lambda problem: len(problem["loc"]))
        place = ".".join(str(part) for part in worst["loc"] if "[" not in str(part))
        raise BadRequest(f"{place or 'The body'}: {worst['msg']}.") from None


def error_body(status: int, message: str, code: str) -> Json:
    kind = "server_error" if status >= 500 else _TYPES.get(status, "invalid_request_error")
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def classify(error: Exception) -> tuple[int, str]:
    """An error's HTTP status and code."""
    if isinstance(error, BadRequest):
        return {"model_not_found": 404, "request_too_large": 413}.get(error.code, 400), error.code
    if isinstance(error, ModelBusy):
        return 429, "queue_full"
    return (503, "unavailable") if isinstance(error, ModelUnavailable) else (500, "internal_error")


async def error_response(request: Request, error: Exception) -> Response:
    headers: dict[str, Any] = {}
    message = str(error)
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, dict(error.headers or {})
        code = "invalid_api_key" if status == 401 else "unknown_url"
    elif isinstance(error, ClientDisconnect):
        status, code = _CLIENT_LEFT, "client_left"
    else:
        status, code = classify(error)
    if status in (429, 503):
        headers["Retry-After"] = _RETRY_AFTER_S
    if request.method == "POST":
        request.app.state.service.requests.labels(code).inc()
    return JSONResponse(error_body(status, message, code), status, headers)
