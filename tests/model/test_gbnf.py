"""The translation to GBNF, read back by llguidance's own converter."""

import random

import pytest
from llguidance import LLMatcher, LLTokenizer
from llguidance.gbnf_to_lark import gbnf_to_lark

from assistant.agent.form.grammar import grammar_of
from assistant.agent.form.sheet import Surroundings, sheet_of
from assistant.model.calls import call_grammar
from assistant.model.gbnf.from_lark import to_gbnf
from assistant.model.grammars import fits, json_grammar
from tests.model.asking import CITY, CLOCK, QUOTING, WEATHER, record

TREE = {
    "$defs": {
        "node": record(under={"type": "array", "items": {"$ref": "#/$defs/node"}, "maxItems": 1})
    },
    "$ref": "#/$defs/node",
}
FORM = {
    "type": "object",
    "properties": {
        "a": {"type": ["boolean", "null"]},
        "b": {"type": "string", "pattern": "^[0-9]{1,2}(G|MB)$"},
        "c": {"anyOf": [{"const": 'ö"'}, {"type": "array", "items": CITY, "minItems": 1}]},
    },
    "additionalProperties": False,
}
GRAMMARS = [
    '%llguidance {}\nstart: "a\\n\\"" item+ ["!"] // one\n  | "b" item{2,3}\nitem: "x".."z" | "é"',
    'start: WORD ("," WORD)~0..2 ";"?\nWORD: /[a-c\\]]{1,3}(x|yz)?\\/./',
    'start: "<" SPAN ">"\nSPAN: %regex {"substring_chars": "ab \\"ä\\\\ba"}',
    'start: "<" span ">"\nspan[capture]: SPAN\nSPAN: %regex {"substring_words": "run a.py now"}',
    json_grammar(TREE),
    json_grammar(FORM),
    json_grammar(FORM | {"required": ["b"]}),
    call_grammar([WEATHER, CLOCK, QUOTING], optional=False),
]


def sentence(grammar, rng):
    vocabulary, text = LLTokenizer("byte"), []
    matcher = LLMatcher(vocabulary, grammar)
    while not matcher.is_stopped() and not (matcher.is_accepting() and rng.random() < 0.3):
        allowed = [byte for byte, on in enumerate(matcher.compute_logit_bias()[:255]) if on]
        if not allowed:
            break
        text.append(rng.choice(allowed))
        matcher.consume_token(text[-1])
    return bytes(text).decode()


@pytest.mark.parametrize("lark", GRAMMARS, ids=range(len(GRAMMARS)))
def test_both_grammars_allow_the_same_texts(lark):
    rng, translated = random.Random(1), gbnf_to_lark(to_gbnf(lark))
    for _ in range(15):
        assert fits(text := sentence(lark, rng), translated), text
        assert fits(text := sentence(translated, rng), lark), text


@pytest.mark.parametrize(
    "lark",
    [
        'start: "a"i',
        "start: <|im_end|>",
        'start: "a" "b"\n%ignore " "',
        "start: /a/i",
        r"start: /\p{L}+/",
        'start: text\ntext[stop="."]: /.*/',
        "start: A\nA: /[a-z]+/ & ~/b/",
        "start: INT\n%import common.INT",
    ],
)
def test_what_gbnf_lacks_is_not_guessed_at(lark):
    assert to_gbnf(lark) is None


def test_the_jobs_form_is_translated_though_it_has_intersections():
    sheet = sheet_of("./fit on 2 GPUs", [], Surroundings("", "", ""))
    lark = grammar_of(sheet.clauses, sheet.context, "script")
    form = "wants: script\n> ./fit on 2 GPUs\nrun: ./fit\ngpus: 2\nend"
    assert "&" in lark and fits(form, lark)
    translated = gbnf_to_lark(to_gbnf(lark))
    assert fits(form, translated) and not fits(form.replace("run: ./fit", "run: rm"), translated)
