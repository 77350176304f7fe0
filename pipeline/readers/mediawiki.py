"""MediaWiki dumps: the prose of each article's last revision. Redirects and other namespaces are no articles."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate
from urllib.parse import quote

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from causemine.pipeline.documents import Deferred, Document
from causemine.pipeline.readers.limits import MARKUP_TOO_DEEP, MAX_MARKUP_DEPTH, UnreadableError
from causemine.pipeline.readers.source import Source
from causemine.pipeline.readers.xml_records import xml_records

_NOT_SHOWN = re.compile(r"\s*(?i:file|image|media|category)\s*:|[a-z]{2,3}(?:-[a-z]+)*:\S")
# References and other tags are half of an article's markup, and far cheaper to drop than to parse.
_NOT_PROSE = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(ref|table|gallery|timeline|imagemap|math|syntaxhighlight|source|score|pre|nowiki)\b[^<>]*+(?<!/)>"
    r"(?:[^<]++|<(?!/?\1\b))*+</\1\s*>",
    re.DOTALL | re.IGNORECASE,
)
_TAG = re.compile(r"</?([a-zA-Z]+)\b[^<>\n]*+>")
_BRACKET = re.compile(r"(\{\{|\[\[|^\{\|)|\}\}|\]\]|^ *\|\}(?!\})", re.MULTILINE)
_OPEN_LINKS = re.compile(r"\[[^\]\n]*")
_QUOTES_AND_SWITCHES = re.compile(r"'{2,5}|__[A-Z]+__")
_BACK_MATTER = re.compile(
    r"^==\s*(?:references|external links|further reading|see also|bibliography)\s*==", re.I | re.M
)


def read_mediawiki(source: Source) -> Iterator[Deferred]:
    position, site = 0, None
    for page in xml_records(source, "base", "page"):
        if page.tag.endswith("base"):
            site = (page.text or "").rpartition("/")[0]
            continue
        position += 1
        revisions = page.findall("{*}revision")
        if page.findtext("{*}ns", "0") != "0" or page.find("{*}redirect") is not None or not revisions:
            continue
        title, markup = page.findtext("{*}title", ""), revisions[-1].findtext("{*}text", "")
        url = f"{site}/{quote(title.replace(' ', '_'))}" if site else None
        meta = {"timestamp": revisions[-1].findtext("{*}timestamp")}
        document = Document(position, page.findtext("{*}id") or str(position), "", title, url, meta)
        yield Deferred(position, len(markup) // 2, partial(_with_prose, document, markup))


def _with_prose(document: Document, markup: str) -> Document:
    markup = _TAG.sub(lambda tag: "\n" * (tag[1].lower() in ("br", "p", "li")), _NOT_PROSE.sub("", markup))
    markup = markup.replace("<", "&lt;")
    # The parser backtracks over every bracket that is left open.
    steps = (1 if found[1] else -1 for found in _BRACKET.finditer(markup))
    depths = accumulate(steps, lambda depth, step: max(depth + step, 0), initial=0)
    if max(*depths, 0, *(links.count("[") for links in _OPEN_LINKS.findall(markup))) > MAX_MARKUP_DEPTH:
        raise UnreadableError(MARKUP_TOO_DEEP)
    sections = re.split(r"^(?===[^=])", markup, flags=re.MULTILINE)
    markup = "".join(section for section in sections if not _BACK_MATTER.match(section))
    text = _QUOTES_AND_SWITCHES.sub("", _prose(mwparserfromhell.parse(markup, skip_style_tags=True)))
    text = re.sub(r" ?\([ ,;]*\)|(?<=\()[ ,;]+", "", re.sub(r"[ \t]+", " ", text))  # what dropped templates leave
    return replace(document, text=re.sub(r"\n\s*\n", "\n\n", text).strip())


def _prose(code: Wikicode) -> str:
    return "".join(map(_shown, code.nodes))


def _shown(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return node.value
        case nodes.HTMLEntity():
            return node.normalize()
        case nodes.Heading():
            return f"\n\n{_prose(node.title).strip()}\n\n"
        case nodes.Wikilink() if not _NOT_SHOWN.match(str(node.title)):
            return _prose(node.text or node.title)
        case nodes.ExternalLink() if node.title:
            return _prose(node.title)
        case nodes.Tag() if node.tag == "li":
            return "•"
        case nodes.Template():
            return _template(node)
    return ""


def _template(template: nodes.Template) -> str:
    """Templates cannot be expanded without the wiki, but a few hold words of their sentence."""
    name = str(template.name).strip().lower()
    if name not in ("convert", "cvt", "nowrap", "lang", "chem", "sic", "snd", "ndash", "mdash", "nbsp"):
        return ""
    values = [_prose(parameter.value).strip() for parameter in template.params if not parameter.showkey]
    if name in ("convert", "cvt"):
        is_range = len(values) > 3 and values[2][:1].isdigit()
        return " ".join(values[: 4 if is_range else 2])
    return {"lang": "".join(values[1:]), "nbsp": " "}.get(name, "".join(values) or ("" if name == "sic" else " – "))
