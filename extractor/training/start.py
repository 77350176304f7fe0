"""The network that training starts from: a pretrained encoder under new heads, or a whole trained model."""

from collections.abc import Sequence

from torch import nn

from causemine.extractor.model import Model
from causemine.extractor.network.tagger import Tagger, load_tagger
from causemine.extractor.recipe import EncoderShape, Recipe
from causemine.extractor.runtime.prepare import load_tokeniser
from causemine.extractor.tokens import Tokeniser
from causemine.extractor.training.objective import Objective
from causemine.extractor.training.pretrained import load_transformer
from causemine.extractor.weights import load_weights, transitions


def load_start(recipe: Recipe, texts: Sequence[str], base: Model | None) -> tuple[nn.Module, EncoderShape, Tokeniser]:
    """The whole objective of `base`, or else a pretrained encoder, which `with_heads` makes into one."""
    if base:
        weights = load_weights(base.folder)
        return Objective(load_tagger(base, weights), recipe, transitions(weights)), base.shape, load_tokeniser(base)
    if recipe.encoder.name:
        return load_transformer(recipe.encoder)
    from causemine.extractor.training.pretrained_words import load_words

    return load_words(recipe, texts)


def with_heads(start: nn.Module, recipe: Recipe, shape: EncoderShape) -> Objective:
    return start if isinstance(start, Objective) else Objective(Tagger(recipe, shape, start), recipe)
