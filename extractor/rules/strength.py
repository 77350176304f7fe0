"""The filter of Luo et al. (2016): causal strength, from how often words stand as cause and effect in a run."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from causemine.extractor.errors import ExtractorError
from causemine.extractor.parsing import load_parser, parse
from causemine.extractor.rules.patterns import Candidate
from causemine.extractor.weights import Weights
from causemine.extractor.word_tokens import word_tokeniser

LETTERS = re.compile(r"[^\W\d_]{2,}")
ALPHA = 0.66  # how far a common word is penalised on the side that is given
REMEDY = "give --set rules.strengths=RUN, with a folder that causemine mine has finished"


def count_word_pairs(run: str) -> tuple[Weights, Tokenizer]:
    """Each word's lemma, and rows of (cause lemma, effect lemma, claims). The tokenizer numbers words and lemmas."""
    claims = [(content_words(cause), content_words(effect)) for cause, effect in _read_claims(run)]
    words = sorted({word for claim in claims for side in claim for word in side})
    # Each word is looked up alone, so that it has one lemma in every claim and candidate.
    lemmas = dict(zip(words, (row[0].lemma_.lower() for row in parse([[word] for word in words])), strict=True))
    tokenizer = word_tokeniser([*words, *lemmas.values()])
    ids = tokenizer.get_vocab()
    lemma_ids = np.arange(len(ids), dtype=np.int32)
    lemma_ids[[ids[word] for word in words]] = [ids[lemmas[word]] for word in words]
    counts = Counter(
        pair for claim in claims for pair in product(*({ids[lemmas[word]] for word in side} for side in claim))
    )
    if not counts:
        raise ExtractorError(f"the run {run} states no cause to count: {REMEDY}, from more text")
    pairs = np.array([(*pair, count) for pair, count in sorted(counts.items())], dtype=np.int32)
    return {"lemmas": lemma_ids, "pairs": pairs}, tokenizer


def content_words(text: str) -> set[str]:
    return set(LETTERS.findall(text.lower())) - load_parser().Defaults.stop_words


def _read_claims(run: str) -> Iterator[tuple[str, str]]:
    """A sentence that is repeated, such as boilerplate, counts once."""
    import pyarrow as pa
    import pyarrow.dataset as ds

    if not run:
        raise ExtractorError(f"rules.strengths is not set, and causal strength is counted in a run's claims: {REMEDY}")
    if not (folder := Path(run).absolute() / "claims").is_dir():
        raise ExtractorError(f"rules.strengths is {run!r}, which has no claims/ folder: {REMEDY}")
    columns, stated = (
        ["sentence", "cause", "effect"],
        (ds.field("relation") == "causes") & (ds.field("status") != "denied"),
    )
    try:
        table = ds.dataset(folder, format="parquet").to_table(columns, filter=stated).group_by(columns).aggregate([])
    except (pa.ArrowException, OSError) as error:
        reason = str(error).partition("\n")[0]
        raise ExtractorError(f"rules.strengths is {run!r}, whose claims cannot be read ({reason}): {REMEDY}") from None
    return zip(table["cause"].to_pylist(), table["effect"].to_pylist(), strict=True)


class StrengthFilter:
    def __init__(self, weights: Weights, ids: Mapping[str, int], necessity: float) -> None:
        self._ids, self._lemmas = ids, weights["lemmas"].astype(np.int64)
        cause, effect, count = weights["pairs"].T.astype(np.int64)
        joint = count / count.sum()
        as_cause, as_effect = np.bincount(cause, joint)[cause], np.bincount(effect, joint)[effect]
        necessary, sufficient = joint / (as_cause**ALPHA * as_effect), joint / (as_cause * as_effect**ALPHA)
        self._keys = cause * len(ids) + effect  # ascending, as the pairs are sorted
        self._strengths = necessary**necessity * sufficient ** (1 - necessity)

    def strength(self, cause: str, effect: str) -> float:
        """The sum of the strengths of all pairs of words, over the number of words."""
        sides = content_words(cause), content_words(effect)
        causes, effects = (self._lemmas[[self._ids[word] for word in sorted(s) if word in self._ids]] for s in sides)
        keys = (causes[:, None] * len(self._ids) + effects).ravel()
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return float(self._strengths[places[self._keys[places] == keys]].sum() / max(sum(map(len, sides)), 1))

    def confidence(self, candidate: Candidate) -> float:
        """Not a probability: the strength, put between 0 and 1 in the same order."""
        strength = self.strength(candidate.cause.text, candidate.effect.text)
        return strength / (1 + strength)
