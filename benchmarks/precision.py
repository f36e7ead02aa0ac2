"""What int8 costs: perplexity and next-token agreement against transformers in bfloat16."""

import argparse
from pathlib import Path

from assistant.model.machine import tune_allocator

tune_allocator()

import torch  # noqa: E402
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer  # noqa: E402

from assistant.model.engine.attention import Feed, KeyValues  # noqa: E402
from assistant.model.engine.load import load_network  # noqa: E402
from assistant.model.settings import model_settings  # noqa: E402
from assistant.model.weights import obtain  # noqa: E402


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a file of prose")
    parser.add_argument("--tokens", type=int, default=768)
    arguments = parser.parse_args()
    settings = model_settings()
    folder = obtain(settings.local_name, print)
    tokens = AutoTokenizer.from_pretrained(folder).encode(arguments.text.read_text())
    tokens = tokens[: arguments.tokens]

    reference = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.bfloat16)
    expected = reference(torch.tensor([tokens])).logits[0].float()
    del reference
    network = load_network(folder, AutoConfig.from_pretrained(folder), settings, print)
    actual = network.logits(network.forward([Feed(KeyValues(), tokens, len(tokens))])).cpu()

    for name, logits in (("transformers, bfloat16", expected), ("engine", actual)):
        loss = torch.nn.functional.cross_entropy(logits[:-1], torch.tensor(tokens[1:]))
        print(f"{name}: perplexity {loss.exp():.2f} over {len(tokens)} tokens")
    print(f"same next token: {(expected.argmax(-1) == actual.argmax(-1)).float().mean():.1%}")


if __name__ == "__main__":
    main()
