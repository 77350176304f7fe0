import gzip
import json
from pathlib import Path

import pytest

from causemine.extractor import ExtractorError
from causemine.extractor.labels import read_labels

CLAIM = {"cause": [0, 4], "effect": [12, 18]}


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
    ours = read_labels(Path(__file__).parents[2] / "labels", corpora=shared_data / "text/train")
    tests = read_labels(shared_data / "claims/probes.jsonl") + read_labels(shared_data / "claims/dev.jsonl.gz")
    assert len(ours) > 5000
    assert not {sentence.text for sentence in ours} & {sentence.text for sentence in tests}
