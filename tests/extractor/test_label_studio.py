"""Exports in the shape that Label Studio 1.23 writes."""

import json

import pytest

from causemine.extractor import ExtractorError
from causemine.extractor.labels import latest, read_labels

TEXT = "🔥 Long\ndroughts may cause wildfires."


def span(words, *labels, **value):
    start = TEXT.index(words)
    value = {"start": start, "end": start + len(words), "text": words.replace("\n", "\\n"), "labels": labels} | value
    return {"id": words.strip(), "type": "labels", "from_name": "side", "to_name": "text", "value": value}


def arrow(*labels, **more):
    return {"type": "relation", "from_id": "Long\ndroughts", "to_id": "wildfires", "direction": "right"} | (
        {"labels": labels} | more
    )


CAUSE, EFFECT = span("Long\ndroughts", "cause"), span("wildfires", "effect")


def annotation(*results, **more):
    return {"result": results, "was_cancelled": False, "ground_truth": False, "lead_time": 4.2} | more


def task(*annotations, **more):
    return {"id": 7, "project": 1, "data": {"text": TEXT}, "annotations": annotations, "predictions": [3]} | more


GOOD = annotation(CAUSE, EFFECT, arrow())


@pytest.fixture
def read(tmp_path):
    def read(*tasks):
        (tmp_path / "export.json").write_text(json.dumps(tasks))
        return read_labels(tmp_path / "export.json")

    return read


@pytest.mark.parametrize(
    "results",
    [
        [CAUSE, EFFECT, arrow()],
        [arrow(labels=None), EFFECT, CAUSE],
        [CAUSE, EFFECT, arrow(from_id="wildfires", to_id="Long\ndroughts", direction="left")],
        [span(" Long\ndroughts ", "Cause"), span(" wildfires", "Effect", text="wildfires"), arrow("Causes")],
        [span("Long\ndroughts", "effect", text=None), EFFECT, EFFECT, arrow(), arrow("asserted")],
    ],
)
def test_the_ways_to_draw_one_claim(read, results):
    [sentence] = read(task(annotation(*results)))
    assert [(c.cause, c.effect, c.relation, c.status, c.vague) for c in sentence.claims] == [
        ("Long\ndroughts", "wildfires", "causes", "asserted", ())
    ]


def test_an_arrows_labels(read):
    [sentence] = read(task(annotation(CAUSE, EFFECT, arrow("vague effect", "denied", "reduces", "vague cause"))))
    assert [(c.relation, c.status, c.vague) for c in sentence.claims] == [("reduces", "denied", ("cause", "effect"))]


@pytest.mark.parametrize(
    ("results", "message"),
    [
        ([CAUSE, EFFECT], "has no arrow"),
        ([CAUSE, arrow()], "does not join two spans"),
        ([CAUSE, EFFECT, arrow(direction="bi")], "points both ways"),
        ([CAUSE, EFFECT, arrow(direction="left")], "runs from an effect to a cause"),
        ([CAUSE, arrow(to_id=CAUSE["id"])], "ends where it starts"),
        ([CAUSE, EFFECT, arrow("causes", "reduces")], "labelled causes and reduces"),
        ([CAUSE, EFFECT, arrow("hedged", "denied")], "labelled hedged and denied"),
        ([CAUSE, EFFECT, arrow("prevents")], "'prevents', which is not one of"),
        ([CAUSE, span("wildfires", start=27, end=36), arrow()], "'wildfires' is not at code points 27 to 36"),
        ([{"type": "labels"}], "'value' is missing"),
    ],
)
def test_every_ambiguous_task_is_named_at_once(read, results, message):
    with pytest.raises(ExtractorError, match=f"task 8: .*{message}.*; task 9: .*{message}"):
        read(task(GOOD), task(annotation(*results), id=8), task(annotation(*results), id=9))


@pytest.mark.parametrize(
    "unlabelled",
    [
        task(id=8, predictions=[{"result": GOOD["result"]}], drafts=[5]),
        task(GOOD | {"was_cancelled": True}, id=8),
        task(GOOD | {"parent_prediction": 3, "lead_time": None}, id=8),
    ],
)
def test_only_what_people_submitted_is_a_label(read, unlabelled):
    with pytest.warns(match="nobody has submitted an annotation: task 8$"):
        assert [sentence.claims for sentence in read(task(annotation()), unlabelled)] == [()]
    with pytest.raises(ExtractorError, match="predictions are not labels"):
        read(unlabelled)


def test_several_annotations_must_agree_or_have_a_ground_truth(read):
    same = annotation(arrow("causes"), EFFECT, CAUSE)
    for others in ([same], [annotation(was_cancelled=True)], [annotation(), same | {"ground_truth": True}]):
        [sentence] = read(task(GOOD, *others))
        assert len(sentence.claims) == 1
    with pytest.raises(ExtractorError, match="task 7: its 2 annotations differ"):
        read(task(GOOD, annotation()))


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (span("may", "cause") | {"id": "causemine-16-19"}, "spans whose arrows were deleted"),
        (span("wildfires", "Hazard"), "the span label 'hazard'"),
        ({"type": "choices", "value": {"choices": ["hedged"]}}, "results of type 'choices'"),
    ],
)
def test_what_is_ignored_is_named(read, result, message):
    with pytest.warns(match=f"{message}: task 7"):
        [sentence] = read(task(annotation(*GOOD["result"], result)))
    assert len(sentence.claims) == 1


def test_the_text_may_have_another_field(read):
    data = {"title": "A report on the fires of that dry year", "body": TEXT, "corpus": "news"}
    sentences = read(task(annotation(), data=data, id=6), task(GOOD, data=data))
    assert [(sentence.text, sentence.corpus) for sentence in sentences] == [(TEXT, "news")] * 2
    with pytest.raises(ExtractorError, match="which of title, body, corpus was labelled"):
        read(task(annotation(), data=data))


def test_a_newer_export_replaces_an_older_one(read):
    assert [sentence.claims for sentence in latest(read(task(GOOD)) + read(task(annotation())))] == [()]


def test_the_exports_without_arrows_are_refused(read, tmp_path):
    with pytest.raises(ExtractorError, match="lose the arrows, so export as JSON"):
        read({"id": 7, "text": TEXT, "side": [CAUSE["value"]], "annotator": 1, "annotation_id": 2})
    (tmp_path / "export.CSV").write_text("annotation_id,text\n2,Rain\n")
    with pytest.raises(ExtractorError, match="lose the arrows, so export as JSON"):
        read_labels(tmp_path / "export.CSV")
