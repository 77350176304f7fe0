import pytest

from causemine.graph.concepts.acronyms import acronyms_in, expand_acronyms, find_acronyms


@pytest.mark.parametrize(
    ("text", "definitions"),
    [
        ("Patients with chronic kidney\ndisease (CKD) were seen.", {"CKD": "chronic kidney disease"}),
        ("We saw CKD (chronic kidney disease).", {"CKD": "chronic kidney disease"}),
        ("It emits greenhouse gases (GHGs).", {"GHG": "greenhouse gases"}),
        ("Their quality of life (QoL; see below) rose.", {"QoL": "quality of life"}),
        ("Costs of research and development (“R&D”) fell.", {"R&D": "research and development"}),
        ("An early electrocardiogram (ECG) helps.", {"ECG": "electrocardiogram"}),
        ("Heart rates (HR) rose, but the heart rate (HR) fell.", {"HR": "Heart rates"}),
        ("Heart rate (HR) and the hazard ratio (HR) rose.", {}),
        ("It was given by intravenous (IV) drip in stage IV.", {}),
        ("Rain fell in the north (USA) and south (see map).", {}),
        ("It was chronic. Kidney disease (CKD) followed.", {}),
        ("Peripheral artery disease (P.A.D.) hurts.", {"P.A.D": "Peripheral artery disease"}),
        ("(CKD) () (((", {}),
    ],
)
def test_definitions(text, definitions):
    assert find_acronyms(text) == definitions


@pytest.mark.parametrize(
    ("wording", "expanded"),
    [
        ("CKD", "chronic kidney disease"),
        ("CKD-related deaths", "chronic kidney disease-related deaths"),
        ("chronic kidney disease (CKD)", "chronic kidney disease "),
        ("CKD (chronic kidney disease)", "chronic kidney disease "),
        ("GHGs", "greenhouse gas"),
        ("GHG emissions", "greenhouse gas emissions"),
        ("severe P.A.D.", "severe peripheral artery disease."),
        ("P.A.D.S", "P.A.D.S"),
        ("CKDu and ckd", "CKDu and ckd"),
    ],
)
def test_expansion(wording, expanded):
    definitions = {"CKD": "chronic kidney disease", "GHG": "greenhouse gases", "P.A.D": "peripheral artery disease"}
    assert expand_acronyms(wording, acronyms_in(wording, definitions)) == expanded
