"""Cutting a long text between sentences, so that no worker holds all of it and several can share it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from causemine.pipeline.documents import Document
from causemine.pipeline.sentences import MAX_SENTENCE, split_sentences

MAX_PIECE = 100_000
_WINDOW = 3 * MAX_SENTENCE


def cut_into_pieces(document: Document, blocks: Iterable[str]) -> Iterator[Document]:
    """Copies of the document whose texts add up to the blocks. Where they are cut depends on the text alone."""
    text, done = "", document.text_start
    try:
        for block in blocks:
            text += block
            start = 0
            # What is left after a cut is never so short that its language cannot be told.
            while len(text) - start > MAX_PIECE:
                end = _cut_before(text, start + MAX_PIECE - 1000)
                yield replace(document, text=text[start:end], text_start=done)
                done += end - start
                start = end
            text = text[start:]
    except Exception:
        # The sentences before the damage are sound. The last one may have lost the words that turn its meaning.
        if whole := split_sentences(text)[:-1]:
            yield replace(document, text=text[: whole[-1][1]], text_start=done)
        raise
    if text:
        yield replace(document, text=text, text_start=done)


def _cut_before(text: str, end: int) -> int:
    offset = end - _WINDOW
    # The first and the last sentence of the window are cut short, so the boundaries beside them are unsure.
    starts = [start for start, _ in split_sentences(text[offset:end])][1:]
    if not starts:
        return max(text.rfind(" ", offset, end), offset) + 1
    return offset + starts[-2 if len(starts) > 1 else -1]
