"""Find the concepts that a query's words stand for."""

from causemine.graph.concepts.wordings import normalise
from causemine.graph.database import Connection, sql_text


def find_concepts(database: Connection, words: str, concepts: str = "concepts") -> list[str]:
    """The concepts that have the words as their name, then those that have them as an acronym or alias.

    Within each group the most mentioned comes first. `concepts` names a table or view of concepts/.
    """
    typed = " ".join(words.split())
    # People type acronyms in lower case, so "aids" and "sad" are also tried in capitals.
    names = list(dict.fromkeys([normalise(typed), typed.lower(), normalise(typed.upper())]))
    spellings = ", ".join(map(sql_text, {*names, *(name + "s" for name in names[:1])}))
    named = database.sql(f"SELECT concept FROM {concepts} WHERE concept IN ({', '.join(map(sql_text, names))})")
    found = sorted((concept for (concept,) in named.fetchall()), key=names.index)
    aliased = database.sql(f"""
        SELECT concept FROM (SELECT concept, mentions, unnest(aliases) AS alias FROM {concepts})
        WHERE lower(alias) IN ({spellings}) ORDER BY mentions DESC, concept
    """)
    return list(dict.fromkeys([*found, *(concept for (concept,) in aliased.fetchall())]))
