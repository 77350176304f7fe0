"""Sentences to word pieces, held in flat arrays so that nothing loops over tokens in Python."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, normalizers

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float32]

MOST_KNOWN_CHARACTERS = 2_000_000
# The tokenizer would join the words around some spaces that str.split breaks at, and refuses lone surrogates.
UNREADABLE = re.compile(r"[^\S ]|[\ud800-\udfff]")
# Typographic forms that must not change a result.
PLAIN_FORMS = {"[‘’‚‛′`]": "'", "[“”„‟]": '"', "[‐‑‒–−]": "-"}
SPACE_PIECE = "Ġ"  # how RoBERTa's pieces spell the space that starts a word


@dataclass(frozen=True, slots=True)
class Batch:
    """Padded rows of pieces, each between its two marker tokens, and where each word's first piece stands."""

    ids: Ints  # [rows, pieces]
    piece_mask: Bools
    words: Ints  # [rows, words]
    word_mask: Bools


class Tokeniser:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        vocabulary = tokenizer.get_vocab()
        if "[CLS]" in vocabulary:
            self.opening, self.closing = vocabulary["[CLS]"], vocabulary["[SEP]"]
            first = [index for piece, index in vocabulary.items() if not piece.startswith("##")]
        else:
            self.opening, self.closing = vocabulary["<s>"], vocabulary["</s>"]
            first = [index for piece, index in vocabulary.items() if piece.startswith(SPACE_PIECE)]
        self.starts_word = np.zeros(len(vocabulary), dtype=bool)
        self.starts_word[first] = True
        self.starts_word[[self.opening, self.closing]] = False
        # A user's text may spell out "[SEP]"; it stays text.
        tokenizer.encode_special_tokens = True
        self._known: dict[str, bytes] = {}
        self._known_characters = 0

    def pieces(self, sentences: Sequence[str]) -> tuple[Ints, Ints]:
        """All sentences' piece ids end to end, and the `len(sentences) + 1` bounds between them."""
        # Text repeats its words, so looking each up costs a fraction of tokenising it again.
        words = list(map(str.split, sentences))
        if self._known_characters > MOST_KNOWN_CHARACTERS:
            self._known, self._known_characters = {}, 0
        known = self._known
        new = list(set(chain.from_iterable(words)).difference(known))
        self._known_characters += sum(map(len, new))
        encoded = self.tokenizer.encode_batch_fast(_plain(new), add_special_tokens=False)
        for word, row in zip(new, encoded, strict=True):
            known[word] = array("i", row.ids).tobytes()
        rows = [b"".join(map(known.__getitem__, sentence)) for sentence in words]
        ids = np.frombuffer(b"".join(rows), np.int32)
        return ids.astype(np.int64), np.cumsum([0, *map(len, rows)]) // ids.itemsize

    def word_offsets(self, sentences: Sequence[str]) -> Iterator[Ints]:
        """For each sentence, its words' code point ranges as [words, 2]."""
        for row in self.tokenizer.encode_batch(_plain(sentences), add_special_tokens=False):
            offsets = np.array(row.offsets, dtype=np.int64).reshape(-1, 2)
            first = self.starts_word[row.ids]
            yield np.stack([offsets[first, 0], offsets[np.roll(first, -1), 1]], axis=1)

    def words(self, sentences: Sequence[str]) -> Iterator[tuple[list[str], Ints]]:
        """Each sentence's words, with their offsets."""
        for sentence, offsets in zip(_plain(sentences), self.word_offsets(sentences), strict=True):
            yield [sentence[start:end] for start, end in offsets.tolist()], offsets

    def pad(self, ids: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Bools]:
        """The rows `ids[start:end]` between their markers, and which places are not padding."""
        lengths = (ends - starts)[:, None]
        place = np.arange(lengths.max() + 2)
        rows = np.where(place <= lengths, ids.take(starts[:, None] + place - 1, mode="clip"), self.closing)
        rows[:, 0] = self.opening
        return rows, place <= lengths + 1

    def batch(self, ids: Ints, starts: Ints, ends: Ints) -> Batch:
        """None of the rows may be empty."""
        rows, mask = self.pad(ids, starts, ends)
        first = self.starts_word[rows]
        counts = first.sum(axis=1)
        words = np.argsort(~first, axis=1, kind="stable")[:, : counts.max()]
        return Batch(rows, mask, words, np.arange(counts.max()) < counts[:, None])

    def windows(self, ids: Ints, size: int) -> list[tuple[int, int]]:
        """Ranges of at most `size` pieces that cover one sentence, overlap by half and start at words."""
        if len(ids) <= size:
            return [(0, len(ids))]
        cuts = np.append(np.flatnonzero(self.starts_word[ids]), len(ids))
        ranges, first = [], 0
        while True:
            start = int(cuts[first])
            last = max(int(np.searchsorted(cuts, start + size, "right")) - 1, first + 1)
            ranges.append((start, min(int(cuts[last]), start + size)))
            if last == len(cuts) - 1:
                return ranges
            first = min(int(np.searchsorted(cuts, start + size // 2)), last)


def plain_tokeniser(tokenizer: Tokenizer) -> Tokeniser:
    """Make a pretrained tokenizer read typographic forms as plain ones, and neither pad nor cut."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    steps = [normalizers.NFKC(), *(normalizers.Replace(Regex(form), plain) for form, plain in PLAIN_FORMS.items())]
    tokenizer.normalizer = normalizers.Sequence([*steps, tokenizer.normalizer] if tokenizer.normalizer else steps)
    return Tokeniser(tokenizer)


def _plain(texts: Sequence[str]) -> list[str]:
    return [text if text.isprintable() else UNREADABLE.sub(" ", text) for text in texts]


def batches_by_budget(lengths: Ints, budget: int) -> Iterator[Ints]:
    """Group ascending `lengths` into runs of positions whose padded size stays within the budget."""
    start = 0
    while start < len(lengths):
        reach = lengths[start : start + max(budget // max(int(lengths[start]), 1), 1)]
        count = max(int((reach * np.arange(1, len(reach) + 1) <= budget).sum()), 1)
        yield np.arange(start, start + count)
        start += count
