"""However work is dealt, each unit is tagged once, and the units are the same."""

from dataclasses import replace
from tempfile import TemporaryDirectory

from hypothesis import given
from hypothesis import strategies as st

from causemine.pipeline import Document, ReadOptions, Reject
from causemine.pipeline.inputs import InputFile
from causemine.pipeline.tagging.cutting import cut_units
from causemine.pipeline.tagging.tasks import Pending, Sweep, make_lanes

UNIT = 300
# A file is a list of documents, and a document the lengths of its pieces. One with no piece is a reject.
FILES = st.lists(st.lists(st.lists(st.integers(1, 400), max_size=4), max_size=12), min_size=1, max_size=4)


def records_of(documents):
    for position, pieces in enumerate(documents, 1):
        if not pieces:
            yield Reject(position, "bad")
        for number, length in enumerate(pieces):
            yield Document(position, str(position), "x" * length, text_start=sum(pieces[:number]))


def corpus(files):
    inputs = [InputFile(str(number), 200 * len(documents), "") for number, documents in enumerate(files)]
    return inputs, ReadOptions(format=lambda source: records_of(files[int(source.path)]))


@given(FILES)
def test_units_hold_every_record_once_and_chain_only_one_long_document(files):
    inputs, options = corpus(files)
    cuts = list(cut_units(inputs, options, UNIT))
    expected = [(str(number), record) for number, documents in enumerate(files) for record in records_of(documents)]
    assert [record for cut in cuts for record in cut.records] == expected
    assert [(cut.number, cut.last) for cut in cuts] == [(n, n == len(cuts) - 1) for n in range(len(cuts))]
    assert sum(cut.input_bytes for cut in cuts) == sum(file.size for file in inputs)
    for cut in cuts:
        documents = [record for _, record in cut.records if isinstance(record, Document)]
        assert cut.joined == bool(cut.records and getattr(cut.records[0][1], "text_start", 0))
        assert not cut.joined or all(document.text_start for document in documents)
        assert sum(len(document.text) for document in documents[:-1]) < UNIT


@given(FILES, st.integers(1, 4), st.frozensets(st.integers(0, 8)), st.randoms())
def test_every_missing_unit_is_dealt_exactly_once(files, workers, committed, random):
    inputs, options = corpus(files)
    shards = [Pending(f"s{file.path}", [file], UNIT, committed) for file in inputs]
    shards.append(replace(shards[0], name="group", files=inputs))
    expected = sorted((shard.name, cut.number) for shard in shards for cut in shard.cuts(options))
    with TemporaryDirectory() as board:
        for tasks in (make_lanes(shards), [Sweep(shards, board)]):
            running = [part.cuts(options) for task in tasks for part in task.split(workers)]
            dealt = []
            while running:
                worker = random.choice(running)
                if taken := next(worker, None):
                    dealt.append((taken[0], taken[1].number))
                else:
                    running.remove(worker)
            assert sorted(dealt) == expected
