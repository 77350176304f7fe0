"""The layout's import rules, and what an install gets."""

import ast
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "extractor": {"extractor"},
    "graph": {"graph"},
    "pipeline": {"pipeline", "extractor", "graph"},
    "jobs": {"jobs", "pipeline", "extractor", "graph"},
}
FORBIDDEN_LIBRARIES = {"extractor": {"apache_beam"}, "graph": {"apache_beam", "torch", "onnxruntime", "tokenizers"}}


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def source_files(folder):
    return [path for path in (ROOT / folder).rglob("*") if path.is_file() and "__pycache__" not in path.parts]


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_import_rules(folder):
    names = [name for path in (ROOT / folder).rglob("*.py") for name in imported_names(path)]
    assert {folder} <= {name[1] for name in names if name[0] == "causemine"} <= MAY_IMPORT[folder]
    assert not {name[0] for name in names} & FORBIDDEN_LIBRARIES.get(folder, set())


def test_the_wheel_holds_every_source_file(tmp_path):
    for folder in MAY_IMPORT:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, tmp_path)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", tmp_path], check=True, capture_output=True
    )
    [wheel] = (tmp_path / "dist").iterdir()
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    files = [path for folder in MAY_IMPORT for path in source_files(folder)]
    assert packed == {f"causemine/{path.relative_to(ROOT).as_posix()}" for path in files}


def test_the_shipped_model_is_under_36_megabytes():
    assert 1e6 < sum(path.stat().st_size for path in source_files("extractor/models")) < 36e6


def test_help_loads_no_heavy_library():
    code = "import sys; from causemine.jobs.cli import make_parser; make_parser().format_help();"
    code += "print({'numpy', 'pyarrow', 'duckdb', 'apache_beam'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
