"""The HTTP server, through the official client and by hand."""

import json
import socket
from contextlib import ExitStack

import httpx
import openai
import pydantic
import pytest

from assistant.errors import BatchmateError
from assistant.model.backend import check_model, open_backend
from assistant.model.connection import Connection
from assistant.model.endpoint import Endpoint
from assistant.model.errors import BadRequest, Truncated
from assistant.model.server.access import Tokens
from assistant.model.server.service import Service
from tests.model.asking import CITY, CLOCK, ENDLESS, FRANCE, QUOTING, WEATHER, user
from tests.support.model import TINY, TOKEN, served
from tests.support.slurm import wait_until

LONG = {"response_format": {"type": "json_schema", "json_schema": {"schema": ENDLESS}}}


@pytest.fixture(scope="module")
def service(engine):
    state = Service(TINY, Tokens(TOKEN))
    state.engine = engine
    return state


@pytest.fixture(scope="module")
def url(service):
    with served(service) as address:
        yield address


@pytest.fixture
def http(url):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    with httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture
def client(url):
    with openai.OpenAI(base_url=f"{url}/v1", api_key=TOKEN, max_retries=0) as official:
        yield official


def body(**fields):
    return {"model": TINY, "messages": FRANCE} | fields


def test_the_official_client_lists_completes_and_streams(client):
    assert [model.id for model in client.models.list()] == [client.models.retrieve(TINY).id]
    whole = client.chat.completions.create(**body(max_completion_tokens=20))
    assert "Paris" in whole.choices[0].message.content
    usage = {"include_usage": True}
    *chunks, last = client.chat.completions.create(**body(stream=True, stream_options=usage))
    pieces = [chunk.choices[0].delta.content for chunk in chunks if chunk.choices[0].delta.content]
    assert len(pieces) > 1 and "".join(pieces) == whole.choices[0].message.content
    assert chunks[-1].choices[0].finish_reason == "stop"
    assert last.usage.completion_tokens == whole.usage.completion_tokens


def test_a_stop_string_is_never_streamed(client):
    chunks = client.chat.completions.create(**body(stream=True, stop="ce is P"))
    assert "".join(c.choices[0].delta.content or "" for c in chunks) == "The capital of Fran"


class Place(pydantic.BaseModel):
    city: str = pydantic.Field(max_length=12)


class Trip(pydantic.BaseModel):
    to: Place


def test_the_official_client_parses_a_schema(client):
    answer = client.chat.completions.parse(
        **body(response_format=Trip, logprobs=True, top_logprobs=2)
    )
    assert isinstance(answer.choices[0].message.parsed, Trip)
    assert len(answer.choices[0].logprobs.content[0].top_logprobs) == 2


def test_a_tool_is_called_and_its_result_taken_back(client):
    tools = [WEATHER.listed(), openai.pydantic_function_tool(Trip)]
    named = {"type": "function", "function": {"name": "Trip"}}
    first = client.chat.completions.create(**body(tools=tools, tool_choice=named)).choices[0]
    (call,) = first.message.tool_calls
    assert (first.finish_reason, call.function.name) == ("tool_calls", "Trip")
    Trip.model_validate_json(call.function.arguments)
    result = {"role": "tool", "tool_call_id": call.id, "content": "Booked."}
    messages = [*FRANCE, first.message, result]
    second = client.chat.completions.create(**body(messages=messages, tools=tools, max_tokens=4))
    assert second.choices[0].message.content


def test_a_streamed_tool_call_arrives_as_a_call(client):
    with client.chat.completions.stream(
        **body(tools=[WEATHER.listed()], tool_choice="required")
    ) as stream:
        message = stream.get_final_completion().choices[0].message
    assert not message.content
    assert json.loads(message.tool_calls[0].function.arguments)["city"] in ("Rome", "Paris", "Oslo")


@pytest.mark.parametrize(
    ("content", "status", "code"),
    [
        (b"{not json", 400, "invalid_request"),
        (b"\xff\xfe", 400, "invalid_request"),
        (b"[" * 100_000, 400, "invalid_request"),
        (b" " * 2_100_000, 413, "request_too_large"),
        (body(model="other"), 404, "model_not_found"),
        (body(messages=[]), 400, "invalid_request"),
        (body(messages=[{"role": "king", "content": "x"}]), 400, "invalid_request"),
        (body(max_tokens=0), 400, "invalid_request"),
        (body(n=2), 400, "invalid_request"),
        (body(tool_choice="required"), 400, "invalid_request"),
        (body(messages=user("word " * 3000), stream=True), 400, "context_length_exceeded"),
        (body(response_format={"type": "json_schema"}), 400, "invalid_schema"),
        (
            body(response_format={"type": "json_schema", "json_schema": {"schema": {"type": 3}}}),
            400,
            "invalid_schema",
        ),
        (body(structured_outputs={"grammar": "start: missing"}), 400, "invalid_schema"),
        (body(structured_outputs={"regex": "a+"}), 400, "invalid_request"),
        (body(tools=[{"function": {"name": 'a"b'}}]), 400, "invalid_request"),
        (body(tools=[CLOCK.listed()], tool_choice=WEATHER.listed()), 400, "invalid_request"),
    ],
    ids=range(17),
)
def test_bad_requests_get_their_status(http, content, status, code):
    data = content if isinstance(content, bytes) else json.dumps(content)
    response = http.post("/v1/chat/completions", content=data)
    assert (response.status_code, response.json()["error"]["code"]) == (status, code)


