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


def load_encoder(recipe: Recipe, texts: Sequence[str], base: Model | None) -> tuple[nn.Module, EncoderShape, Tokeniser]:
    if base:
        return load_tagger(base, load_weights(base.folder)).encoder, base.shape, load_tokeniser(base)
    if recipe.encoder.name:
        return load_transformer(recipe.encoder)
    from causemine.extractor.training.pretrained_words import load_words

    return load_words(recipe, texts)


def start_objective(recipe: Recipe, shape: EncoderShape, encoder: nn.Module, base: Model | None) -> Objective:
    if not base:
        return Objective(Tagger(recipe, shape, encoder), recipe)
    weights = load_weights(base.folder)
    return Objective(load_tagger(base, weights), recipe, transitions(weights))
