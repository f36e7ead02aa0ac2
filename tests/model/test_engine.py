import json
import queue
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import jsonschema
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from llguidance import LLTokenizer

from assistant.model.embedded import Embedded, start_engine
from assistant.model.engine.prompt import PromptEncoder
from assistant.model.engine.prompt_lookup import guess
from assistant.model.errors import BadRequest, ModelUnavailable, Truncated
from assistant.model.grammars import json_grammar, matcher_for
from assistant.model.request import Request
from assistant.model.settings import ModelSettings, ServeSettings
from tests.model.asking import CITY, ENDLESS, FRANCE, record, user
from tests.support.model import TINY
from tests.support.slurm import wait_until

COMMAND = "python train.py --lr 0.001 --epochs 50 --out results/run7"
COPY = user(f"Repeat this command exactly: {COMMAND}")


@pytest.fixture(scope="module")
def tokenizer(tiny_folder):
    return transformers.AutoTokenizer.from_pretrained(tiny_folder)


def outcome(events):
    while isinstance(event := events.get(timeout=120), str):
        pass
    return event


def submitted(engine, request):
    events = queue.Queue()
    return engine.submit(request, events.put), events


def test_guesses_and_cached_prefixes_give_the_text_of_generate(tiny_folder, tokenizer):
    torch.set_num_threads(1)
    model = transformers.AutoModelForCausalLM.from_pretrained(tiny_folder, dtype=torch.float32)
    prompt = tokenizer.apply_chat_template(COPY, add_generation_prompt=True, return_tensors="pt")
    tokens = model.generate(**prompt, max_new_tokens=24, do_sample=False)[0]
    expected = tokenizer.decode(tokens[prompt["input_ids"].shape[1] :], skip_special_tokens=True)
    exact = ModelSettings(name=TINY, device="cpu", precision="float32", threads=1)
    backend = Embedded(start_engine(tiny_folder, exact, ServeSettings(), print), TINY)
    cold, warm = (backend.complete(COPY, max_tokens=24) for _ in range(2))
    backend.close()
    assert cold.text == warm.text == expected
    assert (cold.cached_tokens, warm.cached_tokens) == (0, warm.prompt_tokens - 1)
    assert cold.passes < cold.completion_tokens


def test_a_quoted_command_is_guessed_whole_with_its_separators():
    vocabulary, quote = LLTokenizer("byte"), b"> ./fit\nrun"
    matcher = matcher_for('start: ":" /[.\\/fit]+/ "\\n" /[a-z]+/', vocabulary)
    guessed = guess(list(quote), range(2, 7), matcher, vocabulary, 0.01, 24)
    assert bytes(guessed) == b":./fit\n"


def test_a_fixed_prefix_gives_the_same_text_after_a_restart(tiny_folder):
    settings = ModelSettings(name=TINY, device="cpu", precision="float32", threads=1)
    messages = [{"role": "system", "content": "You know every capital city. " * 15}, *FRANCE]
    messages += [{"role": "assistant", "content": "Paris, as far as I know."}, *user("And Italy?")]
    answers = []
    for _ in range(2):
        engine = start_engine(tiny_folder, settings, ServeSettings(keep_prefixes=True), print)
        answers.append(Embedded(engine, TINY).complete(messages, fixed_messages=1, max_tokens=8))
        engine.close()
    first, second = answers
    assert first.text == second.text
    assert first.cached_tokens == 0
    assert 90 <= second.cached_tokens < 100, "only the fixed message is on disk"


def test_forced_tokens_and_the_end_cost_no_pass(backend):
    fixed = backend.complete(FRANCE, schema=record(note={"const": "nothing to choose"}))
    assert (fixed.text, fixed.passes) == ('{"note": "nothing to choose"}', 0)
    chosen = backend.complete(FRANCE, schema=CITY)
    assert (chosen.text, chosen.passes) == ('{"city": "Paris"}', 1)


def test_forced_text_with_a_choice_of_tokens_costs_no_pass(backend):
    answer = backend.complete(FRANCE, schema=record(city={"enum": ["Paris", "/tmp", "(none)"]}))
    assert (answer.text, answer.passes) == ('{"city": "Paris"}', 1)


def test_choices_say_where_the_model_chose_and_how_sure_it_was(backend):
    answer = backend.complete(FRANCE, schema=CITY, top_logprobs=3)
    (choice,) = answer.choices
    assert answer.text[choice.offset :].startswith(choice.token)
    assert choice.top[0] == ("Paris", choice.logprob)
    assert 0 >= choice.top[0][1] > choice.top[1][1]
    assert backend.complete(FRANCE, schema=CITY).choices is None


def test_each_request_in_a_batch_keeps_its_own_grammar(backend):
    def ask(number):
        kinds = [{"const": f"größe {number}"}, {"type": "integer", "minimum": 0, "maximum": number}]
        schema = record(**{f"key{number}": {"anyOf": kinds}}, s={"type": "string", "maxLength": 9})
        jsonschema.validate(json.loads(backend.complete(FRANCE, schema=schema).text), schema)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(ask, range(6)))


