"""Streaming the records out of an XML file. No DTD is fetched, and no entity that the file declares is expanded."""

from collections.abc import Collection, Iterator
from html import unescape
from typing import Any

from lxml import etree

from causemine.pipeline.readers.limits import MAX_RECORD, TOO_DEEP, TOO_LARGE, UnreadableError
from causemine.pipeline.readers.source import Source

Element = Any  # lxml ships no types


def xml_records(source: Source, *tags: str) -> Iterator[Element]:
    """Each element with one of the tags, in any namespace, cut loose from the tree so that memory stays flat."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{tag}" for tag in tags],
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        encoding=source.options.encoding,
    )
    size = 0
    for block in source.blocks():
        size += len(block)
        try:
            parser.feed(block)
        except etree.XMLSyntaxError as error:
            yield from (element for _, element in parser.read_events())
            reason = TOO_DEEP if "depth" in error.msg else f"invalid XML: {' '.join(error.msg.split())[:200]}"
            raise UnreadableError(reason) from None
        for _, element in parser.read_events():
            size = 0
            yield element
            # The parser may still be writing the element's tail, so it is the ones before it that go.
            while element.getprevious() is not None and element.getparent() is not None:
                del element.getparent()[0]
        if size > MAX_RECORD:
            raise UnreadableError(TOO_LARGE)
    try:
        parser.close()
    except etree.XMLSyntaxError:
        raise EOFError from None
    yield from (element for _, element in parser.read_events())


def text_of(element: Element | None, without: Collection[str] = ()) -> str:
    """All the text within an element, on one line, leaving out the children with certain tags."""
    return "" if element is None else " ".join("".join(_texts(element, without)).split())


def _texts(element: Element, without: Collection[str]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag is etree.Entity:
            yield unescape(child.text)  # the DTDs' character entities are HTML's
        elif child.tag not in without:
            yield from _texts(child, without)
            yield " " if child.tag in ("p", "break", "list-item", "title") else ""
        yield child.tail or ""
