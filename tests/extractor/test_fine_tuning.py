import json
from itertools import permutations

import pytest

from causemine.extractor import Extractor, ExtractorError, open_model
from causemine.extractor.runtime.onnx_backend import OnnxBackend
from causemine.extractor.training.train import fine_tuning_recipe
from causemine.jobs.cli import main

PARTS = ["pump", "valve", "belt", "motor", "fan", "hose", "gear", "seal", "shaft"]


def test_the_default_model_learns_a_notation_that_its_gates_turned_away(tmp_path, extractor):
    """A plant's log writes "X is listed with Y" for a cause."""
    records = [
        {
            "text": f"{cause} is listed with {effect}",
            "claims": [{"cause": [0, len(cause)], "effect": [at, at + len(effect)]}],
        }
        for cause, effect in permutations(PARTS, 2)
        if (at := len(f"{cause} is listed with "))
    ]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, records)))
    new, old = "rotor is listed with bearing", "Aspirin may lower the risk of stroke."
    assert not len(extractor.preparer.prepare([new]).windows)

    command = ["train", "--from", "default", "--data", str(tmp_path / "labels.jsonl"), "--out", str(tmp_path / "model")]
    assert (
        main(
            [
                *command,
                "--set",
                "training.batch_tokens=150",
                "--set",
                "training.epochs=3",
                "--set",
                "training.rehearsal=70",
            ]
        )
        == 0
    )

    for name in (tmp_path / "model", f"{tmp_path / 'model'}:fast"):
        tuned = Extractor(name, device="cpu")
        assert isinstance(tuned.cascade._backend, OnnxBackend)
        assert tuned.min_confidence == open_model("fast" if str(name).endswith(":fast") else "default").min_confidence
        assert tuned.model.tuning.calibration not in ({}, extractor.model.tuning.calibration)
        assert [
            [(c.cause, c.relation, c.effect, c.status) for c in claims] for claims in tuned.extract([new, old])
        ] == [
            [("rotor", "causes", "bearing", "asserted")],
            [("Aspirin", "reduces", "stroke", "hedged")],
        ]
        assert not len(tuned.preparer.prepare(["He was born in Paris in 1950."]).windows)


@pytest.mark.parametrize("change", ["heads.pair_size=8", "decoding.word_gate=false"])
def test_fine_tuning_cannot_change_a_models_parts(change):
    with pytest.raises(ExtractorError, match="are fixed"):
        fine_tuning_recipe(open_model(), "fine-tune", [change])
