import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causemine.graph.concepts.folding import FOLDABLE, fold

FOLDS = {
    ("air pollution", "causes"): ["an increase in air pollution", "Increased air pollution", "air pollution increased"],
    ("prices", "causes"): ["higher prices", "prices to rise", "prices rose sharply", "prices have also risen by 4%"],
    ("sales", "reduces"): ["a sharp drop in sales", "lower sales", "sales fell", "sales are expected to decline"],
    ("gross margin", "reduces"): ["gross margin also contracted", "gross margin shrank", "gross margin compression"],
    ("margin", "causes"): ["margin expansion", "significant margin improvement", "an improvement in the margin"],
    ("profits", "causes"): ["improved profits", "profits improved", "profits to improve"],
    ("net sales", "reduces"): ["a deterioration in net sales", "a modest net sales decline"],
    ("floods", "causes"): ["occurrence of floods", "the probability of occurrence of floods"],
    ("Net sales", "reduces"): ["Net sales decreased"],
    ("water supply", "reduces"): ["water supply fell", "a fall in the water supply"],
    ("stroke", "causes"): ["risk of stroke", "an increased risk of stroke", "higher risk of developing stroke"],
    ("stroke", "reduces"): ["lower risk of stroke", "a reduction in the risk of stroke", "the risk of stroke fell"],
    ("cortisol", "causes"): ["elevated levels of cortisol"],
    ("hearing loss", "reduces"): ["reduction in hearing loss"],
    ("rainfall", "affects"): ["changes in rainfall"],
}
LEFT_ALONE = [
    # Named conditions and things.
    *("hearing loss", "weight gain", "loss of habitat", "high blood pressure", "low blood sugar", "sea level rise"),
    *("cognitive decline", "lower back pain", "lower chest pain", "lower respiratory infection", "higher education"),
    *("growing pains", "reduced glutathione", "reduced power mode", "lower Rhine flow", "reduction in force"),
    # The direction word has another sense.
    *("Rome fell", "the tree fell", "he declined", "the charges were dropped", "the payment was declined"),
    *("falling rocks", "a fall in the bathroom", "falls in older adults", "reduction of iron", "hair grew"),
    *("the muscle contracted", "the debt was contracted", "the empire expanded"),
    *("improved costs", "soil erosion", "slower margin expansion", "less profit erosion", "no margin improvement"),
    # What is left would not be the thing that changed.
    *("increase", "increase in 2019", "decline in Europe", "increase of 5%", "increase in the first quarter"),
    *("less severe pain", "more difficult", "lower than expected", "reduced appetite and nausea", "low risk of stroke"),
    *("sales have not increased", "prices failed to rise", "greater reductions in pain", "increased and lasting harm"),
    *("higher sales and lower costs", "it increased", "risk for patients"),
]


@pytest.mark.parametrize(("wording", "folded"), [(w, folded) for folded, group in FOLDS.items() for w in group])
def test_directions_fold_into_the_relation(wording, folded):
    assert fold(wording, "causes") == folded
    assert re.search(FOLDABLE, wording)
    assert fold(wording, "reduces") == (wording, "reduces")


@pytest.mark.parametrize("wording", LEFT_ALONE)
def test_a_doubtful_wording_is_left_alone(wording):
    assert fold(wording, "causes") == (wording, "causes")


def test_affects_folds_only_a_risk():
    assert fold("the risk of stroke", "affects") == ("stroke", "affects")
    assert fold("the drop in sales", "affects") == ("the drop in sales", "affects")


WORDS = "the increase in of lower İncreased ri\u017fk risk fell to has prices and levels , sharply not fall"


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=6).map(" ".join))
def test_what_is_left_is_a_piece_of_the_wording(wording):
    rest, relation = fold(wording, "causes")
    assert rest.strip() and rest in wording
    assert relation == "causes" or rest != wording
