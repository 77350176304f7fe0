"""Start a word encoder from pretrained vectors, flair's character models and a transformer."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from causemine.extractor.network.words import WordEncoder
from causemine.extractor.network.words.flair_features import import_flair
from causemine.extractor.recipe import Encoder, EncoderShape, Recipe
from causemine.extractor.tokens import Tokeniser, plain_tokeniser
from causemine.extractor.training.word_vectors import load_vectors, loading
from causemine.extractor.word_tokens import MARKERS, word_tokeniser

FLAIR_SETTINGS = (
    "is_forward_lm", "hidden_size", "nlayers", "embedding_size", "nout", "document_delimiter", "recurrent_type",
)  # fmt: skip


def load_words(recipe: Recipe, texts: Sequence[str]) -> tuple[WordEncoder, EncoderShape, Tokeniser]:
    """`texts` are the training sentences. Their words keep their vectors, however rare they are."""
    settings, needed = recipe.words, _words_of(texts)
    rows, vectors = load_vectors(settings, needed)
    flair = [_load_flair(name) for name in settings.flair]
    models = [model for model, _ in flair]
    parts: dict[str, Any] = {"vectors": list(vectors.shape), "flair": [part for _, part in flair]}
    if settings.transformer:
        model, parts["transformer"] = _load_transformer(settings.transformer, recipe.encoder.window)
        models.append(model)
    if settings.characters:
        parts["alphabet"] = "".join(sorted(set("".join(needed))))
    shape = EncoderShape(vocabulary=len(MARKERS) + len(rows), width=0, parts=parts)
    encoder = WordEncoder(recipe, shape)
    encoder.vectors.weight.copy_(torch.from_numpy(vectors))
    encoder.vector_of[len(MARKERS) :] = torch.tensor(list(rows.values()))
    for index, model in enumerate(models):
        encoder.features.get_submodule(f"{index}.model").load_state_dict(model.state_dict())
    return encoder, dataclasses.replace(shape, width=encoder.width), plain_tokeniser(word_tokeniser(rows))


def _words_of(texts: Sequence[str]) -> set[str]:
    tokeniser = plain_tokeniser(word_tokeniser([]))
    spelled = {word for words, _ in tokeniser.words(texts) for word in words}
    return {tokeniser.tokenizer.normalizer.normalize_str(word).strip() for word in spelled}


def _load_flair(name: str) -> tuple[nn.Module, dict[str, Any]]:
    with loading(name, "words.flair"):
        source = import_flair().embeddings.FlairEmbeddings(name)
    settings = {setting: getattr(source.lm, setting) for setting in FLAIR_SETTINGS}
    return source.lm, {"alphabet": source.lm.dictionary.get_items(), "lower": source.is_lower, "settings": settings}


def _load_transformer(name: str, window: int) -> tuple[nn.Module, dict[str, Any]]:
    from causemine.extractor.training.pretrained import load_transformer  # transformers takes seconds to import

    model, shape, tokeniser = load_transformer(Encoder(name=name, window=window))
    return model, {"shape": dataclasses.asdict(shape), "window": window, "tokenizer": tokeniser.tokenizer.to_str()}
