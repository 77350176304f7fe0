"""JATS, the XML of PubMed Central and many publishers: an article's title, abstract and body."""

import re
from collections.abc import Iterator

from causemine.pipeline.documents import Document
from causemine.pipeline.readers.source import Source
from causemine.pipeline.readers.xml_records import Element, text_of, xml_records

_BLOCKS = ("fig", "table-wrap", "boxed-text", "list", "supplementary-material")
_NOT_PROSE = ("table", "disp-formula", "tex-math", "fn", "citation-mark", "ref-list")


def read_jats(source: Source) -> Iterator[Document]:
    for position, article in enumerate(xml_records(source, "article"), 1):
        for mark in article.xpath(".//sup[xref] | .//xref[sup]"):
            mark.tag = "citation-mark"  # it would stick to the word before it
        front = "front/article-meta"
        ids = {found.get("pub-id-type"): text_of(found) for found in article.iterfind(f"{front}/article-id")}
        pmcid = ids.get("pmcid") or ids.get("pmc")
        pmcid = pmcid and "PMC" + re.sub(r"^PMC", "", pmcid)
        title = text_of(article.find(f"{front}/title-group/article-title"), _NOT_PROSE)
        parts = [*article.iterfind(f"{front}/abstract"), *article.iterfind("body"), *article.iterfind("floats-group")]
        text = "\n\n".join(filter(None, [title, *(paragraph for part in parts for paragraph in _paragraphs(part))]))
        if not text:  # another vocabulary with <article> as its root
            text = "\n\n".join(filter(None, _paragraphs(article))) or text_of(article)
        meta = {
            "pmcid": pmcid,
            "pmid": ids.get("pmid"),
            "doi": ids.get("doi"),
            "year": text_of(article.find(f"{front}/pub-date/year")),
            "journal": text_of(article.find("front/journal-meta//journal-title")),
        }
        url = f"https://doi.org/{ids['doi']}" if ids.get("doi") else None
        yield Document(position, pmcid or ids.get("doi") or str(position), text, title or None, url, meta)


def _paragraphs(element: Element) -> Iterator[str]:
    for child in element.iterchildren("*"):
        if child.tag in ("p", "title"):
            yield text_of(child, _BLOCKS + _NOT_PROSE)
            for block in child.iterchildren(*_BLOCKS):
                yield from _paragraphs(block)
        elif child.tag not in _NOT_PROSE:
            yield from _paragraphs(child)
