"""The questions that the page may ask, each a method of CausalGraph."""

from collections.abc import Callable
from dataclasses import asdict
from threading import BoundedSemaphore
from typing import Any

from causemine.graph.causal_graph import CausalGraph
from causemine.graph.errors import GraphError
from causemine.graph.queries.notes import notes_of

FILTERS = ("limit", "min_score", "where")
QUESTIONS = {
    "causes": (("concept",), (*FILTERS, "narrower")),
    "effects": (("concept",), (*FILTERS, "narrower")),
    "search": (("words",), FILTERS),
    "evidence": (("cause", "effect"), (*FILTERS, "narrower")),
    "paths": (("from", "to"), (*FILTERS, "narrower", "max_steps", "tentative")),
    "stats": ((), FILTERS),
    "run": ((), ()),
}
READERS: dict[str, Callable[[str], Any]] = {
    "limit": int,
    "max_steps": int,
    "min_score": float,
    "where": str,
    "narrower": "true".__eq__,
    "tentative": "true".__eq__,
}
# Each query has a memory cap of its own, so fast typing must not start dozens.
_running = BoundedSemaphore(3)


def ask(graph: CausalGraph, question: str, given: dict[str, list[str]]) -> dict[str, Any]:
    if question == "run":
        return {"name": graph.folder.name}
    operands, allowed = QUESTIONS[question]
    try:
        options = {name: READERS[name](given[name][0]) for name in allowed if name in given}
    except ValueError as error:
        raise GraphError(f"the address holds a wrong number ({error}): correct it") from None
    with _running:
        words = (given.get(name, [""])[0] for name in operands)
        answer = getattr(graph, question)(*words, relation=given.get("relation"), **options)
    return {"rows": answer.to_pylist(), **asdict(notes_of(answer))}
