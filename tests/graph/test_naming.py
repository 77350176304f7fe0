import pyarrow as pa
import pytest

from causemine.graph.concepts.aliases import parse_aliases
from causemine.graph.errors import GraphError
from causemine.graph.naming import name_claims
from causemine.graph.options import BuildOptions
from causemine.graph.schema import NAMED


def triples(tagged, **options):
    claims = name_claims(tagged, BuildOptions(**options))
    return [(row["cause_concept"], row["edge_relation"], row["effect_concept"]) for row in claims.to_pylist()]


def test_weak_and_vague_claims_are_dropped(tag):
    columns = [{"confidence": 0.49}, {"confidence": 0.5}, {"vague": ["cause"]}]
    tagged = tag([(cause, "causes", "ice", more) for cause, more in zip(("rain", "frost", "it"), columns, strict=True)])
    assert triples(tagged, min_confidence=0.5) == [("frost", "causes", "ice")]


def test_a_folded_claim_keeps_its_literal_spans_and_relation(tag):
    claims = name_claims(tag([("Higher freight costs", "causes", "a drop in\nprofits")]), BuildOptions())
    [row] = claims.to_pylist()
    assert claims.schema == NAMED
    assert (row["relation"], row["effect"]) == ("causes", "a drop in\nprofits")
    assert (row["cause_concept"], row["edge_relation"]) == ("higher freight cost", "reduces")
    assert (row["effect_concept"], row["effect_wording"]) == ("profit", "profits")


def test_an_acronym_means_what_its_own_document_says(tag):
    tagged = tag(
        [
            ("MS", "causes", "pain", {"sentence": "Multiple sclerosis (MS) causes pain.", "doc_id": "a"}),
            ("stress", "causes", "increased MS", {"doc_id": "a"}),
            ("MS", "causes", "pain", {"sentence": "Mitral stenosis (MS) causes pain."}),
            ("MS", "causes", "pain"),
        ]
    )
    assert triples(tagged) == [
        ("multiple sclerosis", "causes", "pain"),
        ("stress", "causes", "multiple sclerosis"),
        ("mitral stenosis", "causes", "pain"),
        ("ms", "causes", "pain"),
    ]


def test_aliases_apply_after_a_fold_unless_they_name_the_whole_wording(tag):
    aliases = parse_aliases(b"heart attack,Myocardial infarction\nreduced appetite,anorexia\n")
    tagged = tag([("aspirin", "causes", "fewer heart attacks"), ("flu", "causes", "reduced appetite")])
    expected = [("aspirin", "reduces", "myocardial infarction"), ("flu", "causes", "anorexia")]
    assert triples(tagged, aliases=aliases) == expected


def test_any_slicing_gives_the_same_rows(tag):
    defining = ("CKD", "causes", "more pain", {"sentence": "Chronic kidney disease (CKD) causes more pain."})
    tagged = tag([("rain", "causes", "floods"), defining, ("dams", "reduces", "floods"), defining])
    slices = [tagged.slice(start, size) for start, size in ((0, 1), (1, 0), (1, 2), (3, 1))]
    assert [row for part in slices for row in triples(part)] == triples(pa.concat_tables(slices)) == triples(tagged)


@pytest.mark.parametrize(
    "options",
    [
        {"min_confidence": 1.5},
        {"min_confidence": float("nan")},
        *({"base_iri": iri} for iri in ("", "causes/", "https://example.org", "https://example.org/a b/", "urn:x>:")),
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(GraphError, match="--" + next(iter(options)).replace("_", "-")):
        BuildOptions(**options)
