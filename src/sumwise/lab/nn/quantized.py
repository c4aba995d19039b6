"""Eight-bit weights: the layers that are exported to ONNX, and the way back to floats."""

from collections import defaultdict
from collections.abc import Callable

import torch
from torch import Tensor, nn

_LEVELS = 127
# Smaller tables and maps are not worth their rounding error.
_LEAST_ROWS = 1000
_LEAST_OUTPUTS = 16


def _scale_of(rows: Tensor) -> Tensor:
    """[..., columns] -> [..., 1]: the step that fits each row into eight bits."""
    return rows.abs().amax(dim=-1, keepdim=True).clamp(min=1e-12) / _LEVELS


class QuantizedLinear(nn.Module):
    """For export only: its operators exist in ONNX Runtime, not in torch.

    It differs from ONNX Runtime's stock dynamic quantisation in three ways:
    - Each input row has its own scale. One scale for a batch lets a problem's batch mates set its precision.
    - A transformer has a few input channels far larger than the rest. `int8_smoothing` shrinks them, and the
      weights grow to match (as in SmoothQuant).
    - AVX2 adds neighbouring products in 16 bits and saturates, so each pair of weights must fit eight bits too.
    """

    int8_columns: Tensor
    int8_scale: Tensor
    int8_smoothing: Tensor

    def __init__(self, linear: nn.Linear, input_sizes: Tensor) -> None:
        """`input_sizes` [inputs] is the root mean square of each input channel."""
        super().__init__()
        smoothing = (input_sizes / input_sizes.median().clamp(min=1e-12)).clamp(min=1).rsqrt()
        weight = linear.weight.detach() / smoothing  # [outputs, inputs]
        pair_sums = nn.functional.pad(weight, (0, linear.in_features % 2)).unflatten(1, (-1, 2)).sum(dim=-1)
        scale = torch.maximum(_scale_of(weight), _scale_of(pair_sums))
        self.register_buffer("int8_columns", (weight / scale).round().to(torch.int8).T.contiguous())
        self.register_buffer("int8_scale", scale[:, 0].clone())
        self.register_buffer("int8_smoothing", smoothing)
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        """[..., inputs] -> [..., outputs]"""
        one, middle = torch.tensor(1.0), torch.tensor(128, dtype=torch.uint8)
        inputs = inputs * self.int8_smoothing
        scale = _scale_of(inputs)
        rounded = torch.onnx.ops.symbolic(
            "QuantizeLinear", (inputs / scale, one, middle), dtype=torch.uint8, shape=inputs.shape
        )
        product = torch.onnx.ops.symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (rounded, self.int8_columns, one, self.int8_scale, middle),
            dtype=torch.float32,
            shape=(*inputs.shape[:-1], len(self.int8_scale)),
            version=1,
        )
        return product * scale if self.bias is None else product * scale + self.bias


class QuantizedEmbedding(nn.Module):
    int8_rows: Tensor
    int8_scale: Tensor

    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        weight = embedding.weight.detach()
        self.register_buffer("int8_scale", _scale_of(weight))
        self.register_buffer("int8_rows", (weight / self.int8_scale).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        """[...] -> [..., width]"""
        return nn.functional.embedding(ids, self.int8_rows).float() * nn.functional.embedding(ids, self.int8_scale)


def quantize(network: nn.Module, exercise: Callable[[], object]) -> None:
    """Swap in the eight-bit layers, in place. `exercise` runs the network on typical input."""
    input_sizes = _measure_inputs(network, exercise)
    for name, layer in list(network.named_modules()):
        if type(layer) is nn.Linear and layer.out_features >= _LEAST_OUTPUTS:
            network.set_submodule(name, QuantizedLinear(layer, input_sizes.get(layer, torch.ones(layer.in_features))))
        elif type(layer) is nn.Embedding and layer.num_embeddings >= _LEAST_ROWS:
            network.set_submodule(name, QuantizedEmbedding(layer))


def _measure_inputs(network: nn.Module, exercise: Callable[[], object]) -> dict[nn.Module, Tensor]:
    squares: dict[nn.Module, list[Tensor]] = defaultdict(list)

    def note(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        squares[layer].append(inputs[0].detach().flatten(0, -2).square().mean(dim=0))

    hooks = [layer.register_forward_pre_hook(note) for layer in network.modules() if type(layer) is nn.Linear]
    exercise()
    for hook in hooks:
        hook.remove()
    return {layer: torch.stack(seen).mean(dim=0).sqrt() for layer, seen in squares.items()}


def dequantize(stored: dict[str, Tensor]) -> dict[str, Tensor]:
    """The state of a quantized network, as the state of the network that it was made from."""
    state = {}
    for name, tensor in stored.items():
        layer, _, kind = name.rpartition(".")
        if kind == "int8_columns":
            state[f"{layer}.weight"] = (tensor * stored[f"{layer}.int8_scale"]).T * stored[f"{layer}.int8_smoothing"]
        elif kind == "int8_rows":
            state[f"{layer}.weight"] = tensor * stored[f"{layer}.int8_scale"]
        elif not kind.startswith("int8_"):
            state[name] = tensor
    return state
