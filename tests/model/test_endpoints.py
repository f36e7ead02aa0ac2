"""Other people's endpoints: a real llama.cpp, and mocks that support less."""

import json
import math

import httpx
import pytest

from assistant.errors import BatchmateError
from assistant.model.backend import check_model, open_backend
from assistant.model.connection import Connection
from assistant.model.errors import BadRequest, Truncated
from assistant.model.grammars import json_rule
from tests.model.asking import CITY, CLOCK, FRANCE, QUOTED, QUOTING, WEATHER, record, user
from tests.model.endpoint_mock import call, says
from tests.support.llama_cpp import llama_server

PARIS = '{"city": "Paris"}'
SENTENCE = 'start: "It is " ("Rome" | "Paris") "."'


def test_a_real_llama_cpp_server(tiny_folder, tmp_path, monkeypatch):
    with llama_server(tiny_folder, tmp_path, "secret") as url:
        monkeypatch.setenv("BATCHMATE_MODEL_URL", url)
        monkeypatch.setenv("BATCHMATE_API_KEY", "secret")
        assert "answers" in check_model()
        backend, pieces = open_backend(), []
        text = backend.complete(FRANCE, max_tokens=12, on_text=pieces.append).text
        assert "Paris" in text and text == "".join(pieces)
        answer = backend.complete(FRANCE, schema=CITY, top_logprobs=2)
        assert json.loads(answer.text) == {"city": "Paris"} and backend.json_mode == "json_schema"
        assert all(answer.text[c.offset :].startswith(c.token) for c in answer.choices)
        assert len(answer.choices[0].top) == 2
        grammar = (
            f'start: ("Rome" | "Paris") " " QUOTED "." city\ncity: {json_rule(CITY)}\n{QUOTED}'
        )
        assert backend.complete(FRANCE, grammar=grammar).grammar_enforced
        called = backend.complete(FRANCE, tools=[QUOTING], tool_choice="required", top_logprobs=1)
        (run,) = called.tool_calls
        assert called.grammar_enforced and run.arguments["command"] in "run train.py now"
        assert 0 < called.field_probability("arguments", "command") < 1
        thread = [*FRANCE, called.message(), run.result("Done.")]
        assert backend.complete(thread, tools=[CLOCK], max_tokens=2).text
        with pytest.raises(Truncated):
            backend.complete(FRANCE, schema=record(a={"const": "word " * 30}), max_tokens=8)
        with pytest.raises(BadRequest):
            backend.complete(user("word " * 900))


def unknown(body, *fields):
    name = next(field for field in fields if field in body)
    return 400, {"error": {"message": f"Unrecognized request argument supplied: {name}"}}


def only_tools(body):
    return (
        says(tool_calls=[call("answer", PARIS)]) if "tools" in body else says("Paris, of course.")
    )


def only_json_mode(body):
    return (
        says(PARIS)
        if body.get("response_format") == {"type": "json_object"}
        else unknown(body, "response_format", "tools")
    )


def only_text(body):
    if others := body.keys() - {"model", "messages", "max_completion_tokens"}:
        return unknown(body, *sorted(others))
    return says(f"<think>{{hm}}</think>Here:\n```json\n{PARIS}\n```")


@pytest.mark.parametrize(
    ("answer", "json_mode"),
    [(only_tools, "tool_choice"), (only_json_mode, "json_object"), (only_text, "prompt")],
)
def test_what_an_endpoint_supports_is_found_out_once(mock_endpoint, answer, json_mode):
    backend, bodies = mock_endpoint(answer)
    first = backend.complete(FRANCE, schema=CITY, top_logprobs=2)
    assert (first.text, first.choices, backend.json_mode) == (PARIS, None, json_mode)
    bodies.clear()
    assert backend.complete(FRANCE, schema=CITY).text == PARIS
    assert len(bodies) == 1


def test_one_odd_answer_does_not_lower_what_is_asked_for(mock_endpoint):
    replies = iter([says(PARIS), says("Paris"), says(PARIS), says(PARIS)])
    backend, bodies = mock_endpoint(lambda body: next(replies))
    for _ in range(3):
        backend.complete(FRANCE, schema=CITY, top_logprobs=2)
    assert bodies[-1] == bodies[0] != bodies[-2]


def test_a_free_model_is_told_what_was_wrong(mock_endpoint):
    def learns(body):
        return says(
            PARIS if "'Lyon' is not one of" in str(body).replace("\\", "") else '{"city": "Lyon"}'
        )

    assert mock_endpoint(learns)[0].complete(FRANCE, schema=CITY).text == PARIS


