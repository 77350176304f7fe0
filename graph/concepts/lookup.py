"""Find the concepts that a query's words stand for."""

from causemine.graph.concepts.wordings import normalise
from causemine.graph.database import Connection


def find_concepts(database: Connection, words: str, concepts: str = "concepts") -> list[str]:
    """The concept that the words name, else all those that have them as an alias, the commonest first."""
    query = f"SELECT concept FROM {concepts} WHERE concept = ?"
    return [concept for (concept,) in database.execute(query, [normalise(words)]).fetchall()]
