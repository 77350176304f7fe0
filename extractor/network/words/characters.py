"""Features of a word's spelling, learned with the tagger."""

import torch
from torch import Tensor, nn

from causemine.extractor.network.context import BiLstm
from causemine.extractor.network.words.rows import Rows

LSTM_SIZE = 25  # in each direction, as in Lample et al. 2016


class Characters(nn.Module):
    width: int

    def __init__(self, alphabet: str, size: int) -> None:
        super().__init__()
        self.index = {character: index for index, character in enumerate(alphabet, 1)}
        self.vectors = nn.Embedding(len(alphabet) + 1, size, padding_idx=0)  # also that of an unknown character
        nn.init.uniform_(self.vectors.weight[1:], -((3 / size) ** 0.5), (3 / size) ** 0.5)

    def pool(self, characters: Tensor, mask: Tensor) -> Tensor:
        """From [words, characters, size] to [words, width]."""
        raise NotImplementedError

    def forward(self, rows: Rows) -> Tensor:
        places: dict[str, int] = {}
        order = [places.setdefault(word, len(places)) for row in rows for word in row]
        longest, device = max(map(len, places)), self.vectors.weight.device
        spelled = [[self.index.get(letter, 0) for letter in word] + [-1] * (longest - len(word)) for word in places]
        ids = torch.tensor(spelled, device=device)
        return self.pool(self.vectors(ids.clamp(min=0)), ids >= 0).index_select(0, torch.tensor(order, device=device))


class CharacterCnn(Characters):
    def __init__(self, alphabet: str, size: int) -> None:
        super().__init__(alphabet, size)
        self.width, self.filters = size, nn.Conv1d(size, size, 3, padding=1)

    def pool(self, characters: Tensor, mask: Tensor) -> Tensor:
        return self.filters(characters.transpose(1, 2)).masked_fill(~mask[:, None], -torch.inf).max(2).values


class CharacterLstm(Characters):
    def __init__(self, alphabet: str, size: int) -> None:
        super().__init__(alphabet, size)
        self.width, self.lstm = 2 * LSTM_SIZE, BiLstm(size, LSTM_SIZE)

    def pool(self, characters: Tensor, mask: Tensor) -> Tensor:
        ahead, back = self.lstm(characters, mask).chunk(2, dim=2)
        return torch.cat([ahead[torch.arange(len(mask), device=mask.device), mask.sum(1) - 1], back[:, 0]], dim=1)
