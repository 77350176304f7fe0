import bz2
import gzip
import json
import lzma
import random
import subprocess
import sys
import textwrap

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from causemine.pipeline.documents import Deferred, Document, ReadOptions, Reject
from causemine.pipeline.errors import PipelineError
from causemine.pipeline.readers import FORMATS, Source, load_reader, parse_record, read_documents, read_records
from causemine.pipeline.readers.pieces import MAX_PIECE
from causemine.pipeline.sentences import split_sentences

THREE = [
    "Smoking causes lung cancer, doctors say.",
    "There is no evidence that Café Brand coffee causes “heart disease”.",
    "Drought – like frost – leads to crop failure; prices rise.",
]
LINES = [json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in THREE]
JSONL = "".join(LINES)
QUOTED = "".join(f'{number};"{text}"\r\n' for number, text in enumerate(THREE))
COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda content: pa.compress(content, "zstd", asbytes=True),
}
FORMS = {
    "plain.jsonl": JSONL,
    "bom.jsonl": "\ufeff" + JSONL,
    "crlf.jsonl": JSONL.replace("\n", "\r\n"),
    "blank.jsonl": "\n\n" + JSONL.replace("\n", "\n \n"),
    "UPPER.JSONL": JSONL.replace('"text"', '"TEXT"'),
    "name [1].jsonl": JSONL,
    "powershell.jsonl": JSONL.encode("utf-16"),
    "no_ending": JSONL,
    "lines.json": JSONL,
    "array.json": json.dumps([{"text": text} for text in THREE]),
    "indented.jsonl": json.dumps([{"Body": text} for text in THREE], indent=2),
    "jq.json": "".join(json.dumps({"text": text}, indent=2) + "\n" for text in THREE),
    "strings.json": json.dumps(THREE),
    "envelope.json": json.dumps({"count": 3, "results": [{"text": text} for text in THREE]}) + "\n",
    "unpacked_by_browser.jsonl.gz": JSONL,
    **{f"members.jsonl.{end}": b"".join(pack(line.encode()) for line in LINES) for end, pack in COMPRESSORS.items()},
    "semicolon.csv": "id;text\r\n" + QUOTED,
    "excel.csv": ("sep=;\r\nID;Text\r\n" + QUOTED + ";\r\n").encode("cp1252"),
    "titled.csv": 'Text\n"Exported on 3 May, 2024";\n\nid;text\n' + QUOTED,
    "one_column.csv": "text\n" + "\n".join(THREE),
    "tabs.tsv": "text\tid\n" + "".join(f"{text}\t1\n" for text in THREE),
    "notepad.txt": "\r\n".join(THREE).encode("utf-16"),
    "no_bom.txt": " ".join(THREE).encode("utf-16-le"),
    "utf32.txt": " ".join(THREE).encode("utf-32"),
    "ansi.txt": " ".join(THREE).encode("cp1252"),
    **{f"wrapped{width}.txt": textwrap.fill(" ".join(THREE), width) for width in (20, 28, 35, 50, 66, 72)},
    "notes.md": "\n\n".join(THREE).replace("Smoking", "**Smoking**").replace("frost", "[frost](frost.md)"),
    "page.html": "<meta charset=utf-8><nav>Home</nav>" + "".join(f"<p>{text}</p>" for text in THREE),
}


def sentences(documents):
    return [" ".join(each.text[start:end].split()) for each in documents for start, end in split_sentences(each.text)]


@pytest.mark.parametrize("name", FORMS)
def test_three_sentences_read_the_same_in_every_form(read, name):
    documents, rejects = read(name, FORMS[name])
    assert (sentences(documents), rejects) == (THREE, [])


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
@pytest.mark.parametrize("broken", ['{"text": "cut of', "[1, 2]", "{", "<html>", "null"])
@pytest.mark.parametrize("place", [0, 1, 3])
def test_a_broken_line_costs_only_itself(read, name, broken, place):
    documents, rejects = read(name, "".join([*LINES[:place], broken + "\n", *LINES[place:]]))
    assert sentences(documents) == THREE
    assert [(reject.position, reject.damages_file) for reject in rejects] == [(place + 1, False)]


