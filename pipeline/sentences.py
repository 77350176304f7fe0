"""Splitting a text into sentences."""

import re

import sentencex

MAX_SENTENCE = 10_000


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, in code points, without the whitespace around it."""
    plain = re.sub(r"[^\S\n ]|(?<!\n)\n(?!\n)", " ", text)
    spans = []
    for found in sentencex.get_sentence_boundaries("en", plain):
        piece = plain[found["start_index"] : found["end_index"]]
        if stripped := piece.strip():
            start = found["start_index"] + piece.index(stripped[0])
            spans.append((start, start + len(stripped)))
    return spans
