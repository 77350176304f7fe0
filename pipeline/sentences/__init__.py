"""Splitting English text into sentences, with offsets into the text as it is."""

from causemine.pipeline.sentences.splitter import MAX_SENTENCE, split_sentences

__all__ = ["MAX_SENTENCE", "split_sentences"]
