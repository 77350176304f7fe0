"""The encoder of whole words: fixed vectors, joined with what characters, frozen models and a parse add."""

from causemine.extractor.network.words.encoder import WordEncoder

__all__ = ["WordEncoder"]
