"""Saving the transformer as two 8-bit ONNX graphs, beside its tokenizer."""

from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor, nn

from network import Network


class _Lower(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor) -> Tensor:
        return self.network.lower(ids)


class _Upper(_Lower):
    """One graph answers for a post and for a pair, so that the weights are stored once."""

    def forward(self, states: Tensor, roles: Tensor) -> tuple[Tensor, ...]:
        network = self.network
        states = network.upper(states + network.unmatched(states, roles), roles)
        edges, relation = network.heads["edges"](states), network.of_pair(states[None], roles[None])
        return *network.of_post(states.mean(0, keepdim=True)), edges, relation


def export(network: Network, tokenizer: Tokenizer, folder: Path) -> None:
    ids = torch.arange(9)
    graphs = {
        "lower": (_Lower(network), {"ids": ids}, ["states"]),
        "upper": (
            _Upper(network),
            {"states": network.lower(ids).detach(), "roles": ids + 1},
            ["post", "vector", "edges", "relation"],
        ),
    }
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    for name, (graph, inputs, outputs) in graphs.items():
        with TemporaryDirectory() as scratch:
            torch.onnx.export(
                graph.eval(),
                tuple(inputs.values()),
                whole := f"{scratch}/whole.onnx",
                input_names=list(inputs),
                output_names=outputs,
                dynamic_axes={each: {0: "pieces"} for each in inputs},
                opset_version=20,
                dynamo=False,
            )
            # Seven bits cannot overflow on processors without VNNI, so all give one result.
            quantize_dynamic(
                whole,
                folder / f"{name}.onnx",
                ["MatMul"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
