import duckdb
import pytest

from causemine.graph.concepts.lookup import find_concepts


@pytest.fixture(scope="module")
def database(make_run):
    def defined(acronym, expansion):
        return acronym, "causes", "pain", {"sentence": f"The {expansion} ({acronym}) causes pain."}

    causes = ["Wildfires", "aid", "ice", "SAD", "MS", "myocardial infarction"]
    claims = [(cause, "causes", "pain") for cause in causes]
    claims += [defined("MS", "multiple sclerosis")] * 3 + [defined("MS", "mitral stenosis")] * 2
    claims += [defined("AIDS", "acquired immunodeficiency syndrome"), defined("HABs", "harmful algal blooms")]
    claims += [defined("ICE", "internal combustion engine")] * 2
    run = make_run(claims, aliases="heart attack,Myocardial infarction")
    with duckdb.connect() as database:
        database.read_parquet(f"{run}/concepts/*.parquet").create_view("concepts")
        yield database


@pytest.mark.parametrize(
    ("words", "concepts"),
    [
        ("the  WILDFIRES", ["wildfire"]),
        ("Heart attacks", ["myocardial infarction"]),
        ("MS", ["multiple sclerosis", "mitral stenosis", "ms"]),
        ("ice", ["ice", "internal combustion engine"]),
        ("hab", ["harmful algal bloom"]),
        ("sad", ["s.a.d."]),
        ("aid", ["aid"]),
        ("aids", ["acquired immunodeficiency syndrome"]),
        ("it's \0 \udc80 nothing", []),
        ("", []),
    ],
)
def test_query_words(database, words, concepts):
    assert find_concepts(database, words) == concepts
