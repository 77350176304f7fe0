"""Contextual string embeddings (Akbik et al. 2018): the states of one of flair's character language models."""

import logging
import warnings
from itertools import accumulate
from types import ModuleType
from typing import Any

import torch
from torch import Tensor

from causemine.extractor.errors import require_extra
from causemine.extractor.network.words.frozen import Frozen
from causemine.extractor.network.words.rows import Rows


def import_flair() -> ModuleType:
    require_extra("flair", "a recipe with flair's embeddings", "flair")
    with warnings.catch_warnings(action="ignore"):
        import flair
    logging.getLogger("flair").setLevel(logging.ERROR)  # it logs to standard output
    flair.device = torch.device("cpu")  # or it would move each new model to a GPU
    return flair


class FlairFeatures(Frozen):
    def __init__(self, alphabet: list[str], lower: bool, settings: dict[str, Any]) -> None:
        super().__init__()
        flair = import_flair()
        dictionary = flair.data.Dictionary(add_unk=False)
        for character in alphabet:
            dictionary.add_item(character)
        self.model = flair.models.LanguageModel(dictionary, dropout=0.0, has_decoder=False, **settings)
        self.width, self.lower = self.model.nout or self.model.hidden_size, lower
        self.requires_grad_(False).eval()

    def compute(self, rows: Rows) -> Tensor:
        """Each word gets the state at the space that the model reads after it, as in flair's FlairEmbeddings."""
        import flair

        flair.device = self.model.encoder.weight.device
        rows = [tuple(map(str.lower, row)) for row in rows] if self.lower else rows
        marker = self.model.document_delimiter
        states = self.model.get_representation([" ".join(row) for row in rows], marker, " ")
        way = 1 if self.model.is_forward_lm else -1
        read = [count for row in rows for count in list(accumulate(len(word) + 1 for word in row[::way]))[::way]]
        places = torch.tensor(read) + len(marker) - 1
        return states[places, torch.tensor([index for index, row in enumerate(rows) for _ in row])]