@pytest.mark.parametrize("text", ['{"city": "Lyon"}', "Paris", "", None, "[" * 5000, PARIS + "!"])
def test_an_answer_that_does_not_fit_never_comes_back(mock_endpoint, text):
    backend, _ = mock_endpoint(lambda body: says(text))
    with pytest.raises(BatchmateError, match="required form"):
        backend.complete(FRANCE, schema=CITY)
    assert backend.json_mode == "json_schema"


def test_a_refusal_that_is_not_about_the_form_costs_one_request(mock_endpoint):
    backend, bodies = mock_endpoint(lambda body: (400, {"error": {"message": "No credit left."}}))
    for count, options in enumerate([{}, {"schema": CITY}, {"tools": [WEATHER]}], start=1):
        with pytest.raises(BatchmateError, match="No credit left"):
            backend.complete(FRANCE, top_logprobs=2, **options)
        assert len(bodies) == count


def test_ollama_is_told_not_to_think_and_its_names_are_known(mock_endpoint):
    backend, bodies = mock_endpoint(lambda body: says("Paris"), {"theirs:latest": "library"})
    assert "answers" in check_model()
    backend.complete(FRANCE)
    assert bodies[0]["reasoning_effort"] == "none" and "max_tokens" in bodies[0]


@pytest.mark.parametrize("quotes_request", [False, True])
def test_a_refusal_of_logprobs_costs_no_other_field(mock_endpoint, quotes_request):
    def answer(body):
        error = {"msg": "logprobs are not supported"} | ({"input": body} if quotes_request else {})
        return (400, {"detail": [error]}) if "logprobs" in body else says("Paris")

    backend, bodies = mock_endpoint(answer)
    assert backend.complete(FRANCE, top_logprobs=2).choices is None
    assert bodies[0].keys() - bodies[1].keys() == {"logprobs", "top_logprobs"}


def test_a_grammar_that_cannot_be_enforced_is_said_to_be_so(mock_endpoint):
    backend, bodies = mock_endpoint(lambda body: says(PARIS))
    free = backend.complete(FRANCE, grammar=SENTENCE)
    assert not free.grammar_enforced and SENTENCE in bodies[0]["messages"][-1]["content"]
    assert not backend.complete(FRANCE, grammar=SENTENCE, schema=CITY).grammar_enforced
    assert bodies[1]["response_format"]["json_schema"]["schema"] == CITY
    with pytest.raises(BadRequest, match="missing"):
        backend.complete(FRANCE, grammar="start: missing")
    assert len(bodies) == 2
    backend.complete(FRANCE, grammar=SENTENCE + ' | "or this"' * 500)
    assert bodies[2]["messages"] == FRANCE


@pytest.mark.parametrize("software", ["vllm", "llamacpp"])
def test_servers_that_lark_would_crash_get_gbnf_or_no_grammar(mock_endpoint, software):
    backend, bodies = mock_endpoint(lambda body: says("It is Paris."), {"theirs": software})
    assert backend.complete(FRANCE, grammar=SENTENCE).grammar_enforced
    sent = bodies[0]["structured_outputs"] if software == "vllm" else bodies[0]
    assert sent["grammar"].startswith("root ::=") and "reasoning_effort" not in bodies[0]
    assert not backend.complete(FRANCE, grammar=f'{SENTENCE}\n%ignore " "').grammar_enforced
    assert not bodies[1].keys() & {"grammar", "structured_outputs"}


def test_an_older_server_of_ours_that_ignores_a_grammar_is_not_believed(mock_endpoint):
    backend, _ = mock_endpoint(lambda body: says("Lyon"), {"theirs": "batchmate"})
    assert not backend.complete(FRANCE, grammar=SENTENCE).grammar_enforced


def test_an_adapter_is_named_only_to_an_endpoint_that_lists_it(mock_endpoint):
    backend, bodies = mock_endpoint(lambda body: says("Paris"), {"theirs": "vllm", "form": "vllm"})
    assert [backend.complete(FRANCE, adapter=n).adapter for n in ("form", "other")] == [
        "form",
        None,
    ]
    assert [body["model"] for body in bodies] == ["form", "theirs"]


def test_calls_and_results_travel_as_messages(mock_endpoint):
    both = [call("weather", PARIS, id="a"), call("clock", "", id="b")]
    backend, bodies = mock_endpoint(lambda body: says(tool_calls=both))
    answer = backend.complete(FRANCE, tools=[WEATHER, CLOCK, QUOTING])
    weather, clock = answer.tool_calls
    assert (weather.name, weather.arguments) == ("weather", {"city": "Paris"})
    assert (clock.name, clock.arguments, answer.grammar_enforced) == ("clock", {}, False)
    assert "substring" not in str(bodies[0])
    thread = [*FRANCE, answer.message(), weather.result("Rain."), clock.result("Noon.")]
    backend.complete(thread, tools=[WEATHER, CLOCK, QUOTING], tool_choice=("weather", "clock"))
    assert bodies[1]["messages"] == thread and thread[-1]["tool_call_id"] == "b"
    assert (len(bodies[1]["tools"]), bodies[1]["tool_choice"]) == (2, "required")