@pytest.mark.parametrize(
    "header", [b"", b"Bearer", b"Bearer wrong", b"Bearer \xe9", TOKEN.encode()]
)
def test_only_health_is_open_without_the_token(http, header):
    headers = {b"Authorization": header}
    for method, path in (
        ("POST", "/v1/chat/completions"),
        ("GET", "/v1/models"),
        ("GET", "/metrics"),
        ("POST", "/invocations"),
        ("OPTIONS", "/v1/models"),
        ("GET", "/metrics/"),
        ("POST", "/health"),
    ):
        response = http.request(method, path, headers=headers)
        assert (response.status_code, response.json()["error"]["code"]) == (401, "invalid_api_key")
    assert http.get("/health", headers=headers).is_success


def test_a_loading_server_is_healthy_but_not_ready(http, service, monkeypatch):
    assert http.get("/ready").is_success
    monkeypatch.setattr(service, "engine", None)
    assert http.get("/health").is_success
    for response in (http.get("/ready"), http.post("/v1/chat/completions", json=body())):
        assert response.status_code == 503 and "loading" in response.text


def test_a_full_queue_answers_429_until_clients_leave(http, engine):
    with ExitStack() as clients:
        for _ in range(engine.limits.batch + engine.limits.queue):
            request = http.stream("POST", "/v1/chat/completions", json=body(stream=True, **LONG))
            assert clients.enter_context(request).is_success
        refused = http.post("/v1/chat/completions", json=body())
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "2")
        held = [*engine.running, *engine.waiting]
    wait_until(lambda: not engine.running and not engine.waiting, pause_s=0.02)
    assert not any(sequence.finished for sequence in held)
    assert http.post("/v1/chat/completions", json=body(max_tokens=1)).is_success
    metrics = http.get("/metrics").text
    assert 'batchmate_requests_total{outcome="queue_full"} 1.0' in metrics
    assert "batchmate_running_requests 0.0" in metrics


def test_a_client_that_gives_up_on_a_whole_answer_frees_its_place(url, engine):
    data = json.dumps(body(**LONG))
    head = f"POST /v1/chat/completions HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\r\n"
    with socket.create_connection(("127.0.0.1", httpx.URL(url).port)) as connection:
        connection.sendall(f"{head}Content-Length: {len(data)}\r\n\r\n{data}".encode())
        (sequence,) = wait_until(lambda: engine.running, pause_s=0.02)
    wait_until(lambda: not engine.running, pause_s=0.02)
    assert not sequence.finished


def test_our_client_gets_what_the_embedded_engine_gives(url, backend, monkeypatch):
    monkeypatch.setenv("BATCHMATE_MODEL_URL", url)
    monkeypatch.setenv("BATCHMATE_API_KEY", TOKEN)
    assert check_model() == f"{TINY} at {url}/v1 answers."
    remote, pieces = open_backend(), []
    backend.complete(FRANCE, schema=CITY)
    expected = backend.complete(FRANCE, schema=CITY, top_logprobs=2)
    assert remote.complete(FRANCE, schema=CITY, top_logprobs=2) == expected
    assert remote.complete(FRANCE, schema=CITY, top_logprobs=2, on_text=pieces.append) == expected
    assert "".join(pieces) == expected.text
    with pytest.raises(Truncated):
        remote.complete(FRANCE, schema=ENDLESS, max_tokens=2)
    with pytest.raises(BadRequest, match="limit of 2,048 tokens"):
        remote.complete(user("word " * 3000), schema=CITY)
    monkeypatch.setenv("BATCHMATE_API_KEY", "wrong")
    with pytest.raises(BatchmateError, match="refused the token"):
        check_model()


@pytest.mark.parametrize(
    "options",
    [
        {"grammar": 'start: "It is " ("Rome" | "Paris") "."'},
        {"tools": [CLOCK, WEATHER, QUOTING], "tool_choice": ("weather", "clock")},
        {"tools": [WEATHER, QUOTING], "tool_choice": ("run",)},
        {"tools": [WEATHER], "tool_choice": "none", "schema": CITY},
        {"tools": [WEATHER], "max_tokens": 3},
    ],
    ids=range(5),
)
def test_grammars_and_calls_cross_the_server_unchanged(url, backend, options):
    def asked(model, **more):
        completion = model.complete(FRANCE, top_logprobs=2, **options, **more)
        return completion.model_dump(exclude={"tool_calls": {"__all__": {"id"}}})

    remote = Endpoint(Connection(f"{url}/v1", TOKEN, 120), TINY)
    asked(backend)
    expected = asked(backend)
    assert expected["choices"]
    assert asked(remote) == asked(remote, on_text=lambda piece: None) == expected
    if "max_tokens" not in options:
        with pytest.raises(Truncated):
            remote.complete(FRANCE, max_tokens=1, on_text=lambda piece: None, **options)
