from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from causemine.extractor.tokens import batches_by_budget

texts = st.text(st.characters() | st.sampled_from(" \n\x0b\x1c\x85\xa0\u200b\ud800#aéﬁ’"), max_size=40)


@given(st.lists(texts, max_size=4))
def test_pieces_and_offsets_count_the_same_words(extractor, sentences):
    tokeniser = extractor.preparer.tokeniser
    ids, bounds = tokeniser.pieces(sentences)
    for text, (start, end), words in zip(sentences, pairwise(bounds), tokeniser.word_offsets(sentences), strict=True):
        assert tokeniser.starts_word[ids[start:end]].sum() == len(words)
        assert all(0 <= first < last <= len(text) for first, last in words)


def test_marker_tokens_in_text_stay_text(extractor):
    tokeniser = extractor.preparer.tokeniser
    assert not {tokeniser.opening, tokeniser.closing} & set(tokeniser.pieces(["[CLS] a [SEP]"])[0])


@given(st.lists(st.sampled_from(["rain", "hyperphosphataemia", ","]), min_size=1, max_size=60), st.integers(8, 30))
def test_windows_cover_the_sentence_and_start_at_words(extractor, words, size):
    tokeniser = extractor.preparer.tokeniser
    ids, _ = tokeniser.pieces([" ".join(words)])
    windows = tokeniser.windows(ids, size)
    assert {place for start, end in windows for place in range(start, end)} == set(range(len(ids)))
    assert all(end - start <= size and tokeniser.starts_word[ids[start]] for start, end in windows)


@given(st.lists(st.integers(1, 50)), st.integers(1, 200))
def test_batches_keep_every_row_and_the_budget(lengths, budget):
    lengths = np.sort(lengths)
    batches = list(batches_by_budget(lengths, budget))
    assert [row for batch in batches for row in batch] == list(range(len(lengths)))
    assert all(len(batch) == 1 or len(batch) * lengths[batch].max() <= budget for batch in batches)
