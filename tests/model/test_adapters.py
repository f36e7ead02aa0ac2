"""LoRA adapters, against peft's own output."""

import json

import peft
import pytest
import torch
import transformers

from assistant.errors import BatchmateError
from assistant.model.connection import Connection
from assistant.model.embedded import Embedded, start_engine
from assistant.model.endpoint import Endpoint
from assistant.model.engine import load
from assistant.model.engine.adapters import load_adapter
from assistant.model.engine.attention import Feed, KeyValues
from assistant.model.server.access import Tokens
from assistant.model.server.service import Service
from assistant.model.settings import ModelSettings, ServeSettings
from tests.model.asking import FRANCE
from tests.model.test_networks import int8, network_of, saved
from tests.support.model import TINY, TOKEN, served

CPU = torch.device("cpu")


def adapted(model, folder, **options):
    torch.manual_seed(1)
    options = {"r": 4, "target_modules": "all-linear", "init_lora_weights": False} | options
    model = peft.get_peft_model(model, peft.LoraConfig(**options)).eval()
    model.save_pretrained(folder)
    return model


@pytest.mark.parametrize("family", ["smollm3", "qwen2"])
@pytest.mark.parametrize(
    ("precision", "tolerance"), [("float32", 1e-4), pytest.param("int8", 0.1, marks=int8)]
)
def test_an_adapter_changes_only_its_own_rows_of_a_pass(tmp_path, family, precision, tolerance):
    options = {"use_rslora": True, "lora_alpha": 2, "rank_pattern": {"k_proj": 2}}
    model = adapted(saved(tmp_path, family), tmp_path / "lora", **options)
    adapter = load_adapter(tmp_path / "lora", load._shapes(tmp_path), CPU)
    network, tokens = network_of(tmp_path, device="cpu", precision=precision), list(range(5, 25))
    with torch.inference_mode():
        feeds = [Feed(KeyValues(), tokens, 3, each) for each in (None, adapter, None)]
        before, within, after = network.logits(network.forward(feeds)).split(3)
        changed = model(torch.tensor([tokens])).logits[0, -3:]
        with model.disable_adapter():
            plain = model(torch.tensor([tokens])).logits[0, -3:]
    for ours, theirs in ((before, plain), (within, changed), (after, plain)):
        assert (ours - theirs).norm() / theirs.norm() < tolerance
    assert (changed - plain).norm() / plain.norm() > 0.5


def test_a_request_gets_pefts_text_and_leaves_the_cache_to_others(tiny_folder, tmp_path):
    torch.set_num_threads(1)
    base = transformers.AutoModelForCausalLM.from_pretrained(tiny_folder, dtype=torch.float32)
    model = adapted(base, tmp_path, lora_alpha=4)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_folder)
    prompt = tokenizer.apply_chat_template(FRANCE, add_generation_prompt=True, return_tensors="pt")
    tokens = model.generate(**prompt, max_new_tokens=8, do_sample=False)[0]
    expected = tokenizer.decode(tokens[prompt["input_ids"].shape[1] :], skip_special_tokens=True)
    settings = ModelSettings(
        name=TINY, device="cpu", precision="float32", threads=1, adapters={"form": tmp_path}
    )
    service = Service(TINY, Tokens(TOKEN), settings.adapters)
    service.engine = start_engine(tiny_folder, settings, ServeSettings(), print)
    here = Embedded(service.engine, TINY)
    with served(service) as url:
        remote = Endpoint(Connection(f"{url}/v1", TOKEN, 120), None)
        assert here.has_adapter("form") and remote.has_adapter("form")
        plain, cold, warm, again = (
            backend.complete(FRANCE, adapter=name, max_tokens=8)
            for backend, name in ((here, "other"), (here, "form"), (remote, "form"), (remote, None))
        )
    here.close()
    assert cold.text == warm.text == expected != plain.text == again.text
    assert (plain.adapter, cold.adapter, warm.adapter) == (None, "form", "form")
    assert cold.cached_tokens == 0 < warm.cached_tokens == again.cached_tokens


def configured(**changes):
    def change(folder):
        path = folder / "adapter_config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))

    return change


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (configured(use_dora=True), "only plain LoRA"),
        (configured(init_lora_weights="pissa"), "only plain LoRA"),
        (lambda folder: saved(folder.parent, "llama", hidden_size=32), "another model"),
        (lambda folder: (folder / "adapter_model.safetensors").write_text("half"), "header"),
        (lambda folder: (folder / "adapter_config.json").unlink(), "adapter_config.json"),
    ],
)
def test_an_adapter_that_would_be_applied_wrongly_is_refused(tmp_path, spoil, words):
    adapted(saved(tmp_path, "llama"), tmp_path / "lora")
    spoil(tmp_path / "lora")
    with pytest.raises(BatchmateError, match=f"Cannot use the adapter.*{words}"):
        load_adapter(tmp_path / "lora", load._shapes(tmp_path), CPU)
