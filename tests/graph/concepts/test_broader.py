import pytest

from causemine.graph.concepts.broader import broader_phrases
from causemine.graph.concepts.wordings import normalise


def is_kind_of(narrow, broad):
    return any(normalise(broad) in chain for chain in broader_phrases(normalise(narrow)))


@pytest.mark.parametrize(
    ("narrow", "broad"),
    [
        ("severe drought", "drought"),
        ("prolonged summer drought", "drought"),
        ("type 2 diabetes", "diabetes"),
        ("severe low blood sugar", "low blood sugar"),
        ("drug-induced liver injury", "liver injury"),
        ("stroke in young women", "stroke"),
        ("cancer of the lung", "cancer"),
        ("cancer of the lung", "lung cancer"),
        ("minor injuries to firefighters", "firefighter injury"),
        ("chronic lack of sleep", "lack of sleep"),
        ("operating expenses", "expense"),
        ("revenue for fiscal 2019", "revenue"),
    ],
)
def test_kinds(narrow, broad):
    assert is_kind_of(narrow, broad)


@pytest.mark.parametrize(
    ("narrow", "broad"),
    [
        ("low blood sugar", "blood sugar"),
        ("very high blood pressure", "blood pressure"),
        ("increased rainfall", "rainfall"),
        ("no rain", "rain"),
        ("NO radio contact", "radio contact"),
        ("non-fatal stroke", "stroke"),
        ("lack of sleep", "sleep"),
        ("lack of sleep", "lack"),
        ("hearing loss", "loss"),
        ("increase in cost", "increase"),
        ("surgery without anesthesia", "surgery"),
        ("quitting smoking", "smoking"),
        ("alleged fraud", "fraud"),
        ("heat stroke", "stroke"),
        ("severe heat stroke", "stroke"),
        ("color blindness", "blindness"),
        ("quality of life", "quality"),
        ("death of bone tissue", "death"),
        ("head and neck cancer", "neck cancer"),
        ("campers started fire", "fire"),
        ("Spain abolished slavery", "slavery"),
        ("breathing asbestos", "asbestos"),
        ("softer steel prices", "steel prices"),
        ("portal hypertension", "hypertension"),
        ("less damage to the liver", "liver damage"),
        ("damage from the liver", "liver damage"),
        ("Agassi withdrew from the Open", "withdrew"),
        ("intellectual property", "property"),
        ("the king died", "died"),
        ("diabetes type 2", "type 2"),
    ],
)
def test_not_kinds(narrow, broad):
    assert not is_kind_of(narrow, broad)
