"""Find the concepts that a query's words stand for."""

from causemine.graph.concepts.wordings import normalise
from causemine.graph.database import Connection
from causemine.graph.sql import sql_list, sql_text

_MAX_LOWER_CASE_ACRONYM = 6


def find_concepts(database: Connection, words: str) -> list[str]:
    """The concepts that have the words as their name, acronym or alias, the likeliest first."""
    typed = " ".join("".join(filter(str.isprintable, word)) for word in words.split())
    # People type acronyms in lower case, so "sad" is also tried in capitals.
    names = list(dict.fromkeys([normalise(typed), typed.lower(), normalise(typed.upper())]))
    listed = sql_list(names)
    named = dict(database.sql(f"SELECT concept, mentions FROM concepts WHERE concept IN {listed}").fetchall())
    found = {name: named[name] for name in names if name in named}
    is_acronym = " " not in typed and sum(map(str.isupper, typed)) > 1
    if found and not is_acronym and len(typed) > _MAX_LOWER_CASE_ACRONYM:
        return list(found)  # an alias file's wording is never a concept too, so the scan below can be spared
    aliased = database.sql(f"""
        SELECT concept, mentions FROM (SELECT concept, mentions, unnest(aliases) AS alias FROM concepts)
        WHERE lower(alias) IN {listed} OR alias = {sql_text(names[0].upper() + "s")}
        ORDER BY mentions DESC, concept
    """)
    found |= dict(aliased.fetchall())
    return sorted(found, key=lambda concept: -found[concept]) if is_acronym else list(found)
