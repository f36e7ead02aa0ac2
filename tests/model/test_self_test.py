"""`doctor` with the tiny model loaded, sound and broken."""

import json

import pytest
import torch
from click.testing import CliRunner

from assistant.agent.asking import messages_of
from assistant.cli.main import batchmate
from assistant.errors import BatchmateError
from assistant.model import embedded
from assistant.model.engine import attention
from assistant.model.engine.adapters import Adapter
from assistant.model.engine.prefixes import PrefixCache
from assistant.model.grammars import fits
from assistant.model.self_test import check_adapter, check_weights
from assistant.onboarding import doctor, model_doctor
from assistant.paths import shipped
from tests.model.asking import FRANCE
from tests.support.model import TINY


@pytest.fixture(autouse=True)
def _tiny(tiny_folder, monkeypatch):
    monkeypatch.setenv("BATCHMATE_MODEL", TINY)


def engine_check(*options):
    results = json.loads(CliRunner().invoke(batchmate, ["doctor", "--json", *options]).stdout)
    return next((f"{r['status']} {r['message']}" for r in results if r["check"] == "engine"), None)


def test_doctor_loads_on_a_cpu_only_when_asked(engine, monkeypatch):
    monkeypatch.setattr(doctor, "has_gpu", lambda: False)
    monkeypatch.setattr(model_doctor, "has_gpu", lambda: False)
    monkeypatch.setattr(embedded, "start_engine", lambda *arguments: engine)
    monkeypatch.setattr(engine, "close", lambda: None)
    assert engine_check() is None
    said = engine_check("--load")
    assert said.startswith("ok Loaded on the CPU") and "tokens a second" in said


def test_a_gpu_is_tried_in_a_job_but_not_where_people_log_in(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(model_doctor, "local_schedulers", lambda: ["slurm"])
    monkeypatch.setattr(model_doctor.glob, "glob", lambda pattern: ["/dev/nvidia0"])
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert engine_check().startswith("note Not tried, since this may be a login node")
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    assert "is to run on a GPU" in engine_check()


def test_attention_that_loses_the_far_past_is_noticed(engine, backend, monkeypatch):
    sound = attention.Batch.attend
    monkeypatch.setattr(engine, "prefixes", PrefixCache(1 << 26))
    monkeypatch.setattr(attention.Batch, "attend", lambda *given: sound(*given, window=64))
    with pytest.raises(BatchmateError, match="where 'walrus' was the answer"):
        check_weights(backend)


def test_an_adapter_must_give_its_known_answer_or_at_least_numbers(
    engine, backend, tmp_path, monkeypatch
):
    def scaled(by):
        factors = torch.eye(576, 8) * by, torch.eye(8, 576)
        return Adapter({"model.layers.9.self_attn.o_proj": factors}, 1 if by == 2 else 2)

    monkeypatch.setattr(engine, "adapters", {"broken": scaled(torch.nan), "faint": scaled(2)})
    check_adapter(backend, "faint", tmp_path)
    with pytest.raises(BatchmateError, match="broken gives scores that are not numbers"):
        check_adapter(backend, "broken", tmp_path)
    known = {"messages": FRANCE, "grammar": 'start: "It is " ("Rome" | "Paris")'}
    (tmp_path / "check.json").write_text(json.dumps(known | {"answer": "It is Paris"}))
    check_adapter(backend, "faint", tmp_path)
    with pytest.raises(BatchmateError, match=r"wrote .* in place of 'steps one'"):
        check_adapter(backend, "faint", shipped("adapters") / "desk")


@pytest.mark.parametrize(("name", "prompt"), [("form", "form"), ("desk", "inquiry")])
def test_the_known_answers_fit_the_prompts_and_their_grammars(name, prompt):
    known = json.loads((shipped("adapters") / name / "check.json").read_text())
    values = dict.fromkeys(("current", "earlier", "reply", "names", "before"), "")
    values["text"] = known["messages"][-1]["content"].removeprefix("Message: ")
    assert known["messages"] == messages_of(f"{prompt}_adapted", values)
    assert fits(known["answer"], known["grammar"])
