import json
from dataclasses import asdict

import pytest

from causemine.graph.concepts.aliases import Aliases, parse_aliases
from causemine.graph.errors import GraphError

IRI = "https://example.org/mesh/D008575"
CLEAN = f"wording,preferred,iri\nInner-ear disorders,Ménière’s disease,{IRI}\nhydrops,Ménière’s disease,\n"
EXPECTED = Aliases(
    dict.fromkeys(["inner ear disorder", "meniere disease", "hydrops"], "ménière’s disease"),
    {"ménière’s disease": "Ménière’s disease"},
    {"ménière’s disease": [IRI]},
)
SAVED = {
    "clean": CLEAN.encode(),
    "no header": CLEAN.split("\n", 1)[1].encode(),
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "Excel": CLEAN.replace(",", ";").encode("cp1252"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "title and empty rows": f"My aliases,,\n,,\n{CLEAN}\n,,\n".encode(),
    "spaces": CLEAN.replace(",", " , ").encode(),
    "pasted from a page": CLEAN.replace("’s d", "’s\xa0\u200bd").encode(),
    "other headings": CLEAN.replace("wording,preferred,iri", "Alias,Preferred Name,URI").encode(),
    "other order": "\n".join(",".join(["note", *line.split(",")[::-1]]) for line in CLEAN.splitlines()).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_is_saved(way):
    assert parse_aliases(SAVED[way]) == EXPECTED


def test_an_empty_file_has_no_aliases():
    assert parse_aliases(b"") == parse_aliases(b"wording,preferred\n") == Aliases()


def test_aliases_survive_json():
    assert Aliases(**json.loads(json.dumps(asdict(EXPECTED)))) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"flu,influenza\ngrippe\n", "names.csv, line 2: each row needs"),
        (b"flu,influenza,D007251\n", "line 1: 'D007251' is not an IRI"),
        (b"cold,common cold\nColds,low temperature\n", "line 2: 'Colds' stands for .* 'common cold' on line 1"),
        (b"flu,influenza\ninfluenza,infection\n", "line 2: 'influenza' stands for"),
        (b"MI,infarct\nMI,Michigan\nPD,dialysis\nPD,police\n", "line 2: 'MI' .*; line 4: 'PD' .* In all, 2 wordings"),
        (b"x,name,iri\nflu,influenza,\n", "name the columns"),
        (b"PK\x03\x04" + bytes(range(256)), "cannot read names.csv"),
    ],
)
def test_a_bad_file_names_its_fault(content, message):
    with pytest.raises(GraphError, match=message):
        parse_aliases(content, "names.csv")
