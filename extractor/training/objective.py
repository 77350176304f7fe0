"""The training loss: the tags' likelihood, the pair classifier's and the gates', at every exit."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torchcrf import CRF

from causemine.extractor.evaluation.matching import ENOUGH_OVERLAP
from causemine.extractor.network.precision import mixed_precision
from causemine.extractor.network.spans import SpanExit
from causemine.extractor.network.tagger import Tagger
from causemine.extractor.recipe import Recipe
from causemine.extractor.scheme.crf import Transitions, viterbi
from causemine.extractor.scheme.schemes import SCHEMES
from causemine.extractor.scheme.tags import candidate_pairs, tags_to_spans
from causemine.extractor.tokens import Batch, Ints
from causemine.extractor.training.examples import Example
from causemine.extractor.training.span_loss import span_loss

MOST_GUESSES = 24  # pairs of a row; an untrained tagger proposes hundreds
SENTENCES_PER_TOKEN = 1 / 40  # scales a batch's loss so that every sentence weighs the same


class Objective(nn.Module):
    def __init__(self, tagger: Tagger, recipe: Recipe, moves: Transitions | None = None) -> None:
        """`moves` are the CRF's scores to start from."""
        super().__init__()
        self.tagger, self.settings, self.scheme = tagger, recipe.training, SCHEMES[recipe.heads.scheme]
        self.crf = CRF(len(self.scheme), batch_first=True) if recipe.heads.output == "crf" else None
        with torch.no_grad():
            for score, start in zip(self._scores(), moves or self.transitions(), strict=False):
                score.copy_(torch.tensor(start))

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def transitions(self) -> Transitions:
        return self.scheme.constrain(*(score.detach().cpu().numpy() for score in self._scores()))

    def _scores(self) -> tuple[Tensor, ...]:
        return (self.crf.start_transitions, self.crf.transitions, self.crf.end_transitions) if self.crf else ()

    def forward(self, examples: Sequence[Example], batch: Batch, tags: Ints) -> Tensor:
        device, tagger, settings = self.device, self.tagger, self.settings
        arrays = (batch.ids, batch.piece_mask, batch.words, batch.word_mask, [e.has_claim for e in examples])
        ids, piece_mask, words, word_mask, has_claim = (torch.as_tensor(array, device=device) for array in arrays)
        states, loss = tagger.encoder.embed(ids, [e.words for e in examples]), torch.zeros((), device=device)
        for first, depth in zip([0, *tagger.depths], tagger.depths, strict=False):
            with mixed_precision(device):
                states = tagger.encoder(states, piece_mask, first, depth)
            if str(depth) in tagger.gates:
                loss = loss + settings.gate_weight * _binary(tagger.gates[str(depth)](states, piece_mask), has_claim)
            if str(depth) not in tagger.exits:
                continue
            exit_, word_states = (
                tagger.exits[str(depth)],
                states[torch.arange(len(words), device=device)[:, None], words],
            )
            if isinstance(exit_, SpanExit):
                word_states = torch.cat([states[:, :1], word_states], dim=1)
                exit_loss = span_loss(exit_, word_states, word_mask, examples, settings.negative_spans)
            else:
                exit_loss = self._tag_loss(exit_, word_states, word_mask, examples, batch, tags)
            loss = loss + exit_loss * (1 if depth == tagger.depths[-1] else settings.early_exit_weight)
        return loss / (settings.batch_sentences or settings.batch_tokens * SENTENCES_PER_TOKEN)

    def _tag_loss(
        self, exit_: nn.Module, states: Tensor, mask: Tensor, examples: Sequence[Example], batch: Batch, tags: Ints
    ) -> Tensor:
        states, emissions = exit_(states, mask)
        truth = torch.as_tensor(self.scheme.encode(tags, batch.word_mask), device=self.device)
        if self.crf:
            loss = -self.crf(emissions, truth, mask, reduction="sum")
        else:
            loss = functional.cross_entropy(emissions[mask], truth[mask], reduction="sum")
        if isinstance(exit_.pairs, nn.Module):
            guessed = viterbi(np, emissions.detach().cpu().numpy(), batch.word_mask, self.transitions())
            found = _pairs(examples, tags, self.scheme.plain[guessed])
            pairs, targets = (torch.as_tensor(array, device=self.device) for array in found)
            if len(pairs):
                loss = loss + self.settings.pair_weight * _pair_loss(exit_.pairs(states, mask, pairs).float(), targets)
        return loss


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
