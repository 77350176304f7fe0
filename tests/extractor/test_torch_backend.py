"""The CUDA path, on torch's CPU device everywhere and on a GPU where there is one. Needs no Beam and no network."""

import pytest
import torch

from causemine.extractor import Extractor, ExtractorError, open_model
from causemine.extractor.runtime.torch_backend import TorchBackend
from causemine.extractor.weights import load_weights

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def torch_extractor(name, device, **options):
    model = open_model(name)
    backend = TorchBackend.load(model, load_weights(model.folder), device)
    return Extractor(model, device=device, backend=backend, **options), backend


def confidences(candidates, least=0.0):
    return {
        (number, claim.cause_span, claim.effect_span, claim.relation, claim.status): claim.confidence
        for number, claims in enumerate(candidates)
        for claim in claims
        if claim.confidence >= least
    }


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
@pytest.mark.parametrize("model", ["default", "fast"])
@pytest.mark.parametrize("gate", [True, False])
def test_torch_agrees_with_onnx(sentences, model, device, gate):
    on_onnx = Extractor(model, device="cpu", gate=gate).candidates(sentences)
    on_torch = torch_extractor(model, device, gate=gate)[0].candidates(sentences)
    # Only ONNX rounds activations to 8 bits, so a doubtful claim may be read otherwise.
    for one, other in ((on_onnx, on_torch), (on_torch, on_onnx)):
        sure = confidences(one, least=0.7)
        assert len(sure) >= 8
        assert {claim: confidences(other).get(claim) for claim in sure} == pytest.approx(sure, abs=0.1)


def test_running_out_of_memory_shrinks_the_batch(sentences, monkeypatch):
    extractor, backend = torch_extractor("fast", "cpu")
    expected, encode, room = confidences(extractor.candidates(sentences * 8)), backend.encode, 300

    def encode_in_little_memory(first, last, inputs, mask, words):
        if mask.size > room:
            raise torch.OutOfMemoryError
        return encode(first, last, inputs, mask, words)

    monkeypatch.setattr(backend, "encode", encode_in_little_memory)
    assert confidences(extractor.candidates(sentences * 8)) == pytest.approx(expected, abs=1e-3)
    assert backend.batch_tokens <= room
    room = 0
    with pytest.raises(ExtractorError, match="out of memory"):
        extractor.candidates(sentences)
