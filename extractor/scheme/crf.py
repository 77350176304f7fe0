"""Viterbi and marginals for a batch of sentences at once.

`xp` is numpy or torch: the same lines run on the CPU's arrays and on a GPU's tensors.
"""

from typing import Any, NamedTuple

Array = Any
FORBIDDEN = -1e4


class Transitions(NamedTuple):
    start: Array  # [tags]
    between: Array  # [from, to]
    end: Array


def viterbi(xp: Any, emissions: Array, mask: Array, moves: Transitions) -> Array:
    """The best tags [rows, words] for emissions [rows, words, tags]; O where padded."""
    scores = [emissions[:, 0] + moves.start]
    for word in range(1, emissions.shape[1]):
        scores.append(xp.amax(scores[-1][:, :, None] + moves.between, axis=1) + emissions[:, word])
    # Keeping every step's scores lets the way back recompute one column of pointers, not store them all.
    tag = xp.argmax(scores[-1] + moves.end, axis=1)
    path = [tag]
    for word in range(emissions.shape[1] - 2, -1, -1):
        onward = xp.where(mask[:, word + 1, None], moves.between.T[tag], moves.end)
        tag = xp.argmax(scores[word] + onward, axis=1)
        path.append(tag)
    return xp.stack(path[::-1], axis=1) * mask


def posteriors(xp: Any, emissions: Array, mask: Array, moves: Transitions) -> tuple[Array, Array]:
    """P(tag at a word) as [rows, words, tags], and P(next word's tag | this word's) as [rows, words, from, to].

    After a row's last word the next tag is O, so a span's probability is one product of these two.
    """
    local = xp.exp(emissions - xp.amax(emissions, axis=2, keepdims=True)) + 1e-12
    between, end = xp.exp(moves.between), xp.exp(moves.end)
    ahead = [local[:, -1] * end]  # the weight of all ways to finish from each tag, rescaled at every word
    for word in range(emissions.shape[1] - 2, -1, -1):
        # The floor keeps a tag from which every way on is most unlikely from dividing 0 by 0.
        onward = (ahead[-1] / xp.sum(ahead[-1], axis=1, keepdims=True) + 1e-20) @ between.T
        ahead.append(local[:, word] * xp.where(mask[:, word + 1, None], onward, end))
    backward = xp.stack(ahead[::-1], axis=1)

    steps = xp.zeros_like(backward[:, :, None, :] * between)
    steps[..., 0] = 1
    inner = between * backward[:, 1:, None, :]
    inner = inner / xp.sum(inner, axis=3, keepdims=True)
    steps[:, :-1] = xp.where(mask[:, 1:, None, None], inner, steps[:, :-1])

    first = xp.exp(moves.start) * backward[:, 0]
    marginals = [first / xp.sum(first, axis=1, keepdims=True)]
    for word in range(emissions.shape[1] - 1):
        marginals.append((marginals[-1][:, None, :] @ steps[:, word])[:, 0])
    return xp.stack(marginals, axis=1), steps
