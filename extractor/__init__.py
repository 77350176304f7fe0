"""Sentences in, claims out: the models, the tagging scheme, training and evaluation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from causemine.extractor.claim import Claim
    from causemine.extractor.errors import ExtractorError
    from causemine.extractor.extractor import Extractor
    from causemine.extractor.model import open_model
    from causemine.extractor.runtime.backend import resolve_device
    from causemine.extractor.runtime.prepare import Preparer

__all__ = ["Claim", "Extractor", "ExtractorError", "Preparer", "open_model", "resolve_device"]
_HOMES = dict(
    zip(__all__, ["claim", "extractor", "errors", "runtime.prepare", "model", "runtime.backend"], strict=True)
)


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `causemine --help` loads no numerical library."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
