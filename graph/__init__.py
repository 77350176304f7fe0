"""Claims in, graph out: table schemas, concepts, scores, queries, exports and the explorer."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from causemine.graph.causal_graph import CausalGraph
    from causemine.graph.concepts.wordings import normalise
    from causemine.graph.errors import GraphError
    from causemine.graph.options import BuildOptions
    from causemine.graph.queries.notes import notes_of

__all__ = ["BuildOptions", "CausalGraph", "GraphError", "normalise", "notes_of"]
_HOMES = dict(zip(__all__, ["options", "causal_graph", "errors", "concepts.wordings", "queries.notes"], strict=True))


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `causemine --help` loads no numerical library."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
