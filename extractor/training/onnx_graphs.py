"""Write the weightless ONNX graphs. Beside each, a `.weights` file lists the tensors that it is fed, and in what form.

The heads are traced from their torch modules. The encoder is spelled out, because it needs int8 operators.
"""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from causemine.extractor.network.tagger import Tagger
from causemine.extractor.recipe import EncoderShape
from causemine.extractor.runtime.onnx_backend import PROBE_SIZE
from causemine.extractor.weights import Weights

OPSET = 20
CONTRIB = "com.microsoft"
CONTRIB_OPERATORS = {"QAttention", "MatMulIntegerToFloat"}


class Graph:
    def __init__(self, weights: Weights) -> None:
        self.weights, self.proto = weights, onnx.GraphProto(name="causemine")
        self.uses: dict[str, str] = {}

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output, domain = f"{operator}_{len(self.proto.node)}", CONTRIB if operator in CONTRIB_OPERATORS else ""
        self.proto.node.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def constant(self, values: Any) -> str:
        return self.node("Constant", value=numpy_helper.from_array(np.asarray(values)))

    def weight(self, name: str, form: str = "stored") -> str:
        values = self.weights[name].T if form == "transposed" else self.weights[name]
        kind = TensorProto.FLOAT if form == "expanded" else helper.np_dtype_to_tensor_dtype(values.dtype)
        tensor = TensorProto(name=name, dims=values.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        tensor.external_data.add(key="location", value="supplied-at-load")
        self.proto.initializer.append(tensor)
        self.uses[name] = form
        return name

    def trace(self, module: nn.Module, prefix: str, inputs: dict[str, Tensor], outputs: list[str]) -> None:
        """Add a torch module. The first two axes of its inputs may be of any size."""
        buffer = io.BytesIO()
        axes = {name: [0] if name == "pairs" else [0, 1] for name in inputs}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                module, tuple(inputs.values()), buffer, input_names=list(inputs), output_names=outputs,  # type: ignore[arg-type]
                dynamic_axes=axes, opset_version=OPSET, do_constant_folding=False, dynamo=False,
            )  # fmt: skip
        traced = onnx.load_from_string(buffer.getvalue()).graph
        for tensor in traced.initializer:
            name = self.weight(f"{prefix}.{tensor.name}", "expanded")
            self.proto.node.append(helper.make_node("Identity", [name], [tensor.name]))
        made = {output for node in self.proto.node for output in node.output}
        self.proto.input.extend(given for given in traced.input if given.name not in made)
        self.proto.node.extend(traced.node)
        self.proto.output.extend(onnx.ValueInfoProto(name=name) for name in outputs)

    def save(self, folder: Path, name: str) -> None:
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(CONTRIB, 1)]
        model = helper.make_model(self.proto, opset_imports=opsets, ir_version=9)
        (folder / f"{name}.onnx").write_bytes(model.SerializeToString())
        (folder / f"{name}.weights").write_text("".join(f"{key} {form}\n" for key, form in self.uses.items()))


def write_graphs(tagger: Tagger, shape: EncoderShape, weights: Weights, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    _overflow_probe().save(folder, "overflow")
    states, mask = torch.zeros(2, 5, shape.width), torch.ones(2, 5, dtype=torch.bool)
    for first, last in zip([0, *tagger.depths], tagger.depths, strict=False):
        graph = _encoder(Graph(weights), shape, first, last)
        if str(last) in tagger.gates:
            graph.trace(tagger.gates[str(last)], f"gates.{last}", {"states": states, "mask": mask}, ["gate"])
        graph.save(folder, f"encoder-{last}")
    for depth, exit_ in tagger.exits.items():
        graph = Graph(weights)
        graph.trace(exit_, f"exits.{depth}", {"states": states, "mask": mask}, ["words", "emissions"])
        graph.save(folder, f"tags-{depth}")
        if isinstance(exit_.pairs, nn.Module):
            inputs = {"states": exit_(states, mask)[0], "mask": mask, "pairs": torch.tensor([[0, 0, 1, 2, 3]] * 3)}
            graph = Graph(weights)
            graph.trace(exit_.pairs, f"exits.{depth}.pairs", inputs, ["logits"])
            graph.save(folder, f"pairs-{depth}")


def _overflow_probe() -> Graph:
    """One integer matrix product, with which the runtime tries the CPU that it finds itself on."""
    graph = Graph({"matrix": np.zeros((PROBE_SIZE, PROBE_SIZE), dtype=np.int8)})
    graph.proto.input.append(helper.make_tensor_value_info("inputs", TensorProto.UINT8, None))
    graph.proto.output.append(onnx.ValueInfoProto(name=graph.node("MatMulInteger", "inputs", graph.weight("matrix"))))
    return graph


def _encoder(graph: Graph, shape: EncoderShape, first: int, last: int) -> Graph:
    node, weight, one = graph.node, graph.weight, graph.constant(np.float32(1))

    def norm(states: str, name: str) -> str:
        return node(
            "LayerNormalization", states, weight(f"{name}.weight"), weight(f"{name}.bias"), epsilon=shape.epsilon
        )

    def on_grid(states: str, name: str) -> tuple[str, str, str, str, str]:
        """The 8-bit input of a matrix, the input's zero, and the matrix with its scales and bias."""
        zero = graph.constant(graph.weights[f"{name}.weight.input_zero"][0])
        grid = node("QuantizeLinear", node("Mul", states, weight(f"{name}.weight.input_gain")), one, zero)
        return (
            grid,
            zero,
            weight(f"{name}.weight", "transposed"),
            weight(f"{name}.weight.scale"),
            weight(f"{name}.bias"),
        )

    def linear(states: str, name: str) -> str:
        grid, zero, matrix, scale, bias = on_grid(states, name)
        return node("MatMulIntegerToFloat", grid, matrix, one, scale, zero, "", bias)

    graph.proto.input.append(
        helper.make_tensor_value_info("inputs", TensorProto.FLOAT if first else TensorProto.INT64, None)
    )
    states = "inputs"
    if not first:
        words = node("Cast", node("Gather", weight("encoder.words.weight"), "inputs"), to=TensorProto.FLOAT)
        scales = node("Unsqueeze", node("Gather", weight("encoder.words.weight.scale"), "inputs"), graph.constant([2]))
        length = node("Shape", "inputs", start=1)
        positions = node("Slice", weight("encoder.positions.weight", "expanded"), graph.constant([0]), length)
        states = norm(node("Add", node("Mul", words, scales), positions), "encoder.norm")
    for layer in (f"encoder.layers.{index}" for index in range(first, last)):
        grid, zero, matrix, scale, bias = on_grid(states, f"{layer}.qkv")
        context = node("QAttention", grid, matrix, bias, one, scale, "", zero, num_heads=shape.heads)
        states = norm(node("Add", states, linear(context, f"{layer}.mix")), f"{layer}.mix_norm")
        inner = node("Gelu", linear(states, f"{layer}.expand"))
        states = norm(node("Add", states, linear(inner, f"{layer}.contract")), f"{layer}.norm")
    graph.proto.node[-1].output[0] = "states"
    graph.proto.output.append(onnx.ValueInfoProto(name="states"))
    return graph