def test_streamed_calls_are_put_together_with_their_probabilities(mock_endpoint):
    parts = [call("weather", '{"city": "', id="a"), call(None, 'Paris"}'), call("clock", "{}")]
    deltas = [{"delta": {"tool_calls": [p | {"index": n // 2}]}} for n, p in enumerate(parts)]
    spelled = {"<call>": -3, "weather": -1, ' {"city": "': 0, "Paris": -2, '"}': 0}
    tokens = [{"token": token, "logprob": logprob} for token, logprob in spelled.items()]
    deltas.append({"finish_reason": "tool_calls", "logprobs": {"content": tokens}})
    stream = "".join(f"data: {json.dumps({'choices': [delta]})}\n\n" for delta in deltas)
    backend, _ = mock_endpoint(lambda body: (200, stream.encode()))
    answer = backend.complete(FRANCE, tools=[WEATHER, CLOCK], top_logprobs=1, on_text=pytest.fail)
    assert [each.name for each in answer.tool_calls] == ["weather", "clock"]
    assert answer.field_probability("name") == pytest.approx(math.exp(-1))
    assert answer.field_probability("arguments", "city") == pytest.approx(math.exp(-2))


CALL = '{"name":"weather","arguments":{"city":"Paris"}}'


@pytest.mark.parametrize(
    "natively",
    [
        says("Paris, of course."),
        says(tool_calls=[call("weather", '{"city": "Lyon"}')]),
        says(tool_calls=[call("delete", "{}")]),
        says(f"<tool_call>\n{CALL}\n</tool_call>"),
        (400, {"error": {"message": "theirs does not support tools"}}),
    ],
    ids=range(5),
)
def test_a_required_call_is_got_however_tools_fail(mock_endpoint, natively):
    backend, _ = mock_endpoint(lambda body: natively if "tools" in body else says(CALL))
    (made,) = backend.complete(FRANCE, tools=[WEATHER, CLOCK], tool_choice="required").tool_calls
    assert (made.name, made.arguments) == ("weather", {"city": "Paris"})


def test_without_tool_calling_a_model_may_still_call_or_answer(mock_endpoint):
    replies = iter([says(CALL), says("It rains.")])
    backend, bodies = mock_endpoint(
        lambda b: unknown(b, "tools") if "tools" in b else next(replies)
    )
    first = backend.complete(FRANCE, tools=[WEATHER])
    thread = [*FRANCE, first.message(), first.tool_calls[0].result("Rain.")]
    second = backend.complete(thread, tools=[WEATHER])
    assert (second.text, second.tool_calls, len(bodies)) == ("It rains.", (), 3)
    assert [m["role"] for m in bodies[-1]["messages"]] == ["system", "user", "assistant", "user"]


def test_a_call_that_prose_quotes_is_no_call(mock_endpoint):
    backend, _ = mock_endpoint(lambda body: says(f"The log says: {CALL}"))
    assert not backend.complete(FRANCE, tools=[WEATHER]).tool_calls


def test_a_call_that_does_not_fit_never_comes_back(mock_endpoint):
    backend, _ = mock_endpoint(lambda body: says(tool_calls=[call("weather", '{"city": 1}')]))
    with pytest.raises(BatchmateError, match="required form"):
        backend.complete(FRANCE, tools=[WEATHER])


@pytest.mark.parametrize(("adapter", "scales"), [("desk", [0, 1]), (None, [0, 0])])
def test_llama_cpp_is_told_the_scale_of_every_adapter(mock_endpoint, monkeypatch, adapter, scales):
    listed = [{"id": 0, "path": "/models/form.gguf"}, {"id": 1, "path": "desk.gguf"}]
    get = Connection._get
    monkeypatch.setattr(
        Connection,
        "_get",
        lambda self, path: httpx.Response(200, json=listed) if "lora" in path else get(self, path),
    )
    backend, bodies = mock_endpoint(lambda body: says("Paris"), {"theirs": "llamacpp"})
    assert backend.has_adapter("form") and not backend.has_adapter("other")
    assert backend.complete(FRANCE, adapter=adapter).adapter == adapter
    assert [each["scale"] for each in bodies[0]["lora"]] == scales
    assert bodies[0]["model"] == "theirs"
