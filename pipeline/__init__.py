"""Files in, a run folder out: readers, sentence splitting, Beam transforms and runners."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from causemine.pipeline.beam_loading import load_beam

if TYPE_CHECKING:
    from causemine.pipeline.building import build
    from causemine.pipeline.documents import Document, ReadOptions, Reject
    from causemine.pipeline.errors import PipelineError
    from causemine.pipeline.mining import mine
    from causemine.pipeline.summary import Summary
    from causemine.pipeline.transforms import CountEdges, ExtractClaims, MakeTriples, ReadDocuments

__all__ = [
    "CountEdges",
    "Document",
    "ExtractClaims",
    "MakeTriples",
    "PipelineError",
    "ReadDocuments",
    "ReadOptions",
    "Reject",
    "Summary",
    "build",
    "mine",
]
_HOMES = {
    **dict.fromkeys(["CountEdges", "ExtractClaims", "MakeTriples", "ReadDocuments"], "transforms"),
    **dict.fromkeys(["Document", "ReadOptions", "Reject"], "documents"),
    "PipelineError": "errors",
    "Summary": "summary",
    "build": "building",
    "mine": "mining",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, because Beam takes most of a second to load."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if _HOMES[name] == "transforms":
        load_beam()
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
