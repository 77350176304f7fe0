"""Errors that a user can put right. Each message is one line with the cause and the remedy."""


class PipelineError(Exception):
    """An input, option or run folder cannot be used."""


class UsageError(PipelineError):
    """An option is unknown or has a value that it cannot take."""


class UnknownOptionError(UsageError):
    def __init__(self, option: str, hint: str | None) -> None:
        super().__init__(f"unrecognized argument {option}" + (f": {hint}" if hint else ""))
        self.option = option


class WorkerError(PipelineError):
    """A worker failed. What it had committed stays in the run."""


def describe(error: BaseException) -> str:
    """An error's cause on one line, with its class unless the message is one of ours or the system's."""
    plain = isinstance(error, OSError) or type(error).__module__.startswith("causemine.")
    message = " ".join(str(error).split())
    return message if plain else f"{type(error).__name__}: {message}".removesuffix(": ")
