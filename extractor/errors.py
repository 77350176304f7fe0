"""Errors that a user can put right. Each message is one line with the cause and the remedy."""

from importlib.util import find_spec


class ExtractorError(Exception):
    """A model, recipe, device or labelled file cannot be used."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise ExtractorError(
            f"{purpose} needs {', '.join(missing)}: run pip install '.[{extra}]' in your clone of causemine"
        )
