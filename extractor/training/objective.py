"""The training loss: the CRF's likelihood, the pair classifier's and the gates', at every exit."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torchcrf import CRF

from causemine.extractor.evaluation.matching import ENOUGH_OVERLAP
from causemine.extractor.network.tagger import Tagger
from causemine.extractor.recipe import Training
from causemine.extractor.scheme.crf import Transitions, constrain, viterbi
from causemine.extractor.scheme.tags import TAGS, allowed_moves, candidate_pairs, tags_to_spans
from causemine.extractor.tokens import Batch, Ints
from causemine.extractor.training.examples import Example

MOST_GUESSES = 24  # pairs of a row; an untrained tagger proposes hundreds
SENTENCES_PER_TOKEN = 1 / 40  # scales a batch's loss so that every sentence weighs the same


class Objective(nn.Module):
    def __init__(self, tagger: Tagger, settings: Training) -> None:
        super().__init__()
        self.tagger, self.settings = tagger, settings
        self.crf = CRF(len(TAGS), batch_first=True)
        opens, follows = map(torch.from_numpy, allowed_moves())
        with torch.no_grad():
            self.crf.start_transitions[~opens] = -10
            self.crf.transitions[~follows] = -10

    def transitions(self) -> Transitions:
        scores = (self.crf.start_transitions, self.crf.transitions, self.crf.end_transitions)
        return constrain(*(score.detach().cpu().numpy() for score in scores))

    def forward(self, examples: Sequence[Example], batch: Batch, tags: Ints) -> Tensor:
        device, tagger = self.crf.transitions.device, self.tagger
        arrays = (batch.ids, batch.piece_mask, batch.words, batch.word_mask, tags, [e.has_claim for e in examples])
        ids, piece_mask, words, word_mask, true_tags, has_claim = (torch.as_tensor(a, device=device) for a in arrays)
        states, loss = tagger.encoder.embed(ids), torch.zeros((), device=device)
        for first, depth in zip([0, *tagger.depths], tagger.depths, strict=False):
            with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
                states = tagger.encoder(states, piece_mask, first, depth)
            if str(depth) in tagger.gates:
                loss = loss + self.settings.gate_weight * _binary(
                    tagger.gates[str(depth)](states, piece_mask), has_claim
                )
            if str(depth) not in tagger.exits:
                continue
            exit_ = tagger.exits[str(depth)]
            word_states, emissions = exit_(states[torch.arange(len(words), device=device)[:, None], words], word_mask)
            exit_loss = -self.crf(emissions, true_tags, word_mask, reduction="sum")
            if isinstance(exit_.pairs, nn.Module):
                guessed = viterbi(np, emissions.detach().cpu().numpy(), batch.word_mask, self.transitions())
                pairs, targets = (torch.as_tensor(array, device=device) for array in _pairs(examples, tags, guessed))
                if len(pairs):
                    logits = exit_.pairs(word_states, word_mask, pairs).float()
                    exit_loss = exit_loss + self.settings.pair_weight * _pair_loss(logits, targets)
            loss = loss + exit_loss * (1 if depth == tagger.depths[-1] else self.settings.early_exit_weight)
        return loss / (self.settings.batch_tokens * SENTENCES_PER_TOKEN)


def _has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def _binary(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth.float(), reduction="sum")


def _pair_loss(logits: Tensor, targets: Tensor) -> Tensor:
    linked = targets[:, 0] == 1
    claims, truth = logits[linked], targets[linked]
    return (
        _binary(logits[:, 0], linked)
        + functional.cross_entropy(claims[:, 1:4], truth[:, 1], reduction="sum")
        + functional.cross_entropy(claims[:, 4:7], truth[:, 2], reduction="sum")
        + _binary(claims[:, 7:], truth[:, 3:]) / 2
    )


def _pairs(examples: Sequence[Example], true_tags: Ints, guessed_tags: Ints) -> tuple[Ints, Ints]:
    """The pairs of the labelled spans and of the tagger's own, and for each: link, relation, status, vague sides.

    A guessed pair is a claim if the scorer would accept its spans, so the link also learns when spans are wrong.
    """
    true, guessed = _tagged_pairs(true_tags), _tagged_pairs(guessed_tags)
    place_in_row = np.arange(len(guessed)) - np.searchsorted(guessed[:, 0], guessed[:, 0])
    pairs = np.unique(np.concatenate([true, guessed[place_in_row < MOST_GUESSES]]), axis=0)
    targets = np.zeros((len(pairs), 5), dtype=np.int64)
    for row, example in enumerate(examples):
        here = pairs[:, 0] == row
        if len(example.claims) and here.any():
            ours, theirs = example.counted[pairs[here, None, 1:]], example.counted[example.claims[None, :, :4]]
            starts, ends = np.s_[..., ::2], np.s_[..., 1::2]
            shared = (np.minimum(ours[ends], theirs[ends]) - np.maximum(ours[starts], theirs[starts])).clip(0)
            sizes = ours[ends] - ours[starts] + theirs[ends] - theirs[starts]
            overlap = (2 * shared / sizes.clip(1)).min(axis=2)  # [pairs, claims]
            targets[here, 0] = overlap.max(axis=1) >= ENOUGH_OVERLAP
            targets[here, 1:] = example.claims[overlap.argmax(axis=1), 4:]
    return pairs, targets


def _tagged_pairs(tags: Ints) -> Ints:
    spans = tags_to_spans(tags)
    causes, effects = candidate_pairs(spans)
    return np.concatenate([spans[causes, :3], spans[effects, 1:3]], axis=1)
