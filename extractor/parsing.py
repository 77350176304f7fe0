"""Parts of speech, lemmas and dependency trees from spaCy, for words that are already split."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from causemine.extractor.errors import ExtractorError, require_extra

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# Not a setting: spaCy imports its model as a package, and a model folder must never name code to load.
PARSER = "en_core_web_sm"


def parse(rows: Sequence[Sequence[str]]) -> list["Doc"]:
    """One document for each row, with one token for each of its words."""
    parser = load_parser()
    from spacy.tokens import Doc

    return list(parser.pipe((Doc(parser.vocab, list(words)) for words in rows), batch_size=64))


@cache
def load_parser() -> "Language":
    require_extra("parser", "a recipe with a dependency parse", "spacy")
    if find_spec(PARSER) is None:
        raise ExtractorError(f"spaCy's model {PARSER} is not installed: run python -m spacy download {PARSER}")
    import spacy

    return spacy.load(PARSER, exclude=["ner", "senter"])
