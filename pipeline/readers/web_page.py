"""The main text of a web page, without menus, footers and scripts."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import chardet
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

from causemine.pipeline.documents import Deferred, Document
from causemine.pipeline.readers.limits import MAX_HTML_DEPTH, UnreadableError
from causemine.pipeline.readers.source import Source

_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9-]*+)((?=[^<>]*/>).)?", re.DOTALL)
# Tags that need no end tag.
_UNPAIRED = re.compile(r"a|area|base|br|col|d[dt]|embed|hr|img|input|li|link|meta|option|p|param|source|t[dhr]|wbr")
_CITATIONS = ["sup.reference", "sup a", ".mw-editsection"]


def read_html(source: Source) -> Iterator[Deferred]:
    if page := source.read():
        yield defer_page(Document(1, "1", "", source.name), page, source.options.encoding)


def defer_page(document: Document, page: bytes, encoding: str | None) -> Deferred:
    """The document, to be given the page's text and title."""
    return Deferred(document.position, 500 + len(page) // 10, partial(_with_main_text, document, page, encoding))


def decode(content: bytes, encoding: str | None) -> str:
    """Servers name encodings that do not exist, which count as UTF-8."""
    try:
        return content.decode(encoding or "utf-8", "replace").removeprefix("\ufeff")
    except LookupError:
        return decode(content, None)


def _with_main_text(document: Document, page: bytes, encoding: str | None) -> Document:
    encoding = encoding or chardet.detect(page, max_bytes=len(page) + 1, prefer_superset=True)["encoding"]
    html = decode(page, encoding)
    _check_depth(html)
    tree = HTMLTree.parse(html)
    text = extract_plain_text(tree, main_content=True, alt_texts=False, skip_elements=_CITATIONS)
    if not text.strip():
        raise UnreadableError("the page has no main text, perhaps only menus or scripts")
    return replace(document, text=text, title=" ".join((tree.title or "").split()) or document.title)


def _check_depth(html: str) -> None:
    """The parser's time grows with the square of the depth, and it has no limit of its own."""
    if html.count("<") <= MAX_HTML_DEPTH:
        return
    stack: list[str] = []
    unclosed: Counter[str] = Counter()
    for tag in _TAG.finditer(html):
        name = tag[2].lower()
        if tag[1]:
            while unclosed[name]:
                closed = stack.pop()
                unclosed[closed] -= 1
                if closed == name:
                    break
        elif tag[3] and (unclosed["svg"] or unclosed["math"] or name in ("svg", "math")):
            continue  # elsewhere the parser ignores the slash of <div/>
        elif not _UNPAIRED.fullmatch(name):
            stack.append(name)
            unclosed[name] += 1
            if len(stack) > MAX_HTML_DEPTH:
                raise UnreadableError(f"the page is nested deeper than the limit of {MAX_HTML_DEPTH} levels")
