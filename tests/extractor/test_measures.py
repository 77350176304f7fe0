import json

import pytest

from causemine.extractor.claim import Claim, LabelledSentence, Span
from causemine.extractor.evaluation import measures
from causemine.extractor.evaluation.figures import Counts
from causemine.jobs.cli import main

TEXT = "Heavy rain causes floods, which in most of the low valleys cause crop loss"


def claim(cause, effect):
    return Claim(TEXT, *(Span(TEXT.index(side), TEXT.index(side) + len(side)) for side in (cause, effect)))


LABELS = [LabelledSentence("1", "", TEXT, (claim("Heavy rain", "floods"), claim("floods", "crop loss")))]
GUESSES = [[claim("Heavy rain", "floods"), claim("Heavy rain", "loss")]]


@pytest.mark.parametrize(
    ("name", "counts"), [("triplet", Counts(2, 2, 1)), ("span", Counts(4, 3, 2)), ("partial_span", Counts(6, 4, 4))]
)
def test_each_measure_counts_its_own_items(name, counts):
    assert measures.MEASURES[name](LABELS, GUESSES) == counts


def test_tags_are_counted_by_word():
    confusion = measures.tag_confusion(LABELS, GUESSES)
    assert confusion == {("C", "C"): 2, ("Emb", "E"): 1, ("E", "O"): 1, ("E", "E"): 1, ("O", "O"): 10}
    assert measures.count_tag("E", confusion) == Counts(2, 2, 1)


def test_distance_counts_the_words_from_one_span_to_the_other():
    bands = [
        [name for name, distances in measures.DISTANCES.items() if measures.triplet_at(distances, one)]
        for one in (claim("floods", "Heavy rain"), claim("floods", "crop loss"), claim("Heavy rain", "loss"))
    ]
    assert bands == [["1-5"], ["6-10"], ["over 10"]]


def test_evaluate_gives_the_figures_again_without_the_sentences_seen_in_training(tmp_path, capsys):
    right = {"text": "Smoking causes cancer.", "claims": [{"cause": [0, 7], "effect": [15, 21]}]}
    swapped = {"text": "Drought causes famine.", "claims": [{"effect": [0, 7], "cause": [15, 21]}]}
    (tmp_path / "test.jsonl").write_text(f"{json.dumps(right)}\n{json.dumps(swapped)}")
    (tmp_path / "train.jsonl").write_text(json.dumps({"text": "smoking causes cancer .", "claims": []}))
    main(["evaluate", "--data", str(tmp_path / "test.jsonl"), "--seen", str(tmp_path / "train.jsonl"), "--json"])
    overall = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (overall["triplet_f1"], overall["span_f1"], overall["partial_span_f1"]) == (0.5, 0.5, 0.5)
    assert (overall["unseen_sentences"], overall["unseen_triplet_f1"]) == (1, 0)