@pytest.mark.parametrize("ending", COMPRESSORS)
@pytest.mark.parametrize("kind", ["jsonl", "csv", "txt"])
def test_a_half_downloaded_file_is_reported_after_its_whole_sentences(read, ending, kind):
    generator = random.Random(0)
    texts = [f"Storm {generator.random()} causes floods." for _ in range(9000)]
    form = {"jsonl": '{"text": "%s"}\n'}.get(kind, "%s\n")
    packed = COMPRESSORS[ending]((("text\n" if kind == "csv" else "") + "".join(form % t for t in texts)).encode())
    for size in (0, 1, 12, len(packed) // 2, len(packed) - 1):
        documents, rejects = read(f"a.{kind}.{ending}", packed[:size])
        found = sentences(documents)
        assert found == texts[: len(found)]
        assert [(reject.damages_file, "truncated" in reject.reason) for reject in rejects] == [(True, True)]
        if size > 12 and ending != "bz2":  # bzip2 gives nothing of an unfinished block
            assert len(found) > 1000


@pytest.mark.parametrize("ending", COMPRESSORS)
@pytest.mark.parametrize("kind", ["jsonl", "txt"])
def test_damage_in_a_later_stream_is_reported_after_what_came_before(read, ending, kind):
    packed = COMPRESSORS[ending]((JSONL if kind == "jsonl" else " ".join(THREE * 100)).encode())
    documents, [reject] = read(f"a.{kind}.{ending}", packed + b"xx" + packed[2:] + packed)
    assert sentences(documents)[:2] == THREE[:2]
    assert reject.damages_file


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.html", "<script>render()</script>", "no main text"),
        ("a.html", "<div/>" * 3000, "nested deeper"),
        ("a.xml", f"<mediawiki><page><revision><text>{'[//a ' * 50}</text></revision></page></mediawiki>", "left open"),
    ],
    ids=["no text", "open tags", "open links"],
)
def test_a_page_that_cannot_be_mined_says_why(read, name, content, reason):
    documents, [reject] = read(name, content)
    assert not documents and reason in reject.reason


def test_a_drawing_of_many_shapes_is_not_deep(read):
    documents, _ = read("a.html", "<svg>" + "<path d='x'/>" * 3000 + "</svg><p>Rain fell.</p>")
    assert sentences(documents) == ["Rain fell."]


@pytest.mark.parametrize("name", ["book.txt", "book.jsonl"])
def test_a_long_document_comes_in_pieces_with_the_same_sentences(read, name):
    text = textwrap.fill(" ".join(f"Dr. Li says that storm {n} causes floods in the U.S. South." for n in range(6000)))
    pieces, _ = read(name, text if name.endswith("txt") else json.dumps({"text": text}))
    assert len(pieces) > 3
    assert max(len(piece.text) for piece in pieces) <= MAX_PIECE
    assert "".join(piece.text for piece in pieces) == text
    assert all(text.startswith(piece.text, piece.text_start) for piece in pieces)
    assert sentences(pieces) == sentences([Document(1, "1", text)])


def test_text_with_no_boundary_is_still_bounded(read):
    pieces, _ = read("a.txt", "x" * 250_000)
    assert sum(len(piece.text) for piece in pieces) == 250_000
    assert max(len(piece.text) for piece in pieces) <= MAX_PIECE


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_encoding_is_told_however_late_it_shows(read, encoding):
    pieces, rejects = read("a.txt", ("Rain fell. " * 40_000 + THREE[1]).encode(encoding))
    assert (sentences(pieces[-1:])[-1], rejects) == (THREE[1], [])


def test_the_encoding_can_be_named(read):
    documents, _ = read("a.txt", "Dvořák wrote.\n\nŽižka fought.".encode("cp1250"), encoding="cp1250", format="lines")
    assert [(each.doc_id, each.text) for each in documents] == [("1", "Dvořák wrote."), ("3", "Žižka fought.")]
    with pytest.raises(PipelineError, match="base64"):
        ReadOptions(encoding="base64")


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_bytes_that_do_not_decode_are_reported(read, name):
    documents, rejects = read(name, b"Caf\xe9 smoke causes coughs.", encoding="utf-8")
    assert documents[0].text == "Caf\ufffd smoke causes coughs."
    assert "--encoding" in rejects[0].reason


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.png", b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(2000), "binary"),
        ("a.xlsx", b"PK\x03\x04" + bytes(50), "Office"),
        ("a.tar.gz", gzip.compress(bytes(257) + b"ustar" + bytes(300)), "tar archive"),
        ("a.xml", "<rss><item/></rss>", "<rss>"),
        ("a.parquet", "version https://git-lfs.github.com/spec/v1", "LFS"),
        ("a.txt.gz", gzip.compress(b"Rain fell.")[:-8] + bytes(8), "CRC"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, name, content, reason):
    _, [reject] = read(name, content)
    assert reject.damages_file
    assert reason in reject.reason


