import json

import pytest

from causemine.pipeline.documents import Document
from causemine.pipeline.readers.limits import MAX_RECORD

GOOD = '{"text": "Rain fell."}\n'


def test_fields_are_found_by_their_usual_names(read):
    record = {"Doc ID": 7, "Full_Text": "Rain.", "Headline": "Wet", "metadata": {"url": "u", "Year": 2019.0}}
    documents, _ = read("a.jsonl", json.dumps(record), keep_fields=("metadata.year", "company"))
    assert documents == [Document(1, "7", "Rain.", "Wet", "u", {"metadata.year": "2019", "company": None})]


def test_named_fields_are_joined_and_may_be_absent(read):
    lines = '{"k": "a", "Title": "One", "parts": ["Two.", "Three."]}\n{"k": "b", "Title": "Four", "parts": null}'
    documents, _ = read("a.jsonl", lines, text_fields=("title", "parts"), id_field="K")
    assert [(each.doc_id, each.text) for each in documents] == [("a", "One\n\nTwo.\n\nThree."), ("b", "Four")]


@pytest.mark.parametrize(
    ("line", "options", "reason"),
    [
        ('{"abstract": "a", "body": "b"}', {}, "any of 'abstract', 'body'; name one or more with --text-field"),
        ('{"foo": "a", "bar": "b"}', {}, "no text field among 'foo', 'bar'; name one with --text-field"),
        ('{"text": "a"}', {"text_fields": ("txet",)}, "no field 'txet' among 'text'"),
        ('{"text": "a"}', {"id_field": "key"}, "--id-field"),
        ('{"text": null}', {}, "holds no text"),
        ('{"text": 5}', {}, "holds no text"),
    ],
)
def test_a_record_without_clear_fields_says_what_to_do(read, line, options, reason):
    documents, [reject] = read("a.jsonl", line, **options)
    assert not documents
    assert reason in reject.reason


def test_what_python_writes_is_accepted(read):
    [document], _ = read("a.jsonl", '{"text": "a\\ud800b\u2028c", "year": NaN}', keep_fields=("year",))
    assert (document.text, document.meta) == ("a\ufffdb\u2028c", {"year": None})


def test_a_latin_1_line_does_not_spoil_the_others(read):
    content = '{"text": "Café"}\n'.encode("latin-1") + '{"text": "Café"}\n'.encode()
    documents, [reject] = read("a.jsonl", content)
    assert ([each.text for each in documents], reject.position) == (["Café"], 1)
    assert "--encoding" in reject.reason


@pytest.mark.parametrize("depth", [300, 100_000])
def test_deep_nesting_is_refused(read, depth):
    documents, [reject] = read("a.jsonl", '{"text": "a", "b": ' + "[" * depth + "]" * depth + "}\n" + GOOD)
    assert len(documents) == 1
    assert "nested deeper" in reject.reason


def test_an_oversized_line_is_refused_and_the_next_is_read(read):
    [document], [reject] = read("a.jsonl", '{"text": "' + "a" * MAX_RECORD + '"}\n' + GOOD)
    assert (document.position, reject.position) == (2, 1)
    assert "32 MB" in reject.reason


def test_an_array_is_streamed_across_blocks(read):
    records = [{"text": "é" * (number % 97), "flag": True, "n": -1.5e-9} for number in range(4000)]
    documents, rejects = read("a.json", json.dumps(records))
    assert ([each.text for each in documents], rejects) == ([each["text"] for each in records], [])


@pytest.mark.parametrize(
    ("rest", "reason"), [("", "truncated"), (', {"te', "truncated"), (', {oops}, {"text": "Rain fell."}]', "invalid")]
)
def test_a_broken_array_keeps_what_came_before(read, rest, reason):
    [document], [reject] = read("a.json", '[{"text": "a"}' + rest)
    assert (document.text, reject.position, reject.damages_file) == ("a", 2, True)
    assert reason in reject.reason


def test_an_envelopes_description_does_not_hide_its_records(read):
    content = json.dumps({"description": "My data.", "data": [{"text": "Rain fell."}]})
    documents, [reject] = read("a.json", content)
    assert not documents and "'data'" in reject.reason and "--text-field" in reject.reason
    for field, text in [("text", "Rain fell."), ("description", "My data.")]:
        assert [each.text for each in read("a.json", content, text_fields=(field,))[0]] == [text]
    assert [each.text for each in read("a.json", content.replace("description", "body"))[0]] == ["My data."]
