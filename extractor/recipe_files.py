"""Find, read and write recipes as TOML."""

import dataclasses
import tomllib
import typing
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from causemine.extractor.errors import ExtractorError
from causemine.extractor.recipe import Recipe

RECIPES = Path(__file__).parent / "recipes"
Section = TypeVar("Section")
Tables = dict[str, Any]


def built_in_recipes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(RECIPES.rglob("*.toml"))}


def load_recipe(name_or_path: str | Path, changes: Sequence[str] = (), *, base: Recipe | None = None) -> Recipe:
    """Each of `changes` is `section.setting=value`. What neither they nor the file say comes from `base`."""
    try:
        tables = _merge(as_tables(base) if base else {}, _read(name_or_path, Path(), []))
        for change in changes:
            tables = _merge(tables, _parse_change(change))
        return parse_section(Recipe, tables)
    except ValueError as error:
        raise ExtractorError(f"recipe {name_or_path}: {error}") from None


def as_tables(recipe: Recipe) -> Tables:
    """Every setting of the sections in use, so that a later change of defaults leaves a stored model alone."""
    sections = {name: section for name, section in vars(recipe).items() if section != type(section)()}
    return {name: dataclasses.asdict(section) for name, section in sections.items()}


def _read(name_or_path: str | Path, folder: Path, extending: list[Path]) -> Tables:
    built_in = built_in_recipes()
    path = built_in.get(str(name_or_path), folder / name_or_path)
    if not path.is_file():
        raise ExtractorError(f"unknown recipe {str(name_or_path)!r}: give a TOML file or one of {', '.join(built_in)}")
    if path.resolve() in extending:
        raise ValueError(f"{path} extends itself")
    tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if parent := tables.pop("extends", None):
        return _merge(_read(str(parent), path.parent, [*extending, path.resolve()]), tables)
    return tables


def _merge(old: Tables, new: Tables) -> Tables:
    both = {name for name in old.keys() & new.keys() if isinstance(old[name], dict) and isinstance(new[name], dict)}
    return old | new | {name: old[name] | new[name] for name in both}


def _parse_change(change: str) -> Tables:
    key, equals, value = change.partition("=")
    section, dot, setting = key.strip().partition(".")
    if not (equals and dot):
        raise ValueError(f"{change!r} is not of the form section.setting=value")
    try:
        return {section: {setting: tomllib.loads(f"value = {value}")["value"]}}
    except tomllib.TOMLDecodeError:  # a shell has taken the quotes off a string
        return {section: {setting: value}}


def parse_section(kind: type[Section], table: Any) -> Section:
    """Build a settings dataclass from parsed TOML or JSON, naming any key or value that does not fit."""
    name, types = kind.__name__.lower(), typing.get_type_hints(kind)
    if not isinstance(table, dict):
        raise ValueError(f"[{name}] must be a table")
    for key in table.keys() - types.keys():
        raise ValueError(f"unknown setting {key!r} in [{name}]; the settings are {', '.join(types)}")
    try:
        return kind(**{key: _parse_value(types[key], key, value) for key, value in table.items()})
    except TypeError as error:
        raise ValueError(f"[{name}] is incomplete: {error}") from None


def _parse_value(kind: Any, key: str, value: Any) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if dataclasses.is_dataclass(kind):
        return parse_section(typing.cast(type, kind), value)
    if origin is tuple and isinstance(value, list | tuple):
        return tuple(_parse_value(arguments[0], key, item) for item in value)
    if origin is Literal:
        if value not in arguments:
            raise ValueError(f"{key} = {value!r} must be one of {', '.join(map(repr, arguments))}")
        return value
    if type(value) is not (origin or kind) and (type(value), kind) != (int, float):
        raise ValueError(f"{key} = {value!r} must be of type {'list' if origin is tuple else kind.__name__}")
    if kind in (int, float) and value < 0:
        raise ValueError(f"{key} = {value!r} must not be negative")
    return value
