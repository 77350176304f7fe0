"""Errors that a user can put right. Each message is one line with the cause and the remedy."""


class PipelineError(Exception):
    """An input, option or run folder cannot be used."""
