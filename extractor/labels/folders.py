"""Which of a folder's files are read as labelled sentences."""

import re
import warnings
from pathlib import Path

from causemine.extractor.errors import ExtractorError

ENDINGS = (".jsonl", ".jsonl.gz", ".json", ".json.gz", ".xml")
_HELD_BACK = re.compile(r"(?<![a-z])(test|dev|val|eval)(?:ing|elopment|id|idation|uation|set)?(?![a-z])")


def files_in(folder: Path) -> list[Path]:
    """Unless it is the folder's only file, the user is told what is read and what is not."""
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    files = [entry for entry in entries if entry.name.lower().endswith(ENDINGS)]
    names = ", ".join(file.name for file in files)
    if len({found[1] if (found := _HELD_BACK.search(file.name.lower())) else "train" for file in files}) > 1:
        raise ExtractorError(f"{folder} holds files of different splits ({names}): name the files that you mean")
    if files and len(entries) > 1:
        others = ", ".join(entry.name for entry in sorted({*entries} - {*files}))
        warnings.warn(f"{folder}: reading {names}{f', but not {others}' if others else ''}", stacklevel=2)
    return files
