import pytest

from causemine.pipeline.documents import Document, ReadOptions
from causemine.pipeline.readers import read_documents


@pytest.fixture
def read(tmp_path):
    """Saves a file and reads it, giving its documents and its rejects."""

    def save_and_read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        records = list(read_documents(str(path), ReadOptions(**options)))
        documents = [record for record in records if isinstance(record, Document)]
        return documents, [record for record in records if not isinstance(record, Document)]

    return save_and_read
