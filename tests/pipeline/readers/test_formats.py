import datetime
import gzip
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from causemine.pipeline.documents import Document, Reject
from causemine.pipeline.readers import read_documents

PAGE = (
    "<!DOCTYPE html><title>Dry café</title><nav><a href=/>Home</a></nav><script>let a = 1</script>"
    "<main><p>Drought causes famine<sup><a href=#1>1</a></sup>.</p></main><footer>Contact</footer>"
)
CITATION = """<PubmedArticle><MedlineCitation><PMID>7</PMID><Article><Journal><JournalIssue><PubDate>
<MedlineDate>1998 Dec</MedlineDate></PubDate></JournalIssue></Journal><ArticleTitle>On CO<sub>2</sub></ArticleTitle>
<Abstract><AbstractText>%s</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>"""


def warc_record(kind, content_type, body):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:{kind}>\r\nWARC-Target-URI: http://example.org/\r\n"
    head += f"WARC-Date: 2024-01-02T00:00:00Z\r\nContent-Type: {content_type}\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body + b"\r\n\r\n"


def response(status, headers, body):
    return warc_record("response", "application/http", f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body)


def pdf_of(*pages):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        drawing = "BT /F 12 Tf 14 TL 50 700 Td " + " ".join(f"({line})'" for line in lines) + " ET"
        objects.append(f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream")
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects[1] = f"<</Type/Pages/MediaBox[0 0 612 792]/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n"


def test_parquet(read):
    file = io.BytesIO()
    table = {"Contents": ["Rain.", None], "id": [5, 6], "meta": [{"day": datetime.date(2020, 1, 2), "x": 1}] * 2}
    pq.write_table(pa.table(table), file)
    documents, [reject] = read("part-0", file.getvalue(), keep_fields=("meta.day",))
    assert documents == [Document(1, "5", "Rain.", meta={"meta.day": "2020-01-02"})]
    assert reject.position == 2
    assert read("a.parquet", file.getvalue()[:-20])[1][0].damages_file


def test_bytes_that_do_not_decode_are_never_replaced_silently(read):
    file, text = io.BytesIO(), "Caf\xe9 noise causes stress.".encode("cp1252")
    pq.write_table(pa.table({"text": [text]}), file)
    for name, content in (("a.parquet", file.getvalue()), ("wiki_00", b'<doc id="1">\n%s\n</doc>\n' % text)):
        assert "--encoding" in read(name, content, encoding="utf-8")[1][0].reason
        [document], [] = read(name, content, encoding="cp1252")
        assert document.text.startswith("Café")


@pytest.mark.parametrize("given", [str, lambda name: [name]])
def test_one_field_needs_no_tuple(read, given):
    [document], _ = read(
        "a.jsonl", '{"said": "Rain.", "year": 2020}', text_fields=given("said"), keep_fields=given("year")
    )
    assert (document.text, document.meta) == ("Rain.", {"year": "2020"})


def test_markdown(read):
    markup = (
        "---\nyear: 2020\n---\n# Dry *years*\n\n[Drought](a.md) ~~never~~causes\nfamine.\n\n```\ncode\n```\n"
        "- one\n- two\n\n<!-- hidden -->\n\n| a | b |\n|---|---|\n"
    )
    [document], _ = read("a.md", markup, keep_fields=("year",))
    assert document.text == "Dry years\n\nDrought causes famine.\n• one\n• two\n\na\n\nb"
    assert (document.title, document.meta) == ("Dry years", {"year": "2020"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_html_gives_its_main_text(read, encoding):
    [document], _ = read("a.html", PAGE.encode(encoding))
    assert (document.text, document.title) == ("Drought causes famine.", "Dry café")


def test_html_nested_without_end_is_refused(read):
    assert "nested deeper" in read("a.html", "<div>" * 200_000)[1][0].reason
    assert read("a.html", "<div><span>Rain fell.</div>" * 3000)[0]


def test_warc_and_wet(read):
    records = [
        warc_record("warcinfo", "application/warc-fields", b"software: x"),
        response(
            "200 OK", "Content-Type: text/html; charset=utf-8\r\nContent-Encoding: gzip", gzip.compress(PAGE.encode())
        ),
        response("404 Not Found", "Content-Type: text/html", b"Gone"),
        response("200 OK", "Content-Type: image/png", b"\x89PNG"),
        warc_record("conversion", "text/plain", "Café.".encode()),
    ]
    documents, rejects = read("a.warc.gz", b"".join(map(gzip.compress, records)), keep_fields=("date",))
    assert [(each.position, each.text) for each in documents] == [(2, "Drought causes famine."), (5, "Café.")]
    assert (documents[0].url, documents[0].meta) == ("http://example.org/", {"date": "2024-01-02T00:00:00Z"})
    assert [(each.position, each.damages_file) for each in rejects] == [(3, False), (4, False)]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_warc_cut_anywhere_is_reported(read, capfd, pack):
    record = pack(response("200 OK", "Content-Type: text/plain", b"Rain fell."))
    for size in range(1, len(record) - 4):
        documents, rejects = read("a.warc", record + record[:size])
        assert [each.text for each in documents][:1] == ["Rain fell."], size
        assert rejects[-1].damages_file, size
    assert capfd.readouterr().err == ""


def test_pubmed(read):
    content = f"<PubmedArticleSet>{CITATION % 'It <i>warms</i>.' * 3}</PubmedArticleSet>"
    documents, _ = read("a.xml", content, keep_fields=("year",))
    assert [(each.doc_id, each.text, each.meta["year"]) for each in documents] == [
        ("7", "On CO2\n\nIt warms.", "1998")
    ] * 3
    documents, [reject] = read("a.xml", content[:-90])
    assert (len(documents), reject.position, "truncated" in reject.reason) == (2, 3, True)


def test_xml_expands_no_entity_but_reads_named_characters(read, tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    doctype = f'<!DOCTYPE a SYSTEM "absent.dtd" [<!ENTITY outer SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    [document], _ = read("a.xml", f"{doctype}<PubmedArticleSet>{CITATION % '&alpha; &outer;'}</PubmedArticleSet>")
    assert document.text.endswith("\N{GREEK SMALL LETTER ALPHA} &outer;")


def test_xml_nested_without_end_is_refused(read):
    assert "nested deeper" in read("a.xml", "<article>" + "<p>" * 5000)[1][0].reason


def test_jats(read):
    article = """<article><front><article-meta><article-id pub-id-type="pmc">9</article-id><title-group>
    <article-title>Dry</article-title></title-group><abstract><p>Short.</p></abstract></article-meta></front>
    <body><sec><title>Results</title><p>Drought<sup><xref>1</xref></sup> causes
    famine.<fig><caption><p>A map.</p></caption></fig></p></sec></body><back><ref-list>Li</ref-list></back></article>"""
    [document], _ = read("a.nxml", article)
    assert (document.doc_id, document.text) == ("PMC9", "Dry\n\nShort.\n\nResults\n\nDrought causes famine.\n\nA map.")


def test_mediawiki(read):
    markup = (
        "{{Infobox|a=b}}[[File:A.png|thumb|A [[map]]]]'''Drought''' ({{IPA|d}}) over {{convert|5|km|mi}} causes "
        "[[Famine|famines]].&lt;ref&gt;Li&lt;/ref&gt;\n==Effects==\n{|\n|cell\n|}\n* dust\n==References==\nA book"
    )
    page = "<page><title>Dry spell</title><ns>%d</ns><id>3</id>%s<revision><text>%s</text></revision></page>"
    pages = page % (0, "<redirect/>", "x") + page % (1, "", "Talk.") + page % (0, "", markup)
    site = "<siteinfo><base>https://example.org/wiki/Main</base></siteinfo>"
    [document], _ = read("dump", f'<mediawiki xmlns="urn:wiki">{site}{pages}</mediawiki>')
    assert document.text == "Drought over 5 km causes famines.\n\nEffects\n\n• dust"
    assert (document.position, document.doc_id, document.url) == (3, "3", "https://example.org/wiki/Dry_spell")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", ">" * 1000 + " Rain fell."),
        ("a.xml", "<mediawiki><page><revision><text>" + "{{a|[[b|" * 3000 + "</text></revision></page></mediawiki>"),
    ],
    ids=["markdown", "wiki"],
)
def test_markup_nested_without_end_is_refused(read, name, content):
    documents, [reject] = read(name, content)
    assert not documents
    assert "deeper than the limit" in reject.reason


def test_warc_headers_without_end_are_refused(read):
    assert "headers are larger" in read("a.warc", "WARC/1.0\r\nA: " + "a" * 2**21)[1][0].reason


def test_wikiextractor(read):
    one = '<doc id="4" url="u" title="A "B" &amp; C">\n1 < 2\n</doc>\n'
    documents, [reject] = read("wiki_00", one + one[:-8])
    assert documents == [Document(1, "4", "1 < 2", 'A "B" & C', "u")]
    assert (reject.position, reject.damages_file) == (4, True)


def test_pdf_is_read_without_running_heads_or_broken_words(read):
    content = pdf_of(["Dry Report", "There is no evi-", "dence that", "1"], ["Dry Report", "drought causes flu.", "2"])
    [document], _ = read("a.pdf", content)
    assert document.text == "There is no evidence that\ndrought causes flu."
    assert "truncated" in read("a.pdf", content[:400])[1][0].reason
    assert "OCR" in read("a.pdf", pdf_of([]))[1][0].reason


@pytest.mark.parametrize(
    ("pattern", "counts"),
    [
        ("c4/*", [1000, 10]),
        ("commoncrawl/*.gz", [1, 1]),
        ("csv/*", [184, 100]),
        ("dolma/*", [10, 10, 10, 10]),
        ("gutenberg/*", [1]),
        ("mediawiki/*", [106, 5]),
        ("parquet/*", [100, 10]),
        ("pubmed/*", [1, 3, 177]),
        ("warc/*", [22, 15]),
        ("wikiextractor/*/*", [37]),
    ],
)
def test_real_files_give_the_right_number_of_documents(shared_data, pattern, counts):
    files = [list(read_documents(str(path))) for path in sorted((shared_data / "formats").glob(pattern))]
    assert not [record for records in files for record in records if isinstance(record, Reject)]
    assert [sum(record.text_start == 0 for record in records) for records in files] == counts


def test_a_real_archive_with_wrong_lengths_is_refused(shared_data):
    [reject] = read_documents(str(shared_data / "formats" / "commoncrawl" / "sample.warc.txt"))
    assert reject.damages_file
    assert "Content-Length" in reject.reason
