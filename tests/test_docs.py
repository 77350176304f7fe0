"""The manual's commands and code run as they stand, without noise, and its options and links exist."""

import gzip
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from contextlib import chdir, redirect_stderr
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from markdown_it import MarkdownIt

from causemine.extractor.labels import read_labels
from causemine.extractor.recipe_files import load_recipe
from causemine.jobs.cli import main, make_parser
from causemine.pipeline import mine
from causemine.pipeline.beam_loading import load_beam
from causemine.pipeline.runners.beam_options import parse_options as parse_beam_options

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = make_parser()._subparsers._group_actions[0].choices
# A cluster, a training, its model, data from outside the repository, or a server that runs until it is stopped.
ONLY_PARSED = re.compile(r"://|^(train|explore) |--model (?!default|fast)|\.\./shared|\$|^\w+ (cdr|finance) ")
PROGRESS = re.compile(r"(Tagging|Counting claims|Writing the graph).*\n")
HANGS_ON_CONFIDENCE = re.compile(r"\b[01]\.\d\d+|“.*” \(.*\)")
OPTION = re.compile(r"(?<![\w-])--[a-z][\w-]*")
SCRIPT = re.compile(r"\b(?:benchmarks|examples|tests)/[\w/]+\.py")
INPUTS = {
    "report.txt": "Smoking causes lung cancer.",
    "reports.csv": "Narrative,Immediate Action Taken,Event State\nSmoke caused headaches.,The crew left.,Idaho\n",
    "firefighters.txt": "Falling trees cause injuries.",
    "talk.txt": "Rain causes floods.\n---\nThank you.",
    "talks/first.txt": "Rain causes floods.\n---\nThank you.",
    "corpus/news.jsonl": '{"text": "Heat causes drought.", "year": 2020}\n',
}


@cache
def tokens(page):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def blocks(page, *languages):
    return [t.content for t in tokens(page) if t.type in ("fence", "code_block") and t.info in languages]


def spans(page):
    return [token.content for token in tokens(page) if token.type == "code_inline"]


def commands(page):
    """Each causemine command of a page's blocks: its variables, its arguments, and the output that is shown."""
    lines = [(line, "") for block in blocks(page, "", "sh", "bash") for line in block.replace("\\\n", "").splitlines()]
    for block in blocks(page, "console"):
        lines += re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.replace("\\\n", ""), re.MULTILINE)
    for line, shown in lines:
        for part in re.split(r" && |; (?:do |done)| \| ", line) if "causemine " in line else ():
            if found := re.match(r"\s*((?:\w+=\S+ )*)(?:\S*/)?causemine (.*)", part):
                variables = dict(setting.split("=") for setting in found[1].split())
                yield variables, shlex.split(found[2], comments=True), shown


def pages_with(find):
    return pytest.mark.parametrize("page", [page for page in PAGES if list(find(page))], ids=lambda page: page.name)


def run_process(*command, **variables):
    """Only a new process shows what a dependency prints as it is imported."""
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, encoding="utf-8", timeout=300)
    assert (done.returncode, PROGRESS.sub("", done.stderr)) == (0, ""), done.stderr
    return done.stdout


class OwnRemarks(io.StringIO):
    """Keeps what causemine writes to standard error, and passes on what anything else does."""

    def write(self, text):
        if sys._getframe(1).f_globals["__name__"].startswith("causemine."):
            return super().write(text)
        return os.write(2, text.encode())


@pytest.fixture(scope="module")
def example_folder(tmp_path_factory):
    """The run that the page of commands makes, and the other files that the pages name."""
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(ROOT / "examples", folder / "examples")
    [aliases], [reader, _] = blocks(ROOT / "docs/concepts.md", "csv"), blocks(ROOT / "docs/inputs.md", "python")
    for name, text in (INPUTS | {"mesh.csv": aliases, "slides.py": reader}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "more").mkdir()
    (folder / "more/old.jsonl.gz").write_bytes(gzip.compress(b'{"text": "Frost causes damage."}\n'))
    with chdir(folder):
        assert main(next(commands(ROOT / "docs/commands.md"))[1]) == 0
        mine("firefighters.txt", "incidents")
    return folder


@pytest.fixture
def workplace(page, example_folder, tmp_path, monkeypatch):
    readme_makes_its_own = shutil.ignore_patterns(*["run"] * (page.name == "README.md"))
    shutil.copytree(example_folder, tmp_path, ignore=readme_makes_its_own, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("COLUMNS", "120")


@pages_with(commands)
def test_commands_parse(page):
    for _, words, _ in commands(page):
        words = [re.sub(r"\$\w+", "1", word) for word in words]
        arguments, unknown = make_parser().parse_known_args(words[: words.index("<")] if "<" in words else words)
        if "beam_options" not in arguments:
            assert not unknown
        elif arguments.runner != "DaskRunner" or find_spec("dask"):
            parse_beam_options([f"--runner={arguments.runner or 'DirectRunner'}", *unknown])


def runnable(page):
    return [command for command in commands(page) if not ONLY_PARSED.search(" ".join(command[1]))]


@pages_with(runnable)
@pytest.mark.filterwarnings("error::UserWarning", "error::FutureWarning", "error::RuntimeWarning")
def test_commands_run_quietly_and_print_what_is_shown(page, workplace, capfd, caplog, monkeypatch):
    for variables, words, shown in runnable(page):
        if "<" in words:
            *words, _, file = words
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(file).read_bytes())))
        if variables or page.name == "README.md":
            printed = run_process(shutil.which("causemine", path=sysconfig.get_path("scripts")), *words, **variables)
        else:
            with redirect_stderr(OwnRemarks()) as remarks:
                status = main(words)
            output, noise = capfd.readouterr()
            assert (status, noise, caplog.text) == (0, "", ""), (words, remarks.getvalue())
            assert output or words[0] == "export", (words, remarks.getvalue())
            printed = output + remarks.getvalue()
        if shown:
            assert HANGS_ON_CONFIDENCE.sub("?", printed) == HANGS_ON_CONFIDENCE.sub("?", shown)


