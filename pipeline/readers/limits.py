"""What a reader refuses, so that no file can exhaust a worker. docs/inputs.md states these limits."""

MAX_RECORD = 32 * 2**20  # characters or bytes in a line, row, XML record or page
MAX_PDF = 256 * 2**20
MAX_DEPTH = 256  # also libxml2's own limit
MAX_MARKUP_DEPTH = 40  # Markdown and wiki markup
MAX_HTML_DEPTH = 2048  # real pages leave many tags open

TRUNCATED = "the file is truncated; download or copy it again"
UNDECODED = "some bytes do not fit the file's encoding; name it with --encoding, such as windows-1252"
PARTLY_UNDECODED = f"{UNDECODED}; the text around them was mined"
TOO_LARGE = f"the record is larger than the limit of {MAX_RECORD >> 20} MB"
MARKUP_TOO_DEEP = f"the markup is nested, or left open, deeper than the limit of {MAX_MARKUP_DEPTH} levels"
TOO_DEEP = f"the record is nested deeper than the limit of {MAX_DEPTH} levels"


class UnreadableError(Exception):
    """A record, or the rest of a file, cannot be read. The message becomes the reject's reason."""
