"""Train the word gate."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from causemine.extractor.tokens import Ints, Tokeniser
from causemine.extractor.training.examples import Example, collate, plan_epoch
from causemine.extractor.weights import Weights, quantise
from causemine.extractor.word_gate import SPREAD, WordGate, load_word_gate, neighbourhoods

SIZE, FILTERS, HIDDEN = 16, 96, 32
EPOCHS, BATCH_TOKENS, RATE = 3, 4000, 6e-3
ADAPTING_BATCH_TOKENS, ADAPTING_RATE = 500, 0.1
FEWEST_STEPS = 200


def fit_word_gate(words: Tensor, examples: Sequence[Example], tokeniser: Tokeniser, seed: int) -> dict[str, np.ndarray]:
    """Each piece's vector is computed from the encoder's `words`, so what is learnt of one carries over to its kin."""
    torch.manual_seed(seed)
    words = functional.layer_norm(words.detach().cpu(), words.shape[1:])
    narrow = nn.Sequential(nn.Dropout(0.1), nn.Linear(words.shape[1], 96), nn.GELU(), nn.Linear(96, SIZE))
    filters, hidden, output = nn.Linear(SPREAD * SIZE, FILTERS), nn.Linear(FILTERS, HIDDEN), nn.Linear(HIDDEN, 1, False)

    def gate(pieces: Ints | slice) -> WordGate:
        table = narrow(words[pieces])
        return WordGate(table, filters.weight.T, filters.bias, hidden.weight.T, hidden.bias, output.weight[0])

    optimiser = torch.optim.AdamW(nn.ModuleList([narrow, filters, hidden, output]).parameters(), RATE, weight_decay=0.1)
    _fit(gate, optimiser, BATCH_TOKENS, examples, tokeniser, seed)
    narrow.eval()
    return _stored(gate(np.s_[:]))


def adapt_word_gate(
    base: Weights, examples: Sequence[Example], tokeniser: Tokeniser, seed: int
) -> dict[str, np.ndarray]:
    """Move only the vectors of the pieces that the examples use, so that the gate keeps what it knew of other text."""
    gate = WordGate(*map(torch.from_numpy, load_word_gate(base)))
    table = gate.table.requires_grad_()
    optimiser = torch.optim.Adam([table], ADAPTING_RATE)
    _fit(lambda pieces: gate._replace(table=table[pieces]), optimiser, ADAPTING_BATCH_TOKENS, examples, tokeniser, seed)
    return _stored(gate)


def _fit(
    gate: Callable[[Ints], WordGate],
    optimiser: torch.optim.Optimizer,
    batch_tokens: int,
    examples: Sequence[Example],
    tokeniser: Tokeniser,
    seed: int,
) -> None:
    random = np.random.default_rng(seed)
    plan = [batch for _ in range(EPOCHS) for batch in plan_epoch(examples, batch_tokens, random)]
    plan *= -(-FEWEST_STEPS // len(plan))
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, len(plan))
    for indices in tqdm(plan, "word gate", unit="batch", mininterval=2):
        chosen = [examples[index] for index in indices]
        batch, _ = collate(chosen, tokeniser)
        used, ids = np.unique(batch.ids, return_inverse=True)
        around = torch.from_numpy(neighbourhoods(ids.reshape(batch.ids.shape)))
        logits = gate(used).logits(torch, around, torch.from_numpy(batch.piece_mask))
        truth = torch.tensor([example.has_claim for example in chosen], dtype=torch.float32)
        (functional.binary_cross_entropy_with_logits(logits, truth, reduction="sum") / 100).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()


def _stored(gate: WordGate) -> dict[str, np.ndarray]:
    weights: dict[str, np.ndarray] = {}
    for part, values in gate._asdict().items():
        weights |= quantise(f"word_gate.{part}", values.detach().t().contiguous().numpy())  # fewer scales
    return weights
