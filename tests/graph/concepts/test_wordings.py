import doctest

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causemine.graph.concepts import acronyms, broader, folding, wordings
from causemine.graph.concepts.wordings import normalise

SAME = {
    "asthma attack": ["Asthma attacks", "an asthma attack", "ASTHMA ATTACKS", "asthma-attacks", "“asthma\n attacks”"],
    "wildfire": ["Wildfires", "The wildfire", "A wildfire", "WILDFIRES", "wild\xadfires", "wildﬁres", "wildfires."],
    "alzheimer disease": ["Alzheimer's disease", "Alzheimer’s Disease"],
    "worker health": ["workers' health", "the worker's health"],
    "gross margin": ["our gross margin", "its gross margins"],
    "el nino": ["El Niño", "El Nin\u0303o"],
    "co2 emission": ["CO₂ emissions", "CO2\xa0emission"],
    "type 2 diabetes": ["Type-2 diabetes", "type\u20112 diabetes"],
    "covid 19": ["COVID-19", "Covid19", "covid 19"],
    "long term use": ["long-term use", "long-\nterm use"],
    "nonsmoker": ["non-smokers", "non smokers", "nonsmoker"],
    "preeclampsia": ["pre-eclampsia"],
    "over counter drug": ["over-the-counter drugs", "over the counter drugs"],
    "mutation in fbn1 gene": ["mutations in the FBN1 gene", "a mutation in an FBN1 gene"],
    "number of cases": ["the number of cases", "numbers of cases"],
    "death": ["deaths", "died", "She died", "he dies"],
    "tumor": ["tumours"],
    "hemorrhage": ["haemorrhages"],
    "esophageal edema": ["oesophageal oedema"],
    "pediatric anemia": ["paediatric anaemia"],
    "urbanization": ["urbanisation"],
    "fertilizer": ["fertilisers"],
    "data center": ["data centres"],
    "heat wave": ["heatwaves", "heat-wave"],
    "nsaid": ["NSAIDs", "NSAID", "NSAIDS"],
    "aids": ["AIDS", "Aids"],
    "hearing aid": ["hearing aids"],
    "u.s. tariff": ["US tariffs", "U.S. tariffs"],
    "united states": ["the United States"],
}
SINGULARS = """
    allergies>allergy calories>calorie headaches>headache rashes>rash viruses>virus causes>cause doses>dose gases>gas
    crises>crisis diagnoses>diagnosis analyses>analysis losses>loss taxes>tax tornadoes>tornado toes>toe knives>knife
    waves>wave children>child bacteria>bacterium antibiotics>antibiotic beaches>beach approaches>approach areas>area
"""
UNCHANGED = """
    diabetes measles herpes species stress virus arthritis news gas bias asbestos economics physics sales texas
    exercise noise advertising surprise promise franchise compromise supervise rising contour flour hour genre acre
    aerosol canoe poem michael israel
"""
DIFFERENT = [
    ("high blood sugar", "low blood sugar"),
    ("type 1 diabetes", "type 2 diabetes"),
    ("AIDS", "aid"),
    ("her later works", "his later works"),
    ("his return", "returns"),
    ("SARS", "SAR"),
    ("SAD", "sad"),
    ("ICE", "ice"),
    ("NO production", "no production"),
    ("lack of sleep", "sleep"),
    ("vitamin A deficiency", "vitamin deficiency"),
    ("hepatitis A", "hepatitis"),
    ("influenza A virus", "influenza virus"),
    ("A allele", "allele"),
    ("a few errors", "few errors"),
    ("HER2+ cancer", "HER2- cancer"),
    ("HER2- cancer", "HER2 cancer"),
    ("-5 °C", "5 °C"),
    ("1.5 degrees", "15 degrees"),
    ("10² cells", "102 cells"),
    ("x ≠ y", "x = y"),
    ("C++", "C"),
    ("re-creation", "recreation"),
    ("un-ionised", "unionised"),
    ("arms", "arm"),
    ("goods", "good"),
    ("glasses", "glass"),
    ("damages", "damage"),
    ("growths", "growth"),
    ("the Greeks", "Greek"),
    ("shocks", "shock"),
    ("dies", "death"),
    ("tyre", "tire"),
    ("hypertension", "hypotension"),
]


@pytest.mark.parametrize(("concept", "wording"), [(c, w) for c, group in SAME.items() for w in (c, *group)])
def test_wordings_of_one_thing_share_a_concept(concept, wording):
    assert normalise(wording) == concept


def test_singulars():
    expected = dict(pair.split(">") for pair in SINGULARS.split()) | {word: word for word in UNCHANGED.split()}
    assert {word: normalise(word) for word in expected} == expected


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_things_stay_apart(one, other):
    assert normalise(one) != normalise(other)


@given(
    st.text() | st.lists(st.sampled_from(["the", "a", "non", "of", "'s", "-", ".", "\0", "(", "S", "\n"])).map(" ".join)
)
def test_any_wording_gives_one_clean_line(wording):
    concept = normalise(wording)
    assert concept == " ".join(concept.split()) != ""
    assert not any(character < " " for character in concept)


@pytest.mark.parametrize("module", [acronyms, broader, folding, wordings])
def test_the_examples_in_docstrings(module):
    result = doctest.testmod(module)
    assert result.attempted and not result.failed


def test_over_within_a_compound_is_no_prefix():
    assert normalise("year-over-year over-production") == "year over year overproduction"
