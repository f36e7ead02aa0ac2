"""LoRA adapters in peft's format. They run beside the weights, which stay as they are."""

import hashlib
import json
import math
import re
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load
from torch import Tensor

from assistant.errors import BatchmateError
from assistant.files import read_text
from assistant.model.completion import Json

PROJECTION = r"model\.layers\.\d+\.(?:self_attn\.[qkvo]|mlp\.(?:gate|up|down))_proj"
_FACTOR = re.compile(rf"base_model\.model\.({PROJECTION})\.lora_[AB]\.weight")
_VARIANTS = ("use_dora", "alpha_pattern", "alora_invocation_tokens", "layer_replication")
# Other ways to start training change the base weights too.
_PLAIN_STARTS = (True, False, "gaussian", "eva", "orthogonal")


@dataclass(frozen=True, eq=False)
class Adapter:
    factors: dict[str, tuple[Tensor, Tensor]]
    """For each projection: into the low rank, and out of it with the scale applied."""
    digest: int

    def add(self, name: str, inputs: Tensor, outputs: Tensor) -> None:
        if name in self.factors:
            down, up = self.factors[name]
            if down.device != inputs.device:  # Its layer is on another GPU.
                down, up = self.factors[name] = down.to(inputs.device), up.to(inputs.device)
            outputs += inputs.float() @ down @ up


def load_adapter(folder: Path, shapes: dict[str, list[int]], device: torch.device) -> Adapter:
    """`shapes` are those of the model's own weights."""
    try:
        settings = read_text(folder / "adapter_config.json", 1_000_000)
        stored = (folder / "adapter_model.safetensors").read_bytes()
        factors = _factors(json.loads(settings), load(stored), shapes, device)
    except (OSError, ValueError, LookupError, TypeError, SafetensorError, BatchmateError) as error:
        raise BatchmateError(
            f"Cannot use the adapter in {folder}: {str(error).rstrip('.')}. "
            "Correct or remove it under [model.adapters]."
        ) from error
    return Adapter(factors, int(hashlib.sha256(settings.encode() + stored).hexdigest()[:16], 16))


def _factors(
    config: Json, tensors: dict[str, Tensor], shapes: dict[str, list[int]], device: torch.device
) -> dict[str, tuple[Tensor, Tensor]]:
    plain = config["peft_type"] == "LORA" and config.get("init_lora_weights", True) in _PLAIN_STARTS
    if not plain or any(map(config.get, _VARIANTS)) or not all(map(_FACTOR.fullmatch, tensors)):
        raise ValueError("only plain LoRA on the attention and MLP projections is supported")
    factors = {}
    for name in {match[1] for match in map(_FACTOR.fullmatch, tensors) if match}:
        down, up = (tensors[f"base_model.model.{name}.lora_{side}.weight"] for side in "AB")
        if shapes.get(f"{name}.weight") != [up.shape[0], down.shape[1]] or up.shape[1] != len(down):
            raise ValueError("it was made for another model")
        scale = config["lora_alpha"] / (math.sqrt if config.get("use_rslora") else float)(len(down))
        factors[name] = down.float().T.to(device), (up.float().T * scale).to(device)
    return factors