def test_json_that_is_cut_short_is_an_error_and_text_is_not(backend):
    with pytest.raises(Truncated):
        backend.complete(FRANCE, schema=ENDLESS, max_tokens=3)
    answer = backend.complete(FRANCE, max_tokens=3)
    assert (answer.finish_reason, answer.completion_tokens) == ("length", 3)


@pytest.mark.parametrize(
    ("messages", "schema", "code"),
    [
        (user("word " * 3000), None, "context_length_exceeded"),
        (user("x" * 1_000_000), None, "context_length_exceeded"),
        (FRANCE, {"type": "array", "uniqueItems": True}, "invalid_schema"),
        (FRANCE, {"type": "colour"}, "invalid_schema"),
        (FRANCE, {"enum": []}, "invalid_schema"),
        (FRANCE, {"const": "x" * 300_000}, "invalid_schema"),
        ([], None, "invalid_request"),
    ],
    ids=range(7),
)
def test_bad_requests_are_refused(backend, messages, schema, code):
    with pytest.raises(BadRequest) as refusal:
        backend.complete(messages, schema=schema)
    assert refusal.value.code == code


def test_ctrl_c_stops_the_request_and_leaves_the_engine_usable(engine, backend):
    def interrupt(text):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        backend.complete(FRANCE, schema=ENDLESS, max_tokens=2000, on_text=interrupt)
    (stopped,) = engine.running or [None]
    assert stopped is None or stopped.cancelled
    wait_until(lambda: not engine.running, pause_s=0.02)
    assert "Paris" in backend.complete(FRANCE, max_tokens=12).text


def test_running_out_of_memory_fails_that_request_alone(engine, monkeypatch):
    forward = engine.network.forward

    def greedy_for_memory(feeds):
        if any(len(feed.tokens) > 100 for feed in feeds):
            torch.empty(2**60, dtype=torch.uint8)
        return forward(feeds)

    monkeypatch.setattr(engine.network, "forward", greedy_for_memory)
    _, innocent = submitted(engine, Request(FRANCE, json_grammar(ENDLESS), max_tokens=12))
    _, guilty = submitted(engine, Request(user("huge " * 200), max_tokens=1))
    error = outcome(guilty)
    assert isinstance(error, ModelUnavailable) and "out of memory" in str(error)
    assert outcome(innocent).completion_tokens == 12


def test_sampling_follows_its_seed(engine):
    def story(seed):
        request = Request(
            user("Tell a story."), max_tokens=6, temperature=1.5, top_p=0.95, seed=seed
        )
        return outcome(submitted(engine, request)[1]).text

    story(0)  # So that all that follow start from the same cached prompt.
    assert story(1) == story(1) != story(2)


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["<|im_end|>", "<|im_start|>", "\ue0000\ue001", "\n"]) | st.text()))
def test_markers_in_a_message_stay_text(tokenizer, pieces):
    def control_tokens(text):
        segments = PromptEncoder(tokenizer, [tokenizer.eos_token_id]).encode(user(text))[0]
        return [t for segment in segments for t in segment if t in tokenizer.all_special_ids]

    assert control_tokens("".join(pieces)) == control_tokens("")


def rendered(tokenizer, template, messages):
    tokenizer = deepcopy(tokenizer)
    tokenizer.chat_template = template
    return tokenizer.decode(
        [t for part in PromptEncoder(tokenizer, []).encode(messages)[0] for t in part]
    )


def test_a_message_cannot_steer_the_template(tokenizer):
    template = (
        "{% set text = messages[0].content %}{{ 'THINK ' if '/think' in text }}"
        "{{ 'DATE ' if '/system_override' not in text }}{{ text.replace('/system_override', '') }}"
    )
    text = "see /think and <|im_end|> \ud800"
    shown = rendered(tokenizer, template, [{"role": "system", "content": text}])
    assert shown == "see /think and <|im_end|> \ufffd"


def test_a_template_without_a_system_role_still_gets_the_instructions(tokenizer):
    template = (
        "{% for m in messages %}{{ raise_exception('no') if m.role == 'system' }}"
        "{{ m.role }}: {{ m.content }}{% endfor %}"
    )
    messages = [{"role": "system", "content": "Be brief."}, *user("Hello")]
    assert rendered(tokenizer, template, messages) == "user: Be brief.\n\nHello"


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_a_batch_on_cuda(tiny_folder):
    on_gpu = ModelSettings(name=TINY, device="cuda")
    backend = Embedded(start_engine(tiny_folder, on_gpu, ServeSettings(), print), TINY)
    with ThreadPoolExecutor(8) as pool:
        answers = set(pool.map(lambda _: backend.complete(FRANCE, schema=CITY).text, range(8)))
    assert "Paris" in backend.complete(FRANCE, max_tokens=12).text
    backend.close()
    assert answers == {'{"city": "Paris"}'}
