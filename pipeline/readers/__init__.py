"""Files in, documents out. A reader is a generator over a Source; see docs/inputs.md."""

from causemine.pipeline.readers.formats import FORMATS, load_reader
from causemine.pipeline.readers.reading import parse_record, read_documents, read_records
from causemine.pipeline.readers.source import Source

__all__ = ["FORMATS", "Source", "load_reader", "parse_record", "read_documents", "read_records"]
