import random
from hashlib import md5

import pyarrow as pa
import pytest

from causemine.graph.counting import count_edges, partition_of
from causemine.graph.naming import name_claims
from causemine.graph.options import BuildOptions
from causemine.graph.schema import CLAIMS, RELATIONS


@pytest.fixture
def count(tag):
    def count(*claims):
        """Claims about one pair, each as its relation and whatever else `tag` takes. Gives claims and edges."""
        rows, edges = count_edges(name_claims(tag([("salt", c[0], "rust", *c[1:]) for c in claims]), BuildOptions()))
        assert rows.schema == CLAIMS
        return rows.to_pylist(), {edge["relation"]: edge for edge in edges.to_pylist()}

    return count


STATED, HEDGED, DENIED = (("causes", status) for status in ("asserted", "hedged", "denied"))


@pytest.mark.parametrize(
    ("claims", "statuses"),
    [
        ([STATED, HEDGED], {"causes": "asserted"}),
        ([HEDGED, HEDGED], {"causes": "hedged"}),
        ([STATED, DENIED], {"causes": "refuted"}),
        ([STATED, HEDGED, DENIED], {"causes": "contested"}),
        ([STATED, ("reduces", "denied")], {"causes": "asserted"}),
        (
            [STATED, ("reduces", "hedged"), ("affects",)],
            {"causes": "contested", "reduces": "contested", "affects": "asserted"},
        ),
        ([STATED, ("reduces",), ("affects",), ("affects", "denied")], dict.fromkeys(RELATIONS, "refuted")),
        ([("affects",), DENIED], {"affects": "asserted"}),
        ([DENIED, ("affects", "denied")], {}),
    ],
)
def test_status(count, claims, statuses):
    assert {relation: edge["status"] for relation, edge in count(*claims)[1].items()} == statuses


def test_only_a_claim_with_an_edge_of_its_own_has_an_edge_id(count):
    rows, edges = count(STATED, DENIED, ("reduces", "denied"))
    assert [row["edge_id"] for row in rows] == [edges["causes"]["edge_id"]] * 2 + [None]


def test_boilerplate_counts_once(count):
    copies = ["salt causes rust, it says.", "salt causes\nrust,  It Says.", "salt causes rust,\xa0it says."] * 100
    many = count(*(("causes", {"sentence": copy}) for copy in copies))[1]["causes"]
    assert (many["mentions"], many["sentences"], many["documents"]) == (300, 1, 300)
    assert many["score"] == count(STATED)[1]["causes"]["score"] == pytest.approx(0.9 / 1.9)


def test_documents_that_share_an_id_count_apart(count):
    edges = count(*(("causes", {"doc_id": "same", "position": position}) for position in (1, 2, 2)))[1]
    assert edges["causes"]["documents"] == 2


def test_scores_follow_the_evidence(count):
    together = ("causes", {"doc_id": "one"})
    rising = [
        [HEDGED],
        [("causes", {"confidence": 0.6})],
        [STATED],
        [together, together],
        [STATED, HEDGED],
        [STATED, STATED],
        [STATED] * 50,
        [STATED] * 51,
    ]
    scores = [count(*claims)[1]["causes"]["score"] for claims in rising]
    assert scores == sorted(set(scores)) and scores[0] > 0 and scores[-1] < 1
    assert count(STATED, STATED, DENIED)[1]["causes"]["score"] == pytest.approx(1.8 / (1.8 + 0.9 + 1))


def test_counts_agree_with_plain_python(tag):
    draw = random.Random(0)
    claims = [
        {"cause": cause, "effect": effect, "sentence": f"{cause} {effect} {draw.randrange(4)}"}
        | {"relation": draw.choice(RELATIONS), "status": draw.choice(["asserted", "hedged"] * 3 + ["denied"])}
        | {"doc_id": str(draw.randrange(9))}
        for cause, effect in (draw.sample(["fog", "ice", "mud", "sun", "dew"], 2) for _ in range(300))
    ]
    edges = count_edges(name_claims(tag(claims), BuildOptions()))[1].to_pylist()
    assert sum(edge["mentions"] for edge in edges) == sum(claim["status"] != "denied" for claim in claims)
    for edge in edges:
        pair = [c for c in claims if (c["cause"], c["effect"]) == (edge["cause"], edge["effect"])]
        stated = [c for c in pair if c["relation"] == edge["relation"] and c["status"] != "denied"]
        denials = [c for c in pair if c["relation"] in (edge["relation"], "affects") and c["status"] == "denied"]
        sentences = {c["sentence"] for c in stated}
        assert edge["sentences"] == len(sentences)
        assert edge["hedged"] == len(sentences - {c["sentence"] for c in stated if c["status"] == "asserted"})
        assert edge["denied"] == len({c["sentence"] for c in denials})
        assert edge["documents"] == len({c["doc_id"] for c in stated})


def test_ids_and_partitions_depend_on_the_concepts_alone(count):
    assert count(STATED)[1]["causes"]["edge_id"] == md5(b"salt\ncauses\nrust").hexdigest()[:20]
    pairs = pa.table({"cause_concept": [f"c{n}" for n in range(4000)], "effect_concept": ["hub"] * 4000})
    homes = partition_of(pairs, 8).tolist()
    assert homes[1000:] == partition_of(pairs.slice(1000), 8).tolist()
    assert all(400 < homes.count(partition) < 600 for partition in range(8))
