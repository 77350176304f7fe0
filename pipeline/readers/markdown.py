"""Markdown, without its markup, code blocks and front matter."""

import re
from collections.abc import Iterator
from functools import cache, partial
from html import unescape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from causemine.pipeline.documents import Deferred, Document, Reject
from causemine.pipeline.readers.limits import (
    MARKUP_TOO_DEEP,
    MAX_MARKUP_DEPTH,
    MAX_RECORD,
    PARTLY_UNDECODED,
    TOO_LARGE,
    UnreadableError,
)
from causemine.pipeline.readers.source import Source, has_undecoded_bytes

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(.*?)\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_SCALAR = re.compile(r"^([\w-]+):[ \t]+(\S.*)$", re.MULTILINE)
_HTML_MARKUP = re.compile(r"<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)|<[^<>]*>", re.DOTALL | re.IGNORECASE)


def read_markdown(source: Source) -> Iterator[Deferred | Reject]:
    with source.open_text() as stream:
        markup = stream.read(MAX_RECORD + 1).removeprefix("\ufeff")
    if len(markup) > MAX_RECORD:
        raise UnreadableError(f"{TOO_LARGE}; --format text reads a file of any size")
    if markup:
        yield Deferred(1, len(markup), partial(_document, markup, source.name))
    if has_undecoded_bytes(markup):
        yield Reject(1, PARTLY_UNDECODED)


def _document(markup: str, name: str) -> Document:
    meta = {}
    if front := _FRONT_MATTER.match(markup):
        meta = {key: value.strip("\"' ") for key, value in _SCALAR.findall(front[1])}
        markup = markup[front.end() :]
    title, parts, opening = meta.get("title"), [], []
    for token in _parser().parse(markup):
        if token.level >= MAX_MARKUP_DEPTH - 1:  # the parser would drop what lies deeper
            raise UnreadableError(MARKUP_TOO_DEEP)
        if token.nesting > 0:
            opening.append(token.tag)
        elif token.type in ("inline", "html_block"):
            text = _plain(token).strip()
            title = title or (text if opening == ["h1"] else None)
            parts.append(("\n• " if "li" in opening else "\n\n") + text if text else "")
            opening = []
    return Document(1, "1", "".join(parts).lstrip(), title or name, meta.get("url"), meta)


def _plain(token: Token) -> str:
    if token.type == "html_block":
        return unescape(_HTML_MARKUP.sub("", token.content))
    parts, struck = [], 0
    for child in token.children or []:
        if child.tag == "s":  # the author has taken these words back
            struck += child.nesting
        elif child.tag == "br" or child.content.lower().startswith("<br"):
            parts.append(" " if child.type == "softbreak" else "\n")
        elif child.type in ("text", "code_inline") and not struck:
            parts.append(child.content)
    return "".join(parts)


@cache
def _parser() -> MarkdownIt:
    # Without "code", an indented paragraph is prose. Fenced code is still left out.
    return MarkdownIt("commonmark", {"maxNesting": MAX_MARKUP_DEPTH}).enable(["table", "strikethrough"]).disable("code")
