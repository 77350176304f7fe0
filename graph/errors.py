"""Errors that a user can put right. Each message is one line with the cause and the remedy."""


class GraphError(Exception):
    """A run, query, alias file or export cannot be used."""
