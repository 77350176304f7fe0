"""Count what a filter needs, choose its threshold on held-out sentences, and write the model's files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median_low

from safetensors.numpy import save
from tokenizers import Tokenizer

from causemine.extractor.claim import Claim, LabelledSentence, Span
from causemine.extractor.errors import ExtractorError
from causemine.extractor.evaluation.measures import MEASURES
from causemine.extractor.extractor import accepted
from causemine.extractor.model import TOKENIZER, WEIGHTS, Model, Tuning
from causemine.extractor.recipe import EncoderShape, Recipe
from causemine.extractor.rules.bayes import count_features, features
from causemine.extractor.rules.candidates import place_candidates
from causemine.extractor.rules.matcher import RuleMatcher
from causemine.extractor.rules.strength import count_word_pairs
from causemine.extractor.runtime.claims import find_claims
from causemine.extractor.runtime.prepare import Preparer
from causemine.extractor.tokens import Tokeniser
from causemine.extractor.weights import Weights
from causemine.extractor.word_tokens import word_tokeniser

THRESHOLDS = [step / 100 for step in range(100)]


def train_rules(
    recipe: Recipe, training: Sequence[LabelledSentence], held_out: Sequence[LabelledSentence], out: Path
) -> tuple[Model, dict[str, float]]:
    """The model, and its held-out F1."""
    if not recipe.decoding.all_pairs:
        raise ExtractorError("patterns pair their own causes and effects: set decoding.all_pairs=true")
    if not any(sentence.claims for sentence in held_out):
        raise ExtractorError(
            "the filter's threshold is chosen on held-out claims, and there are none: "
            "raise training.held_out, or give more --data or --validation"
        )
    model = Model(str(out), out, recipe, EncoderShape(0, 0), Tuning(1, {}, {}))
    is_bayes = recipe.rules.filter == "bayes"
    weights, tokenizer = _count_candidates(model, training) if is_bayes else count_word_pairs(recipe.rules.strengths)
    threshold, f1 = _choose_threshold(model, weights, Tokeniser(tokenizer), held_out)
    out.mkdir(parents=True, exist_ok=True)
    (out / WEIGHTS).write_bytes(save(dict(weights)))
    tokenizer.save(str(out / TOKENIZER), pretty=False)
    shape, tuning = EncoderShape(tokenizer.get_vocab_size(), 0), replace(model.tuning, min_confidence=threshold)
    return replace(model, shape=shape, tuning=tuning), {"default": f1}


def _count_candidates(model: Model, sentences: Sequence[LabelledSentence]) -> tuple[Weights, Tokenizer]:
    tokeniser = Tokeniser(word_tokeniser([]))
    prepared = Preparer(model, tokeniser=tokeniser).prepare([sentence.text for sentence in sentences])
    examples = [
        (features(found.candidate), _is_stated(found.in_text, sentences[prepared.windows[found.window, 0]].claims))
        for found in place_candidates(prepared, tokeniser)
    ]
    if not any(right for _, right in examples):
        raise ExtractorError("the patterns find none of the training claims: give more --data, or train a network")
    return count_features(examples)


def _is_stated(sides: Sequence[Span], claims: Sequence[Claim]) -> bool:
    """Overlap is enough: the filter judges whether a pair is causal, and cannot mend its spans."""
    cause, effect = sides
    stated = (claim for claim in claims if claim.relation == "causes" and claim.status != "denied")
    return any(cause.overlaps(claim.cause_span) and effect.overlaps(claim.effect_span) for claim in stated)


def _choose_threshold(
    model: Model, weights: Weights, tokeniser: Tokeniser, held_out: Sequence[LabelledSentence]
) -> tuple[float, float]:
    """The middle one of the thresholds with the best F1, and that F1."""
    prepared = Preparer(model, tokeniser=tokeniser).prepare([sentence.text for sentence in held_out])
    claims = find_claims(model, tokeniser, prepared, RuleMatcher(model, weights, tokeniser).run(prepared))
    measure = MEASURES[model.recipe.training.measure]
    scores = {threshold: measure(held_out, accepted(claims, threshold)).f1 for threshold in THRESHOLDS}
    best = max(scores.values())
    return median_low(threshold for threshold, f1 in scores.items() if f1 == best), best
