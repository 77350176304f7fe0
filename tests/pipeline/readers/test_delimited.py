import csv
import io
import re

import pytest
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

CELLS = st.text("ab ,;|\t\"'\\\né", min_size=1).map(lambda cell: f"x{cell}")
# Under a bare header, such a cell has the bytes of unquoted TSV rows with two stray quotes, and is read as those.
LIKE_WHOLE_ROWS = re.compile(r"[^\t\n]*\n(.*\n)*[^\t\n]+(\t[^\t\n]*){2}")


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(CELLS, min_size=1, max_size=4), st.sampled_from(",;\t|"), st.sampled_from([0, csv.QUOTE_ALL]))
@example(["x\n\t\t"], "\t", 0)
@example(["x\na\tb\tc"], "\t", csv.QUOTE_ALL)
def test_whatever_a_csv_writer_wrote_is_read_back(read, texts, separator, quoting):
    assume(separator != "\t" or quoting or not any(map(LIKE_WHOLE_ROWS.fullmatch, texts)))
    file = io.StringIO()
    rows = [("Cost, net", "Author's note", "Text"), *((1, 2, text) for text in texts)]
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    documents, rejects = read("a.csv", file.getvalue())
    assert ([each.text for each in documents], rejects) == (texts, [])


def test_places_are_lines_and_fields_are_kept(read):
    documents, _ = read("a.csv", '"Year", "Narrative"\n2019, "One\ntwo"\n\n,Three\n', keep_fields=("year",))
    assert [(each.position, each.text, each.meta["year"]) for each in documents] == [
        (2, "One\ntwo", "2019"),
        (5, "Three", None),
    ]


@pytest.mark.parametrize("bad", ['2,"An open quote', "2,One, two", "2", '2,"Big" fires'])
@pytest.mark.parametrize("last", ["3,Last", '3,"Last"'])
def test_a_bad_row_costs_only_itself(read, bad, last):
    documents, rejects = read("a.csv", f"id,text\n1,First\n{bad}\n{last}\n")
    assert [each.text for each in documents] == ["First", "Last"]
    assert [(reject.position, reject.damages_file) for reject in rejects] == [(3, False)]


def test_quotes_in_unquoted_tsv_are_text(read):
    documents, _ = read("a.tsv", 'id\ttext\n1\t"Big" fires\n2\t"Open\n3\tLast\n')
    assert [each.text for each in documents] == ['"Big" fires', '"Open', "Last"]


def test_a_file_cut_within_a_cell_is_truncated(read):
    documents, [reject] = read("a.csv", 'id,text\n1,First\n2,"Smoking cau')
    assert (len(documents), reject.damages_file) == (1, True)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("id,kind,words\n1,article,Rain fell.\n2,text,Snow fell.\n", "no text field among 'id', 'kind', 'words'"),
        ("abstract;body\na;b\n", "any of 'abstract', 'body'"),
        ("text,text\na,b\n", "'text', 'text'"),
    ],
)
def test_an_unclear_header_refuses_the_file(read, content, reason):
    documents, [reject] = read("a.csv", content)
    assert (documents, reject.damages_file) == ([], True)
    assert reason in reject.reason


def test_a_single_column_keeps_its_commas_and_its_first_rows(read):
    documents, _ = read("a.csv", "text\nRain, hail and snow fell\nIn short, summary\n")
    assert [each.text for each in documents] == ["Rain, hail and snow fell", "In short, summary"]


@pytest.mark.parametrize(
    "top",
    [
        "Incident report, summary\n\nid,text",
        "Description,Export of May,\nid,text,year",
        "Source,WHO\nYear,2020\n\nid,text",
        "Summary,,\n,,\nid,text,year",
        'id,text,"Date\nof event"',
        '"Doc\nID",text,year',
        "id,text,Cost; EUR",
        "id,text,yes|no",
    ],
)
def test_the_header_is_found_below_titles_and_with_odd_names(read, top):
    year = "" if top.endswith("text") else ",2020"
    documents, rejects = read("a.csv", f"{top}\nx,Rain fell.{year}\ny,Snow fell.{year}\n")
    assert ([(each.doc_id, each.text) for each in documents], rejects) == (
        [("x", "Rain fell."), ("y", "Snow fell.")],
        [],
    )


@pytest.mark.parametrize("row", ["comment,hello", "summary;x", "text|x"])
def test_a_row_of_data_never_passes_for_the_header(read, row):
    documents, _ = read("a.csv", f"text\nRain fell.\n{row}\nSnow fell.\n")
    assert [each.text for each in documents] == ["Rain fell.", row, "Snow fell."]
    documents, [reject] = read("a.csv", "id,remark\nw,Rain fell.\nx,text\ny,Snow fell.\n")
    assert not documents and "no text field among 'id', 'remark'" in reject.reason


@pytest.mark.parametrize(
    "rows",
    [
        [("1", '"Open', "a"), ("2", "Between", "b"), ("3", 'A pipe of 4"', "c")],
        [("1", '"Open', "a"), ("2", "Another column", '4"')],
        [("1", '"One line', '4"')],
    ],
)
def test_two_stray_quotes_in_tsv_merge_nothing(read, rows):
    content = "\n".join(map("\t".join, [("id", "text", "note"), *rows, ("4", "Last", "d")]))
    documents, rejects = read("a.tsv", content, keep_fields=("note",))
    assert [(each.doc_id, each.text, each.meta["note"]) for each in documents[:-1]] == rows
    assert not rejects


def test_a_quoted_cell_of_tsv_keeps_its_indented_lines(read):
    documents, _ = read("a.tsv", 'id\ttext\n1\t"One.\n\tTwo."\n')
    assert [each.text for each in documents] == ["One.\n\tTwo."]
