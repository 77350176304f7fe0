from itertools import permutations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from causemine.extractor.claim import Span
from causemine.extractor.scheme.tags import TAGS, Role, candidate_pairs, roles_of, spans_to_tags, tags_to_spans

# For each span: the gap before it, its length and its role.
layouts = st.lists(st.tuples(st.integers(0, 2), st.integers(1, 3), st.sampled_from(Role)), max_size=5)


def test_a_span_that_is_both_cause_and_effect_is_embedded():
    roles = roles_of([(Span(4, 6), Span(0, 2)), (Span(0, 2), Span(7, 8))])
    assert [TAGS[tag] for tag in spans_to_tags(roles, 8)] == ["B-Emb", "I-Emb", "O", "O", "B-C", "I-C", "O", "B-E"]


@given(st.lists(layouts, min_size=1, max_size=4))
def test_spans_survive_tagging_and_pair_only_within_their_row(rows):
    expected, tags = [], []
    for row, layout in enumerate(rows):
        roles, end = {}, 0
        for gap, length, role in layout:
            roles[Span(end + gap, end := end + gap + length)] = role
        tags.append(spans_to_tags(roles, 25))
        expected += [[row, *span, role] for span, role in roles.items()]
    spans = tags_to_spans(np.array(tags))
    assert spans.tolist() == expected
    assert list(zip(*candidate_pairs(spans), strict=True)) == [
        (one, other)
        for one, other in permutations(range(len(spans)), 2)
        if spans[one, 0] == spans[other, 0] and spans[one, 3] != Role.EFFECT and spans[other, 3] != Role.CAUSE
    ]
