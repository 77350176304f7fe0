import os

import pytest

from causemine.pipeline import PipelineError
from causemine.pipeline.inputs import find_inputs


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    for name in ("b.txt", "a[1].txt", "a1.txt", "sub/c.txt", ".git/config", "old/_causemine/lock", "old/graph.ttl"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    (tmp_path / "sub" / "same.txt").symlink_to(tmp_path / "b.txt")
    monkeypatch.chdir(tmp_path)
    return lambda *patterns: [os.path.relpath(file.path) for file in find_inputs(patterns).files]


@pytest.mark.parametrize(
    ("patterns", "files"),
    [
        (["."], ["a1.txt", "a[1].txt", "b.txt", "sub/c.txt"]),
        (["a[1].txt"], ["a[1].txt"]),
        (["a[0-9].txt"], ["a1.txt"]),
        (["b.txt", "./b.txt", "sub/../b.txt", "sub/same.txt", "a1.txt"], ["b.txt", "a1.txt"]),
        (["*/*.t[xt][tl]"], ["sub/c.txt", "sub/same.txt"]),
        ([".git/config"], [".git/config"]),
    ],
)
def test_each_file_is_found_once(corpus, patterns, files):
    assert corpus(*patterns) == files


def test_hidden_files_are_counted(corpus):
    assert find_inputs(["."]).hidden == 1


@pytest.mark.parametrize(
    ("pattern", "words"),
    [("*.csv", "no file matches"), ("", "no file matches"), ("old", "run folder"), ("pipe", "pipe")],
)
def test_what_cannot_be_an_input_is_refused(corpus, pattern, words):
    os.mkfifo("pipe")
    with pytest.raises(PipelineError, match=words):
        corpus(pattern)


@pytest.mark.parametrize("pattern", [".", "old/*.ttl", "o*"])
def test_run_folders_are_counted(corpus, tmp_path, pattern):
    assert find_inputs([pattern]).runs == {str(tmp_path / "old")}


def test_a_folder_that_cannot_be_listed_is_named(corpus, monkeypatch):
    def refuse(folder):
        raise PermissionError(13, "Permission denied", str(folder))

    with monkeypatch.context() as patch, pytest.raises(PipelineError, match=r"cannot look into .*sub"):
        patch.setattr(os, "scandir", refuse)
        corpus("sub")
