"""Joins each word's features, and lays them out as a transformer's states would be."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from causemine.extractor.network.words.characters import CharacterCnn, CharacterLstm, Characters
from causemine.extractor.network.words.flair_features import FlairFeatures
from causemine.extractor.network.words.frozen import Frozen
from causemine.extractor.network.words.graph import GraphEncoder
from causemine.extractor.network.words.rows import spread
from causemine.extractor.network.words.transformer_features import TransformerFeatures
from causemine.extractor.recipe import EncoderShape, Recipe
from causemine.extractor.tokens import plain_tokeniser
from causemine.extractor.word_tokens import word_tokeniser

LONGEST_WORD = 50  # characters that are read of a word, so that one run of gibberish cannot fill the memory


class WordEncoder(nn.Module):
    vector_of: Tensor  # by word id, because a word's capitalised forms may share its vector

    def __init__(self, recipe: Recipe, shape: EncoderShape) -> None:
        super().__init__()
        settings, parts = recipe.words, shape.parts
        self.tokenizer = plain_tokeniser(word_tokeniser([])).tokenizer
        self.vectors = nn.Embedding.from_pretrained(torch.zeros(parts["vectors"]))
        self.register_buffer("vector_of", torch.zeros(shape.vocabulary, dtype=torch.int32))
        features: list[Frozen | Characters] = [FlairFeatures(**model) for model in parts.get("flair", ())]
        if settings.transformer:
            features.append(TransformerFeatures(settings.transformer_layers, **parts["transformer"]))
        if settings.characters:
            kind = CharacterCnn if settings.characters == "cnn" else CharacterLstm
            features.append(kind(parts["alphabet"], settings.character_size))
        self.features = nn.ModuleList(features)
        self.width = self.vectors.embedding_dim + sum(part.width for part in features)
        self.graph = None
        if settings.graph_size:
            self.graph = GraphEncoder(self.width, settings.graph_size, recipe.heads.dropout)
            self.width = settings.graph_size

    def embed(self, ids: Tensor, words: Sequence[Sequence[str]]) -> Tensor:
        """States [rows, pieces, width]. Each row's words stand at the places from 1 on."""
        rows = [tuple(map(self._plain, row)) for row in words]
        lengths = torch.tensor(list(map(len, rows)), device=ids.device)
        place = torch.arange(ids.shape[1], device=ids.device)
        mask = (place > 0) & (place <= lengths[:, None])
        vectors = self.vectors(self.vector_of[ids[mask]])
        joined = torch.cat([vectors, *(part(rows).to(vectors) for part in self.features)], dim=1)
        if self.graph:
            joined = self.graph(joined, rows)
        return spread(joined, mask)

    def forward(self, states: Tensor, mask: Tensor, first: int, last: int) -> Tensor:
        """There are no layers for a gate to stand between."""
        return states

    def _plain(self, word: str) -> str:
        """The word as the tokenizer reads it, so that a typographic form changes no part's features."""
        if not (word.isascii() and word.isalnum()):
            plain = self.tokenizer.pre_tokenizer.pre_tokenize_str(self.tokenizer.normalizer.normalize_str(word))
            word = plain[0][0] if plain else word
        return word[:LONGEST_WORD]
