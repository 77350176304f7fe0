import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causemine.pipeline.sentences import split_sentences

# A bar marks each boundary.
ANY_CASE = [
    "Smoking causes cancer. |Drought causes famine. |Does it? |It does!",
    "Dr. Li says that E. coli causes illness (see Fig. TS.2; Wu et al. 2020). |Costs rose 3.5% in the U.S. last year.",
    "A lack of vitamin D causes rickets. |So does a lack of vitamin C. |Sunlight helps.",
    'He said "Smoking causes cancer. |Drought causes famine." |Nobody argued.',
    '"Does smoking cause cancer?" he asked. |Nobody knew.',
    "Smoking causes cancer.[1][2] |Drought causes famine. [3] |Rain helps.",
    "The answer is no. |Trial no. 5 took 10 min. |Prices fell, e.g. for rice vs. wheat.",
    "Sales fell in the U.S. |The cause was drought.",
    "It grew in Cuba.|The rest is at example.com for now.",
    "Causes\n|Smoking causes cancer.",
    "Signs of drought\n\n|Drought causes famine.",
    "It causes:\n|- dry soil\n|- crop failure\n|1. Dust storms\n|2. Fires",
    "It causes  |- dry soil  |- crop failure",
    "Smoking causes lung cancer\n|Drought causes crop failure\n|Storms cause floods",
    "There is no evidence that:\n- coffee causes cancer.\n- tea causes gout.\n\n|Smoking does.",
    "Anemia can be caused by:\n- heavy periods\n- ulcers\n\n|Drought causes famine.",
    "Cramps can result from   - dehydration  - a lack of minerals. |Rest helps.",
    "Bring the following items:\n|- boots\n|- gloves",
    "There is no evidence that\n\nCoffee causes cancer.",
    "Output fell by\n12. |Drought was the cause.",
]
WITH_CASE = [
    "Trade grew in Cuba.|In October it fell.|Sales use ASP.Net and mail@Example.Org today.",
    "Smoking causes cancer.12,13 |Drought causes famine.¹ |Rain helps.",
    "Staph. aureus causes boils. |p53 prevents tumours.",
    "Rice, wheat, etc. |Drought ruins them... and more... |Prices rise.",
    "Effects on Public Health\n|Wildfires cause smog, which in turn triggers asthma attacks in many children.",
    "DROUGHT HITS BRAZIL\n    |Dry weather has caused losses in\nBahia, the Trade\nCommission said.\n    |Prices rose.",
]
WRAPPED = [
    "There is no evidence that Agent Orange causes Type 2 diabetes in New York.",
    "No study has shown MMR vaccines cause autism.",
    "It is a myth that Vitamin C prevents colds.",
    "Neither Earl Grey tea nor Diet Coke causes gout.",
    "Smoking does not cause HIV infection.",
    "Heavy smoking causes COPD and leads to Crohn's disease.",
    "Scientists doubt El Niño causes floods in Peru.",
]


def split(text):
    return [text[start:end] for start, end in split_sentences(text)]


def check(marked):
    assert split(marked.replace("|", "")) == [sentence.strip() for sentence in marked.split("|")]


def curly(text):
    return re.sub(r'"(?=\w)', "“", text).replace('"', "”")


@pytest.mark.parametrize("marked", ANY_CASE)
@pytest.mark.parametrize(
    "form",
    [str, str.upper, str.lower, curly, lambda text: text.replace(" ", "\xa0"), lambda text: text.replace("\n", "\r\n")],
)
def test_boundaries_hold_in_any_case_and_spacing(marked, form):
    check(form(marked))


@pytest.mark.parametrize("marked", WITH_CASE)
def test_boundaries_that_capitals_show(marked):
    check(marked)


@pytest.mark.parametrize("sentence", WRAPPED)
@pytest.mark.parametrize("form", [str, str.upper, str.lower])
def test_a_line_break_never_cuts_a_sentence(sentence, form):
    texts = [sentence[: space.start()] + "\n" + sentence[space.end() :] for space in re.finditer(" ", sentence)]
    texts += [textwrap.fill(sentence, width) for width in range(12, 70)]
    assert [text for text in map(form, texts) if len(split(text)) != 1] == []


def test_doubled_spaces_make_no_list():
    check("Drought  -  like  frost  -  causes  famine.  |Rain  helps.")


PARTS = [*".!?…\"'”)([]-•:,1aIÉ中😀 \n\r\t\xa0\u2028\x0c\x1c", "  ", "\n\n", "Dr", "U.S", "no", "that", "The", "causes"]


@settings(max_examples=1500)
@given(st.text() | st.lists(st.sampled_from(PARTS), max_size=30).map("".join))
def test_spans_are_in_order_and_lose_nothing(text):
    spans = split_sentences(text)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert edges == sorted(edges)
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
    between = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    assert re.fullmatch("[\\s\0\u200b\u2060\ufeff]*", between)


def test_html_breaks_in_a_field_are_line_breaks():
    text = "<p>Causes</p><p>Wind fanned it.<br/><br/>Heat led to<BR>cramps.<br />Rest helped.</p>"
    assert split(text) == ["Causes", "Wind fanned it.", "Heat led to<BR>cramps.", "Rest helped."]
