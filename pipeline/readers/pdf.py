"""The text layer of a PDF, without its running heads and page numbers."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from functools import partial

import pypdfium2

from causemine.pipeline.documents import Deferred, Document, Reject
from causemine.pipeline.readers.limits import MAX_PDF, MAX_RECORD, TOO_LARGE, UnreadableError
from causemine.pipeline.readers.source import Source

_PDFIUM = threading.Lock()  # the library is not thread-safe
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_WRAPPING_HYPHEN = "\ufffe"  # how PDFium gives a hyphen at the end of a line


def read_pdf(source: Source) -> Iterator[Deferred]:
    content = source.read(MAX_PDF)
    # PDFium repairs what it can of a truncated file, and says nothing of the pages that are lost.
    if b"%%EOF" not in content[-4096:] and content.startswith(b"%PDF"):
        raise EOFError
    yield Deferred(1, len(content) // 10, partial(_document, content, source.name))


def _document(content: bytes, name: str) -> Document | Reject:
    with _PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(content)
        except pypdfium2.PdfiumError as error:
            return Reject(1, f"the PDF is damaged or needs a password: {error}", damages_file=True)
        try:
            title, pages = pdf.get_metadata_value("Title").strip(), list(_pages(pdf))
        finally:
            pdf.close()
    text = _mend_words("\n".join(_without_margins(pages)))
    if not text.strip():
        return Reject(1, "the PDF has no text, perhaps only scanned pages; run OCR on it first")
    return Document(1, "1", text, title or name)


def _pages(pdf: pypdfium2.PdfDocument) -> Iterator[list[str]]:
    size = 0
    for page in pdf:
        text = page.get_textpage().get_text_range()
        page.close()
        size += len(text)
        if size > MAX_RECORD:
            raise UnreadableError(TOO_LARGE)
        yield [line for line in text.splitlines() if line.strip()]


def _without_margins(pages: list[list[str]]) -> Iterator[str]:
    """A running head or a page number would land in the middle of a sentence that goes on overleaf."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip())

    repeats = Counter(key for lines in pages for key in {shape(line) for line in lines[:2] + lines[-2:]})
    for lines in pages:
        for index, line in enumerate(lines):
            at_edge = index < 2 or index >= len(lines) - 2
            is_running = repeats[shape(line)] >= max(2, len(pages) // 4) and not line.rstrip().endswith(".")
            if not (at_edge and is_running):
                yield line


def _mend_words(text: str) -> str:
    """Rejoins a word that was broken over two lines, with its hyphen only if it has one elsewhere."""
    text = re.sub("[ﬀ-ﬄ]", lambda ligature: _LIGATURES[ligature[0]], text)
    compounds = set(re.findall(r"\b\w+-\w+", text.lower()))

    def mend(broken: re.Match[str]) -> str:
        compound = f"{broken[1]}-{broken[2]}"
        has_hyphen = compound.lower() in compounds or broken[2] in ("induced", "related") or not broken[2].islower()
        return compound if has_hyphen else broken[1] + broken[2]

    return re.sub(rf"\b(\w+){_WRAPPING_HYPHEN}(\w+)", mend, text).replace(_WRAPPING_HYPHEN, "-")
