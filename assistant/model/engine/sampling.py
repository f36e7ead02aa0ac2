"""Scoring a pass's outputs, and choosing among the allowed tokens."""

import torch
from torch import Tensor

from assistant.model.engine.attention import Network

_FEW_TOKENS = 1024


class Scores:
    """The output head is a tenth of the model, so it runs once a pass, and only if needed."""

    def __init__(self, network: Network, rows: Tensor) -> None:
        self._network = network
        self._rows = rows
        self._all: Tensor | None = None

    def of(self, row: int, allowed: Tensor | None) -> Tensor:
        """One row's logits for the allowed tokens, or for all."""
        if allowed is not None and len(allowed) <= _FEW_TOKENS:
            tokens = allowed.to(self._network.device)
            return self._network.logits(self._rows[row : row + 1], tokens)[0].cpu()
        if self._all is None:
            self._all = self._network.logits(self._rows)
        logits = self._all[row].cpu()  # The rows after a wrong guess never leave the GPU.
        return logits if allowed is None else logits.index_select(0, allowed)


def pick(logits: Tensor, temperature: float, top_p: float, generator: torch.Generator) -> int:
    if temperature < 1e-4:
        return int(logits.numpy().argmax())
    chances = (logits / temperature).softmax(-1)
    if top_p < 1:
        ranked, order = chances.sort(descending=True)
        chances[order[1:][ranked.cumsum(0)[:-1] >= top_p]] = 0
    return int(torch.multinomial(chances, 1, generator=generator))