@pages_with(lambda page: blocks(page, "python"))
def test_python_runs_quietly(page, workplace):
    code = "\n".join(blocks(page, "python"))
    if page.name == "examples.md":  # excerpts of the scripts that tests/examples runs
        compile(code, page.name, "exec")
    else:
        assert run_process(sys.executable, "-c", code)


@pages_with(lambda page: blocks(page, "toml"))
def test_recipes_load(page, tmp_path):
    for block in blocks(page, "toml"):
        (tmp_path / "recipe.toml").write_text(block, encoding="utf-8")
        assert load_recipe(tmp_path / "recipe.toml")


def test_each_sample_of_labels_holds_one_claim(tmp_path):
    page = ROOT / "docs/labels.md"
    claims, spert = blocks(page, "json")
    samples = {"claims.jsonl": claims.replace("\n", ""), "spert.json": spert, "scite.xml": blocks(page, "xml")[-1]}
    for name, text in samples.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
        [sentence] = read_labels(tmp_path / name)
        assert [(c.cause.lower().removeprefix("the "), c.effect.lower()) for c in sentence.claims] == [
            ("rain", "floods")
        ]


@cache
def every_option():
    load_beam()
    from apache_beam.options.pipeline_options import PipelineOptions

    ours = {option for parser in COMMANDS.values() for option in parser._option_string_actions}
    return ours | {f"--{name}" for name in PipelineOptions([]).get_all_options()}


@pages_with(spans)
def test_scripts_and_options_in_the_text_exist(page):
    text = page.read_text(encoding="utf-8")
    scripts = {name: set(OPTION.findall((ROOT / name).read_text(encoding="utf-8"))) for name in SCRIPT.findall(text)}
    script_lines = [line for block in blocks(page, "", "console") for line in block.splitlines() if SCRIPT.search(line)]
    for span in spans(page) + script_lines:
        options, first = set(OPTION.findall(span)), span.removeprefix("causemine ").partition(" ")[0]
        if script := SCRIPT.search(span):
            assert options <= scripts[script[0]], span
        elif first in COMMANDS:
            assert options <= set(COMMANDS[first]._option_string_actions), span
        elif first.startswith("--") and first != "--name=value":
            assert options <= every_option().union(*scripts.values()), span


def test_every_command_option_and_public_name_is_in_the_manual():
    assert set(COMMANDS) <= {span.split()[0] for span in spans(ROOT / "docs/commands.md")}
    described = set(OPTION.findall(" ".join(page.read_text(encoding="utf-8") for page in PAGES)))
    options = {action.option_strings[-1] for p in COMMANDS.values() for action in p._actions if action.option_strings}
    assert options <= described
    for section in (ROOT / "docs/python.md").read_text(encoding="utf-8").split("\n## `")[1:]:
        package = section.partition("`")[0]
        cells = " ".join(line.split("|")[1] for line in section.splitlines() if line.startswith("|"))
        names = re.findall(r"`([\w.]+)(?:\(.*?\))?`", cells)
        assert {name for name in names if "." not in name} == set(import_module(package).__all__)
        for module, _, name in (f"{package}.{name}".rpartition(".") for name in names if "." in name):
            assert name in import_module(module).__all__


def test_every_column_and_key_of_a_run_is_in_the_manual(example_folder):
    run, tables = example_folder / "run", (ROOT / "docs/tables.md").read_text(encoding="utf-8")
    for name in ("documents", "claims", "edges", "concepts", "rejects"):
        section = tables.partition(f"\n## {name.title()}\n")[2].partition("\n## ")[0].replace("meta_*", "meta_year")
        assert set(pq.read_table(run / name).column_names) <= set(re.findall(r"`(\w+)`", section))
    manifest = json.loads((run / "manifest.json").read_bytes())
    parts = [manifest, *(manifest[key] for key in ("model", "options", "counts", "timings"))]
    parts += [*manifest["timings"].values(), *manifest["inputs"], *manifest["shards"].values()]
    assert set().union(*parts) <= {word for span in spans(ROOT / "docs/mining.md") for word in span.split(".")}


def links(page):
    targets = [token.attrs.get("href") or token.attrs.get("src") for token in tokens(page)]
    return [target for target in targets if target and "://" not in target]


def anchors(page):
    titles = [tokens(page)[i + 1].content for i, token in enumerate(tokens(page)) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pages_with(links)
def test_links_resolve(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_page_is_linked():
    linked = {(page.parent / link.partition("#")[0]).resolve() for page in PAGES for link in links(page)}
    assert {page.resolve() for page in PAGES[1:]} <= linked
