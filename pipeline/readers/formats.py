"""The formats, and telling which one a file has."""

import json
import re
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import PurePath
from typing import Any

from causemine.pipeline.errors import PipelineError, UsageError
from causemine.pipeline.readers.limits import UnreadableError
from causemine.pipeline.readers.source import Source

Reader = Callable[[Source], Iterable[Any]]

# Named, not imported, so that a library is loaded only for a file that needs it.
_READERS = {
    "text": "text:read_text",
    "lines": "text:read_lines",
    "markdown": "markdown:read_markdown",
    "jsonl": "json_records:read_json_lines",
    "json": "json_records:read_json",
    "csv": "delimited:read_delimited",
    "tsv": "delimited:read_delimited",
    "parquet": "parquet:read_parquet",
    "warc": "warc:read_warc",
    "wet": "warc:read_warc",
    "html": "web_page:read_html",
    "pubmed": "pubmed:read_pubmed",
    "jats": "jats:read_jats",
    "mediawiki": "mediawiki:read_mediawiki",
    "wikiextractor": "wikiextractor:read_wikiextractor",
    "pdf": "pdf:read_pdf",
}
FORMATS = tuple(_READERS)

_SIGNATURES = {"pdf": rb"%PDF-\d", "parquet": rb"PAR1[\x00-\x1f]", "warc": rb"\s*WARC/\d\.\d+\r?\n"}
_ENDINGS = {
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".csv", ".tsv", ".tab", ".psv"], "csv"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".warc", ".wet"], "warc"),
    ".parquet": "parquet",
    ".pdf": "pdf",
}
_XML_ROOTS = {
    **dict.fromkeys(["pubmedarticleset", "pubmedarticle"], "pubmed"),
    **dict.fromkeys(["article", "pmc-articleset"], "jats"),
    "mediawiki": "mediawiki",
    "html": "html",
}
_XML_ROOT = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+<([\w:.-]+)", re.I | re.S)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def load_reader(format: str | Reader) -> Reader:
    """The reader for a format's name or a user's "module:function". Raises PipelineError if there is none."""
    if callable(format):
        return format
    built_in = _READERS.get(format.lower())
    module, _, function = (f"{__package__}.{built_in}" if built_in else format).partition(":")
    if not (module and function):
        raise UsageError(f"unknown --format {format!r}; choose from {', '.join(FORMATS)}, or give module:function")
    try:
        return getattr(import_module(module), function)
    except (ImportError, AttributeError) as error:
        if built_in:
            remedy = "run pip install '.[formats]' in your clone of causemine"
            raise PipelineError(f"reading {format} needs the package {error.name}; {remedy}") from None
        raise UsageError(f"cannot load the reader {format!r}: {error}; is its folder on PYTHONPATH?") from None


def detect_format(source: Source) -> str:
    """A signature beats the file's ending, and the ending beats the look of the first lines."""
    for format, signature in _SIGNATURES.items():
        if re.match(signature, source.head):
            return format
    _refuse_containers(source.head)
    ending = PurePath(source.name).suffix.lower()
    if ending in _ENDINGS:
        return _ENDINGS[ending]
    encoding = source.options.encoding or json.detect_encoding(source.head)
    head = source.head.decode(encoding, "replace").lstrip("\ufeff \t\r\n")
    if ending in (".json", ".jsonl", ".ndjson", ".ldjson") or re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:', head):
        return _json_layout(head, ending)
    if re.match(r"<doc id=", head):
        return "wikiextractor"
    if re.match(r"<!DOCTYPE html", head, re.I):
        return "html"
    root = _XML_ROOT.match(head)
    if root and root[1].lower() in _XML_ROOTS:
        return _XML_ROOTS[root[1].lower()]
    if head and (ending in (".xml", ".nxml") or head.startswith("<?xml")):
        what = f"XML with the root <{root[1][:40]}>" if root else "this XML"
        raise UnreadableError(f"{what} is not PubMed, JATS or MediaWiki; pass a reader of your own with --format")
    if len(_CONTROL.findall(head)) > 1 + len(head) // 50:
        raise UnreadableError("the file is binary, in no known format; if it is text, name its --encoding")
    return "text"


def _json_layout(head: str, ending: str) -> str:
    """Either layout is found under either ending: C4 ships JSON Lines as .json."""
    first, _, rest = head.replace("\r", "\n").partition("\n")
    has_object_lines = re.search(r"^\{.*\}[ \t]*$", rest, re.M)
    if re.fullmatch(r"[\[{]\s*", first) and not has_object_lines:
        return "json"
    if re.match(r"\[\s*(\{|$)", first):
        return "json"
    return "json" if ending == ".json" and not has_object_lines and not rest.lstrip("\n").startswith("{") else "jsonl"


def _refuse_containers(head: bytes) -> None:
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise UnreadableError("the file is a zip archive or an Office file; unpack it, or save it as CSV or text")
    if head[257:262] == b"ustar" and b"\0" in head[:257]:
        raise UnreadableError("the file is a tar archive; unpack it first")
    if head.startswith(b"version https://git-lfs"):
        raise UnreadableError("the file is a Git LFS pointer, not the data; run git lfs pull")
