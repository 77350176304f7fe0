"""An LSTM's steps with dropout on its state, which torch's fused LSTM does not have."""

from typing import Any

import torch
from torch import Tensor


class DroppedRecurrence(torch.autograd.Function):
    """Left to autograd, every step would make and add a whole gradient of the weights. Here one product gives it."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, kept: Tensor) -> Tensor:
        """From the inputs' part of the gates [steps, rows, 4 * size] to the states; `kept` is [rows, size]."""
        steps, (rows, size) = len(inputs), kept.shape
        gates = inputs.to(kept.dtype, copy=True)
        enter, forget, content, leave = (gate.unbind() for gate in gates.chunk(4, 2))
        cells, states = kept.new_zeros(2, steps + 1, rows, size)
        weight = weight.to(inputs.dtype)
        cell, state, transposed = cells.unbind(), states.unbind(), weight.T
        for step, gate in enumerate(gates):
            gate += (state[step] * kept).to(weight.dtype) @ transposed
            squashed = content[step].tanh()
            gate.sigmoid_()
            content[step].copy_(squashed)
            torch.addcmul(forget[step] * cell[step], enter[step], squashed, out=cell[step + 1])
            torch.mul(leave[step], cell[step + 1].tanh(), out=state[step + 1])
        context.save_for_backward(gates, cells, states, weight, kept)
        return states[1:].clone()

    @staticmethod
    def backward(context: Any, from_above: Tensor) -> tuple[Tensor, Tensor, None]:  # type: ignore[override]
        gates, cells, states, weight, kept = context.saved_tensors
        enter, forget, content, leave = gates.chunk(4, 2)
        squashed = cells[1:].tanh()
        # Each gate's slope, which the loop scales by the gradient of the cell or, for the last gate, of the state.
        slopes = [content * enter * (1 - enter), cells[:-1] * forget * (1 - forget), enter * (1 - content.square())]
        slope = torch.stack([*slopes, squashed * leave * (1 - leave)], dim=2)
        through = leave * (1 - squashed.square())
        of_gates = torch.empty_like(gates, dtype=weight.dtype)
        of_cell, from_later = torch.zeros_like(kept), torch.zeros_like(kept)
        for step in reversed(range(len(gates))):
            of_state = torch.addcmul(from_above[step], from_later, kept)
            of_cell.addcmul_(of_state, through[step])
            slope[step, :, :3].mul_(of_cell[:, None])
            slope[step, :, 3].mul_(of_state)
            from_later = of_gates[step].copy_(slope[step].flatten(1)) @ weight
            of_cell.mul_(forget[step])
        return of_gates, of_gates.flatten(0, 1).T @ (states[:-1] * kept).flatten(0, 1).to(weight.dtype), None
