import gzip
import json
from pathlib import Path

import pytest

from causemine.extractor import ExtractorError
from causemine.extractor.labels import latest, read_labels

CLAIM = {"cause": [0, 4], "effect": [12, 18]}
LINE = json.dumps({"text": "Rain causes floods.", "claims": [CLAIM]})
SPERT = {
    "tokens": ["Floods", "follow", "heavy", "rain", "."],
    "entities": [{"type": "Effect", "start": 0, "end": 1}, {"type": "Cause", "start": 2, "end": 4}],
    "relations": [{"type": "Cause-Effect", "head": 1, "tail": 0}],
}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "line 2"),
        (json.dumps({"text": "Rain causes floods."}), "line 2: 'claims' is missing"),
        (json.dumps({"text": "Rain.", "claims": [CLAIM]}), r"line 2: the span \[12, 18\]"),
        (json.dumps({"text": "Rain causes floods.", "claims": [CLAIM | {"relation": "makes"}]}), "'makes' is not"),
        (json.dumps({"id": "news/7@0", "corpus": "news", "length": 5, "claims": []}), "--corpora"),
    ],
)
def test_a_malformed_record_is_named(tmp_path, line, message):
    (tmp_path / "labels.jsonl").write_text(f"\n{line}\n")
    with pytest.raises(ExtractorError, match=message):
        read_labels(tmp_path / "labels.jsonl")


def test_a_label_can_point_into_a_corpus(tmp_path):
    document = {"id": 7, "text": "Wet. Rain causes floods. Go."}
    (tmp_path / "news.jsonl.gz").write_bytes(gzip.compress(json.dumps(document).encode()))
    (tmp_path / "labels.jsonl").write_text(
        json.dumps({"id": "news/7@5", "corpus": "news", "length": 19, "claims": [CLAIM]})
    )
    [sentence] = read_labels(tmp_path / "labels.jsonl", corpora=tmp_path)
    assert (sentence.text, sentence.claims[0].effect) == ("Rain causes floods.", "floods")


def test_scite_markup_becomes_offsets_and_broken_items_are_reported(tmp_path):
    item = (
        '<item id="{}" label="Cause-Effect((e2,e1))"><sentence>&lt;e1&gt;Floods&lt;/e1&gt; follow {}.</sentence></item>'
    )
    (tmp_path / "c.xml").write_text(f"<c>{item.format(1, '&lt;e2&gt;the rain&lt;/e2&gt;')}{item.format(2, 'rain')}</c>")
    with pytest.warns(match="item 2 is left out"):
        [sentence] = read_labels(tmp_path / "c.xml")
    assert [(claim.cause, claim.effect) for claim in sentence.claims] == [("the rain", "Floods")]


def test_our_labels_hold_no_test_sentence(shared_data):
    with pytest.warns(match="reading corpus-2"):
        ours = read_labels(Path(__file__).parents[2] / "labels", corpora=shared_data / "text/train")
    tests = read_labels(shared_data / "claims/probes.jsonl") + read_labels(shared_data / "claims/dev.jsonl.gz")
    assert len(ours) > 5000
    assert not {sentence.text for sentence in ours} & {sentence.text for sentence in tests}


@pytest.mark.parametrize(("head", "tail"), [(1, 0), (0, 1)])
def test_spert_tokens_become_offsets_and_the_types_tell_the_sides(tmp_path, head, tail):
    records = [SPERT | {"relations": [{"head": head, "tail": tail}]}, SPERT | {"entities": [], "relations": []}]
    (tmp_path / "a.json").write_text(json.dumps(records))
    causal, plain = read_labels(tmp_path / "a.json")
    assert [(claim.cause, claim.effect) for claim in causal.claims] == [("heavy rain", "Floods")]
    assert (plain.text, plain.claims) == ("Floods follow heavy rain .", ())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"relations": []}, "an entity stands in no relation"),
        ({"relations": [{"head": 0, "tail": 2}]}, "points past the 2 entities"),
        ({"tokens": ["Floods"]}, "outside the 1 tokens"),
    ],
)
def test_a_faulty_spert_record_is_named(tmp_path, change, message):
    (tmp_path / "a.json").write_text(json.dumps([SPERT, SPERT | change]))
    with pytest.raises(ExtractorError, match=f"record 2: .*{message}"):
        read_labels(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("scite", {"train": 4450, "test": 786}),
        ("because", {"train": 1226, "test": 354}),
        ("fincausal", {"train": 1049, "dev": 350, "test": 350}),
        ("medcaus", {"train": 8898, "dev": 2967, "test": 2964}),
    ],
)
def test_the_cross_domain_sets_are_read_whole(shared_data, name, sizes):
    for split, size in sizes.items():
        path = shared_data / f"benchmarks/cross_domain/{name}/{split}.json.gz"
        sentences, records = read_labels(path), json.loads(gzip.decompress(path.read_bytes()))
        assert len(latest(sentences)) == size
        for sentence, record in zip(sentences, records, strict=True):
            assert len(sentence.claims) == len(record["relations"])
            assert {(side, getattr(claim, side)) for claim in sentence.claims for side in ("cause", "effect")} == {
                (e["type"].lower(), " ".join(record["tokens"][e["start"] : e["end"]])) for e in record["entities"]
            }


@pytest.mark.parametrize(
    "names", [["train.jsonl", "test.jsonl"], ["a.jsonl", "My_Validation.jsonl"], ["dev.jsonl", "test-1.jsonl"]]
)
def test_a_folder_of_several_splits_is_refused(tmp_path, names):
    for name in names:
        (tmp_path / name).write_text(LINE)
    with pytest.raises(ExtractorError, match=f"different splits \\({', '.join(sorted(names))}\\)"):
        read_labels(tmp_path)


def test_a_folder_says_what_is_read_and_what_is_not(tmp_path):
    for name in ("latest.jsonl", "devices.JSON", "more.csv", "._latest.jsonl"):
        (tmp_path / name).write_text(LINE)
    with pytest.warns(match=r"reading devices\.JSON, latest\.jsonl, but not more\.csv$"):
        assert len(read_labels(tmp_path)) == 2


@pytest.mark.parametrize("label", ["Cause-Effect(e1 e2)", "Component-Whole(e1,e2)"])
def test_an_unknown_scite_label_is_neither_a_claim_nor_the_lack_of_one(tmp_path, label):
    sentence = "&lt;e1&gt;Rain&lt;/e1&gt; causes &lt;e2&gt;floods&lt;/e2&gt;."
    (tmp_path / "a.xml").write_text(f'<c><item id="7" label="{label}"><sentence>{sentence}</sentence></item></c>')
    with pytest.raises(ExtractorError, match="item 7 has the label"):
        read_labels(tmp_path / "a.xml")


def test_a_record_for_each_claim_is_refused(tmp_path):
    claims = [{"cause": [0, 4], "effect": effect} for effect in ([12, 15], [20, 26])]
    records = [{"id": "a", "text": "Rain causes mud and floods.", "length": 27, "claims": [claim]} for claim in claims]
    (tmp_path / "a.json").write_text(json.dumps(records))
    with pytest.raises(ExtractorError, match="record 2: 'a' came before"):
        read_labels(tmp_path / "a.json")