def test_a_missing_file_is_a_reject(tmp_path):
    [reject] = read_documents(str(tmp_path / "gone.txt"))
    assert reject.damages_file
    assert "No such file" in reject.reason


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.json", "a.csv", "a.md", "a.html"])
def test_an_empty_file_has_no_documents(read, name):
    assert read(name, "") == ([], [])


def read_slides(source):
    with source.open_text() as stream:
        for slide in stream.read().split("---"):
            yield {"Body": slide.strip(), "speaker": "Li"}
    yield "A bare string."
    raise ValueError("no more slides")


def test_a_users_reader_yields_fields_or_strings(read):
    documents, rejects = read("talk.slides", "One.\n---\nTwo.", format=read_slides, keep_fields=("speaker",))
    assert [(each.doc_id, each.text, each.meta["speaker"]) for each in documents] == [
        ("1", "One.", "Li"),
        ("2", "Two.", "Li"),
        ("3", "A bare string.", None),
    ]
    assert rejects == [Reject(4, "damaged or unreadable (ValueError: no more slides)", damages_file=True)]


def test_a_users_reader_is_found_by_name(read, tmp_path, monkeypatch):
    (tmp_path / "my_readers.py").write_text("def shout(source):\n    yield source.read().decode().upper()\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert read("a.bin", "Rain.", format="my_readers:shout")[0][0].text == "RAIN."
    with pytest.raises(PipelineError, match="PYTHONPATH"):
        load_reader("my_readers:whisper")
    with pytest.raises(PipelineError, match="choose from text, lines"):
        load_reader("docx")


def test_a_missing_extra_names_the_install_command(read, monkeypatch):
    monkeypatch.delitem(sys.modules, "causemine.pipeline.readers.pdf", raising=False)
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert "pip install '.[formats]'" in read("a.pdf", "%PDF-1.4")[1][0].reason


def test_costly_records_are_parsed_only_on_demand(tmp_path):
    (tmp_path / "a.html").write_text("<p>Rain fell.</p>")
    [record] = read_records(str(tmp_path / "a.html"))
    assert isinstance(record, Deferred)
    assert [document.text for document in parse_record(record)] == ["Rain fell."]


def test_progress_is_counted_in_stored_bytes(tmp_path):
    generator = random.Random(0)
    path = tmp_path / "a.jsonl.gz"
    path.write_bytes(gzip.compress("".join(f'"{generator.randbytes(500).hex()}"\n' for _ in range(2000)).encode()))
    source = Source(str(path))
    offsets = [source.bytes_read for _ in read_records(source)]
    assert offsets == sorted(offsets)
    assert offsets[0] < offsets[1000] < source.bytes_read == path.stat().st_size


def test_no_heavy_library_is_imported_before_a_file_needs_it():
    code = "import sys, causemine.pipeline.readers; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"apache_beam", "chardet", "lxml", "pyarrow", "resiliparse"} & set(loaded)


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(content=st.binary() | st.text('{}[]",;:\\ \n<>/text').map(str.encode))
def test_any_bytes_give_only_storable_records(read, format, content):
    documents, rejects = read("a", content, format=format)
    assert pa.array([each.text for each in documents] + [each.reason for each in rejects], pa.string()).null_count == 0
    assert not any(reject.damages_file for reject in rejects[:-1])


@pytest.mark.parametrize("padding", [4, 400_000])
def test_the_padding_after_an_xz_stream_is_no_damage(read, padding):
    packed = (lzma.compress(JSONL.encode()) + bytes(padding)) * 2
    documents, rejects = read("a.jsonl.xz", packed)
    assert (sentences(documents), rejects) == (THREE * 2, [])
    assert "truncated" in read("a.jsonl.xz", packed[: -padding - 1])[1][0].reason
