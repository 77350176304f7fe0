"""Read pretrained word vectors, and keep those that a model will need."""

from collections.abc import Iterable, Iterator, Set
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from textwrap import shorten
from typing import TypeVar

import numpy as np

from causemine.extractor.errors import ExtractorError, require_extra
from causemine.extractor.network.words.flair_features import import_flair
from causemine.extractor.recipe import Words
from causemine.extractor.tokens import Floats
from causemine.extractor.word_tokens import can_be_word

READ_BY_FLAIR = (".bin", ".gensim")
Vector = TypeVar("Vector")


@contextmanager
def loading(name: str, setting: str) -> Iterator[None]:
    """Whatever goes wrong with a pretrained embedding, the error names it."""
    remedy = f"set {setting} to a file that you have, or to a name that flair can download"
    if (path := Path(name)).stem != name and not path.is_file():
        raise ExtractorError(f"the embedding {name!r} is not a file: {remedy}")
    try:
        yield
    except ExtractorError:
        raise
    except Exception as error:  # flair unpickles its files, which can fail in any way
        reason = shorten(str(error), 150) or type(error).__name__
        raise ExtractorError(f"cannot load the embedding {name!r} ({reason}): {remedy}") from None


def load_vectors(settings: Words, needed: Set[str]) -> tuple[dict[str, int], Floats]:
    """Each word's row, and the vectors. Row 0, all zeros, is for unknown words."""
    name, wanted = settings.vectors, {*needed, *map(str.lower, needed)}
    with loading(name, "words.vectors"):
        if (path := Path(name)).is_file() and path.suffix not in READ_BY_FLAIR:
            lines = _choose(_text_entries(path), settings.commonest, wanted)
            if not lines:
                raise ValueError("it has no words")
            words, vectors = list(lines), np.loadtxt(lines.values(), np.float32, comments=None, ndmin=2)
        else:
            flair = import_flair()
            require_extra("flair", f"reading the word vectors {name!r}", "gensim")
            source = flair.embeddings.WordEmbeddings(name)
            places = _choose(source.vocab.items(), settings.commonest, wanted)
            words, vectors = list(places), source.embedding.weight.numpy()[list(places.values())]
    rows = {word: row for row, word in enumerate(words, 1)}
    # The tokenizer only looks words up, so the forms that fall back on lower case are listed.
    for form in chain(map(str.capitalize, words), map(str.upper, words), sorted(needed)):
        if form.lower() in rows:
            rows.setdefault(form, rows[form.lower()])
    return rows, np.pad(vectors, ((1, 0), (0, 0)))


def _text_entries(path: Path) -> Iterator[tuple[str, str]]:
    """word2vec's text format, or GloVe's, which lacks the first line with the two sizes."""
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines):
            word, _, values = line.partition(" ")
            if values.strip() and (number or not values.strip().isdigit()):
                yield word, values


def _choose(entries: Iterable[tuple[str, Vector]], commonest: int, wanted: Set[str]) -> dict[str, Vector]:
    """Files of vectors list the commonest words first."""
    chosen: dict[str, Vector] = {}
    for word, vector in entries:
        if (can_be_word(word) and (commonest := commonest - 1) >= 0) or word in wanted:
            chosen.setdefault(word, vector)
    return chosen
