"""Labelled sentences as the network sees them: windows of pieces, with tags and claims counted in words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causemine.extractor.claim import RELATIONS, SIDES, STATUSES, LabelledSentence, Span
from causemine.extractor.evaluation.matching import counts_as_word
from causemine.extractor.recipe import Recipe
from causemine.extractor.scheme.tags import roles_of, spans_to_tags
from causemine.extractor.tokens import Batch, Ints, Tokeniser, batches_by_budget

SORTED_TOGETHER = 2000


@dataclass(frozen=True, slots=True)
class Example:
    ids: Ints
    tags: Ints
    claims: Ints  # [claims, 8]: cause start and end, effect start and end, relation, status, two vague sides
    counted: Ints  # before each word, how many words count in matching spans
    words: Sequence[str]  # empty unless the encoder reads whole words

    @property
    def has_claim(self) -> bool:
        return bool((self.claims[:, 6:].sum(axis=1) == 0).any())


def word_span(offsets: Ints, span: Span) -> Span:
    """The words that a range of code points touches."""
    first, last = np.searchsorted(offsets[:, 1], span.start, "right"), np.searchsorted(offsets[:, 0], span.end)
    return Span(int(first), int(last))


def examples_by_sentence(
    sentences: Sequence[LabelledSentence], tokeniser: Tokeniser, recipe: Recipe
) -> dict[LabelledSentence, list[Example]]:
    """One for each of a sentence's windows, or none if a claim fits in no window and would be learnt as no claim."""
    examples: dict[LabelledSentence, list[Example]] = {sentence: [] for sentence in sentences}
    sentences = list(examples)
    texts = [sentence.text for sentence in sentences]
    all_ids, bounds = tokeniser.pieces(texts)
    for index, (sentence, (words, offsets)) in enumerate(zip(sentences, tokeniser.words(texts), strict=True)):
        ids = all_ids[bounds[index] : bounds[index + 1]]
        if not len(ids):
            continue
        counted = np.cumsum([0, *map(counts_as_word, words)])
        rows = [
            [
                *word_span(offsets, claim.cause_span),
                *word_span(offsets, claim.effect_span),
                RELATIONS.index(claim.relation),
                STATUSES.index(claim.status),
                *(side in claim.vague for side in SIDES),
            ]
            for claim in sentence.claims
        ]
        claims = np.array(rows, dtype=np.int64).reshape(-1, 8)
        claims = claims[(claims[:, 0] < claims[:, 1]) & (claims[:, 2] < claims[:, 3])]
        words_before = np.cumsum([0, *tokeniser.starts_word[ids]])
        windows = tokeniser.windows(ids, recipe.encoder.window - 2)
        limits = words_before[np.array(windows)]
        holds = ((claims[:, :4] >= limits[:, :1, None]) & (claims[:, :4] <= limits[:, 1:, None])).all(axis=2)
        if not holds.any(axis=0).all():
            continue
        for (start, end), (first, last), held in zip(windows, limits.tolist(), holds, strict=True):
            inside = claims[held]
            inside[:, :4] -= first
            roles = roles_of((Span(*row[:2]), Span(*row[2:4])) for row in inside.tolist())
            tags = spans_to_tags(roles, last - first)
            example = Example(
                ids[start:end],
                tags,
                inside,
                counted[first : last + 1],
                words[first:last] if recipe.words.vectors else (),
            )
            examples[sentence].append(example)
    return examples


def plan_epoch(examples: Sequence[Example], budget: int, random: np.random.Generator, rows: int = 0) -> list[Ints]:
    """Shuffled batches of indices, of `rows` rows or else `budget` pieces. Like lengths go together, to pad less."""
    lengths = np.array([len(example.ids) + 2 for example in examples])
    order, batches = random.permutation(len(examples)), []
    for start in range(0, len(order), SORTED_TOGETHER):
        group = order[start : start + SORTED_TOGETHER]
        group = group[np.argsort(lengths[group], kind="stable")]
        cuts = batches_by_budget(np.ones_like(group), rows) if rows else batches_by_budget(lengths[group], budget)
        batches += [group[batch] for batch in cuts]
    return [batches[index] for index in random.permutation(len(batches))]


def collate(examples: Sequence[Example], tokeniser: Tokeniser) -> tuple[Batch, Ints]:
    bounds = np.cumsum([0, *(len(example.ids) for example in examples)])
    batch = tokeniser.batch(np.concatenate([example.ids for example in examples]), bounds[:-1], bounds[1:])
    tags = np.zeros_like(batch.words)
    tags[batch.word_mask] = np.concatenate([example.tags for example in examples])
    return batch, tags
