"""Static 8-bit quantisation. With fixed grids, a sentence's scores do not depend on the others in its batch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from causemine.extractor.network.tagger import Tagger
from causemine.extractor.tokens import Tokeniser
from causemine.extractor.training.examples import Example, collate, plan_epoch
from causemine.extractor.weights import quantise

SAMPLE_BATCHES = 24
# The share of an outlying input channel's range that moves into the weights (SmoothQuant, Xiao et al. 2023).
MIGRATION = 0.85


def quantise_tagger(tagger: Tagger, examples: Sequence[Example], tokeniser: Tokeniser) -> dict[str, np.ndarray]:
    ranges = _input_ranges(tagger, examples, tokeniser)
    weights: dict[str, np.ndarray] = {}
    for name, tensor in tagger.state_dict().items():
        values = tensor.cpu().numpy()
        if name in ranges:
            low, high = ranges[name]
            reach, weight_reach = np.maximum(-low, high).clip(1e-2), np.abs(values).max(axis=0).clip(1e-4)
            gain = weight_reach ** (1 - MIGRATION) / reach**MIGRATION
            gain *= 255 / ((high * gain).max() - (low * gain).min())
            zero = np.rint(-(low * gain).min())
            weights |= {f"{name}.input_gain": gain, f"{name}.input_zero": np.array([zero], dtype=np.uint8)}
            values = values / gain
        weights |= quantise(name, values)
    return weights


def _input_ranges(tagger: Tagger, examples: Sequence[Example], tokeniser: Tokeniser) -> dict[str, np.ndarray]:
    """For each matrix in the encoder's layers, the least and greatest value of each input channel, with 0 between."""
    ranges: dict[nn.Module, Tensor] = {}

    def observe(module: nn.Module, inputs: tuple[Tensor]) -> None:
        seen = [inputs[0][mask], ranges.get(module, inputs[0].new_zeros(1, inputs[0].shape[-1]))]
        ranges[module] = torch.stack(torch.aminmax(torch.cat(seen), dim=0))

    linears = {name: module for name, module in tagger.encoder.named_modules() if isinstance(module, nn.Linear)}
    hooks = [module.register_forward_pre_hook(observe) for module in linears.values()]
    encoder, device = tagger.encoder, tagger.encoder.words.weight.device
    with torch.inference_mode():
        for indices in plan_epoch(examples, 512, np.random.default_rng(0))[:SAMPLE_BATCHES]:
            batch, _ = collate([examples[index] for index in indices], tokeniser)
            ids, mask = (torch.as_tensor(array, device=device) for array in (batch.ids, batch.piece_mask))
            encoder(encoder.embed(ids), mask, 0, len(encoder.layers))
    for hook in hooks:
        hook.remove()
    return {f"encoder.{name}.weight": ranges[module].cpu().numpy() for name, module in linears.items()}
