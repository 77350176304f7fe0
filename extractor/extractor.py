"""Sentences in, claims out."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from causemine.extractor.claim import Claim
from causemine.extractor.cores import usable_cores
from causemine.extractor.errors import ExtractorError, require_extra
from causemine.extractor.model import Model, open_model
from causemine.extractor.runtime.backend import Backend, resolve_device
from causemine.extractor.runtime.cascade import Cascade, PairFinder
from causemine.extractor.runtime.claims import find_claims
from causemine.extractor.runtime.prepare import Prepared, Preparer
from causemine.extractor.runtime.voting import vote
from causemine.extractor.weights import Weights, load_weights

CHARACTERS_AT_ONCE = 4_000_000


class Extractor:
    """A loaded model. Loading takes far longer than a sentence does, so keep one and give it many at a time.

    >>> [claim] = Extractor().extract(["Smoking causes lung cancer."])[0]
    >>> claim.cause, claim.relation, claim.effect, claim.status
    ('Smoking', 'causes', 'lung cancer', 'asserted')
    """

    def __init__(
        self,
        model: str | Path | Model = "default",
        *,
        device: str = "auto",
        threads: int | None = None,
        gate: bool = True,
        min_confidence: float | None = None,
        backend: Backend | None = None,
    ) -> None:
        self.model, self.device = open_model(model), resolve_device(device)
        self.min_confidence = self.model.min_confidence if min_confidence is None else min_confidence
        if not 0 <= self.min_confidence <= 1:
            raise ExtractorError(f"min_confidence is {min_confidence}: give a value from 0 to 1")
        weights = load_weights(self.model.folder)
        self.preparer = Preparer(self.model, gate=gate, weights=weights)
        self.cascade: PairFinder
        if self.model.recipe.rules.filter:
            from causemine.extractor.rules.matcher import RuleMatcher

            self.cascade = RuleMatcher(self.model, weights, self.preparer.tokeniser)
        else:
            backend = backend or self._backend(weights, threads)
            self.cascade = Cascade(self.model, backend, self.preparer.tokeniser, gate=gate)
        self._other_voters = [
            Extractor(voter, device=self.device, threads=threads, gate=gate) for voter in self.model.other_voters
        ]

    def extract(self, sentences: Iterable[str]) -> list[list[Claim]]:
        """For each sentence, the claims that pass the confidence threshold and have no vague side."""
        return accepted(self.candidates(sentences), self.min_confidence)

    def candidates(self, sentences: Iterable[str] | Prepared) -> list[list[Claim]]:
        """For each sentence, the tagger's full output: claims of any confidence, and vague ones."""
        if isinstance(sentences, str):
            raise ExtractorError("got one string: give a list of sentences, such as [text]")
        if not isinstance(sentences, Prepared):
            return [claims for part in _parts(sentences) for claims in self.candidates(self.preparer.prepare(part))]
        found = find_claims(self.model, self.preparer.tokeniser, sentences, self.cascade.run(sentences))
        others = [voter.candidates(sentences) for voter in self._other_voters]
        return list(map(vote, zip(found, *others, strict=True))) if others else found

    def _backend(self, weights: Weights, threads: int | None) -> Backend:
        if self.device == "cpu" and self.model.recipe.runs_in_int8:
            from causemine.extractor.runtime.onnx_backend import OnnxBackend

            return OnnxBackend(self.model, weights, threads or usable_cores())
        require_extra("gpu", f"the model {self.model.name}", "torch")
        from causemine.extractor.runtime.torch_backend import TorchBackend

        return TorchBackend.load(self.model, weights, self.device, threads)


def accepted(candidates: Iterable[Iterable[Claim]], min_confidence: float) -> list[list[Claim]]:
    return [[c for c in claims if c.confidence >= min_confidence and not c.vague] for claims in candidates]


def _parts(sentences: Iterable[str]) -> Iterator[Sequence[str]]:
    """Bounds the working memory, however many sentences come."""
    part, size = [], 0
    for sentence in sentences:
        if not isinstance(sentence, str):
            raise ExtractorError(f"got {sentence!r:.40} for a sentence: give strings only")
        part.append(sentence)
        if (size := size + len(sentence)) >= CHARACTERS_AT_ONCE:
            yield part
            part, size = [], 0
    yield part
