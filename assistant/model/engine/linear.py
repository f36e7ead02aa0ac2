"""Matrix products: in floating point anywhere, in int8 where oneDNN or FBGEMM makes that fast.

Weights have a scale for each row, activations one for each token. A few channels of a language
model are far larger than the rest and would take the whole int8 range, so both sides are first
turned by the same Hadamard rotation, which spreads those channels and leaves the product as it was.
"""

import functools
import math
import warnings
from collections.abc import Callable

import torch
from torch import Tensor

Linear = Callable[[Tensor], Tensor]
_BLOCK = 64


def cpu_has(*features: str) -> bool:
    """Whether the processor has any of these instruction sets."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(feature) for feature in features)


def fast_int8() -> bool:
    return cpu_has("avx2") and bool(torch.backends.mkldnn.is_available())  # type: ignore[no-untyped-call]


def fast_bfloat16() -> bool:
    return cpu_has("avx512_bf16", "amx_bf16")


@functools.cache
def _hadamard(width: int, dtype: torch.dtype) -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < math.gcd(width, _BLOCK):
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return (matrix / math.sqrt(len(matrix))).to(dtype)


def _rotate(rows: Tensor) -> Tensor:
    matrix = _hadamard(rows.shape[1], rows.dtype)
    return (rows.reshape(-1, len(matrix)) @ matrix).view(rows.shape)


def quantize(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Int8 values, and the scale of each row."""
    values = torch.empty(weight.shape, dtype=torch.int8)
    scales = torch.empty(len(weight))
    for start in range(0, len(weight), 256):
        rows = _rotate(weight[start : start + 256].float())
        scale = _peaks(rows) / 127
        values[start : start + 256] = rows.div_(scale).round_()
        scales[start : start + 256] = scale[:, 0]
    return values, scales


def has_vnni() -> bool:
    return cpu_has("avx512_vnni", "avx_vnni", "amx_int8")


def _levels() -> int:
    """Without VNNI, pairs of products are summed in 16 bits, which 8-bit inputs overflow."""
    return 127 if has_vnni() else 63


def _peaks(rows: Tensor) -> Tensor:
    return rows.abs().amax(1, keepdim=True).clamp_(min=1e-12)


def int8_linear(values: Tensor, scales: Tensor) -> Linear:
    """Without VNNI, oneDNN rearranges the weights in every product. FBGEMM does so once."""
    has_fbgemm = torch.backends.quantized.engine in ("x86", "fbgemm") and hasattr(
        torch,
        "_make_per_channel_quantized_tensor",  # torch plans to remove it
    )
    return (FbgemmLinear if has_fbgemm and not has_vnni() else OneDnnLinear)(values, scales)


class FbgemmLinear:
    def __init__(self, values: Tensor, scales: Tensor) -> None:
        zeros = torch.zeros(len(scales), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):
            weight = torch._make_per_channel_quantized_tensor(values, scales.double(), zeros, 0)
        self._packed = torch.ops.quantized.linear_prepack(weight, None)
        self._levels = _levels()

    def __call__(self, rows: Tensor) -> Tensor:
        turned = _rotate(rows).float()
        peak = _peaks(turned)
        product: Tensor = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            turned.div_(peak), 1 / self._levels, self._levels + 1, self._packed
        )
        return product.mul_(peak).to(rows.dtype)


def _as_bytes(rows: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """With the peak of each row. Zero is at `levels + 1`; the cast truncates, so a half rounds."""
    peak = _peaks(rows)
    return rows.float().mul(levels / peak.float()).add_(levels + 1.5).to(torch.uint8), peak


class OneDnnLinear:
    as_bytes = staticmethod(_as_bytes)

    def __init__(self, values: Tensor, scales: Tensor) -> None:
        self._packed = torch.ops.onednn.qlinear_prepack(values.contiguous(), [64, values.shape[1]])
        self._zeros = torch.zeros(len(scales), dtype=torch.long)
        levels = _levels()
        self._zero = levels + 1
        self._levels = levels
        self._scales = scales / levels

    def __call__(self, rows: Tensor) -> Tensor:
        """The product, as float32 or bfloat16 like `rows`."""
        levels, peak = self.as_bytes(_rotate(rows), self._levels)
        product: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            *(levels, 1.0, self._zero),
            *(self._packed, self._scales, self._zeros, None),
            *(1.0, 0, rows.dtype, "none", [], ""),
        )
        return product.mul_(peak)


def float_linear(weight: Tensor) -> Linear:
    return functools.partial(torch.nn.functional.linear, weight=weight)
