"""A drawing of one concept, with its best causes on the left and its best effects on the right."""

import textwrap
from pathlib import Path
from typing import Any

from causemine.graph.markup import xml_text
from causemine.graph.queries.concepts import Family
from causemine.graph.queries.neighbours import Side, best_edges
from causemine.graph.queries.tables import Tables
from causemine.graph.vocabulary import RELATION_WORDS

PER_SIDE = 15
WIDTH, ROW, BOX, CENTRE, MARGIN, TOP = 1100, 50, 300, 200, 20, 50
# Told apart with any kind of colour blindness.
COLOURS = {"causes": "#d55e00", "reduces": "#0072b2", "affects": "#77738c"}
DASHED = 'stroke-dasharray="7 5"'


def write_svg(tables: Tables, family: Family, path: Path) -> int:
    sides: tuple[Side, Side] = ("cause", "effect")
    columns = {
        side: tables.answer(f"FROM {best_edges(tables, family, side, PER_SIDE)} ORDER BY place").to_pylist()
        for side in sides
    }
    height = TOP + ROW * max(2, *map(len, columns.values())) + 50
    middle = (TOP + height - 50) / 2
    shapes = [f"<title>Causes and effects of {xml_text(family.concept)}</title>"]
    shapes.append('<rect width="100%" height="100%" fill="#fff"/>')
    for side, edges in columns.items():
        left = MARGIN if side == "cause" else WIDTH - MARGIN - BOX
        shapes.append(f'<text x="{left + BOX / 2}" y="32" font-weight="600" fill="#666">{side.capitalize()}s</text>')
        for place, edge in enumerate(edges):
            y = middle + ROW * (place - (len(edges) - 1) / 2)
            port = middle + 2.5 * (place - (len(edges) - 1) / 2)
            if side == "cause":
                shapes.append(_curve(edge, left + BOX, y, (WIDTH - CENTRE) / 2, port))
            else:
                shapes.append(_curve(edge, (WIDTH + CENTRE) / 2, port, left, y))
            near, link = (edge["effect"], "of") if side == "cause" else (edge["cause"], "from")
            name = edge[side] if near == family.concept else f"{edge[side]} ({link} {near})"
            shapes.append(_box(name, left, y, BOX, 42, f'fill="#fff" stroke="{COLOURS[edge["relation"]]}"', "#222"))
    shapes.append(_box(family.concept, (WIDTH - CENTRE) / 2, middle, CENTRE, 64, 'fill="#22252e"', "#fff"))
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="14" text-anchor="middle">\n'
        + "\n".join([*shapes, *_legend(height - 20)])
        + "\n</svg>\n",
        encoding="utf-8",
    )
    return sum(map(len, columns.values()))


def _curve(edge: dict[str, Any], x1: float, y1: float, x2: float, y2: float) -> str:
    bend = (x1 + x2) / 2
    claim = f"{edge['cause']} {RELATION_WORDS[edge['relation']]} {edge['effect']}"
    about = f"{claim}: {edge['status']}, score {edge['score']:.2f}"
    return (
        f'<path d="M{x1} {y1}C{bend} {y1} {bend} {y2} {x2} {y2}" fill="none" stroke="{COLOURS[edge["relation"]]}" '
        f'stroke-width="{1 + 7 * edge["score"] ** 2:.1f}" opacity="0.75" '
        f"{'' if edge['status'] == 'asserted' else DASHED}><title>{xml_text(about)}</title></path>"
    )


def _box(text: str, left: float, y: float, width: int, height: int, paint: str, ink: str) -> str:
    lines = textwrap.wrap(text, width // 8, max_lines=height // 20, placeholder="…")
    spans = "".join(
        f'<tspan x="{left + width / 2}" y="{y + 5 + 16 * (place - (len(lines) - 1) / 2)}">{xml_text(line)}</tspan>'
        for place, line in enumerate(lines)
    )
    return (
        f'<g><title>{xml_text(text)}</title><rect x="{left}" y="{y - height / 2}" width="{width}" height="{height}" '
        f'rx="8" {paint}/><text fill="{ink}">{spans}</text></g>'
    )


def _legend(y: float) -> list[str]:
    keys = [(RELATION_WORDS[relation], f'stroke="{colour}"') for relation, colour in COLOURS.items()]
    keys.append(("hedged or disputed", f'stroke="#444" {DASHED}'))
    return [
        f'<path d="M{x} {y - 4}h31" stroke-width="3" {paint}/>'
        f'<text x="{x + 38}" y="{y}" text-anchor="start" font-size="12" fill="#666">{words}</text>'
        for x, (words, paint) in zip((200, 400, 600, 720), keys, strict=True)
    ]
