from xml.etree import ElementTree

import duckdb
from hypothesis import given
from hypothesis import strategies as st

from causemine.graph.markup import xml_text, xml_text_sql


@given(st.text(st.characters(codec="utf-8") | st.sampled_from("<>&\"'\r\n\t\0\x1f\uffff]")))
def test_any_text_survives_xml(text):
    escaped = xml_text(text)
    assert duckdb.execute(f"SELECT {xml_text_sql('t')} FROM (SELECT ? AS t)", [text]).fetchall() == [(escaped,)]
    element = ElementTree.fromstring(f'<a b="{escaped}">{escaped}</a>')
    allowed = "".join(c if c in "\t\n\r" or (c >= " " and c not in "\ufffe\uffff") else "\ufffd" for c in text)
    assert element.get("b") == (element.text or "") == allowed
