"""A tokenizer of whole words, for the models that have no word pieces."""

from collections.abc import Iterable

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

MARKERS = ("[UNK]", "[CLS]", "[SEP]")


def word_tokeniser(words: Iterable[str]) -> Tokenizer:
    """Ids count through `MARKERS`, then the distinct `words`. Punctuation is split off, so no text spells a marker."""
    vocabulary = dict.fromkeys([*MARKERS, *(word for word in words if not word.startswith("##"))])
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(vocabulary)}, MARKERS[0]))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False, strip_accents=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def can_be_word(text: str) -> bool:
    """A quick test that leaves out most of what the tokenizer would split, such as "e-mail" and "3.5"."""
    return text.isalnum() or (len(text) == 1 and not text.isspace())
