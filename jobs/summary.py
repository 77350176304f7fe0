"""What `mine` and `build` print when they are done."""

import shlex
import sys
from dataclasses import asdict

from causemine.graph.vocabulary import RELATION_WORDS
from causemine.jobs.terminal import counted, drop_output, format_table, print_json, printable
from causemine.pipeline.summary import Summary

EDGES_SHOWN = 5
WIDEST_CONCEPT = 40


def print_summary(summary: Summary, run: str, *, as_json: bool) -> None:
    try:
        if as_json:
            print_json([asdict(summary)])
        else:
            print("\n".join(_lines(summary, printable(shlex.quote(run)))))
        sys.stdout.flush()
    except BrokenPipeError:  # a reader that has left must not hide the damaged files, or the exit status
        drop_output()
    for source, reason in summary.problems.items():
        print(printable(f"causemine: {source}: {reason}"), file=sys.stderr)


def _lines(summary: Summary, run: str) -> list[str]:
    counts = summary.counts
    files, documents, sentences, claims, edges, concepts, rejects = (
        counted(counts[name], name.removesuffix("s"))
        for name in ("files", "documents", "sentences", "claims", "edges", "concepts", "rejects")
    )
    lines = [f"Wrote {run} in {summary.seconds:.1f} s: {files}, {documents}, {sentences}, {rejects}."]
    lines.append(f"Found {claims}, which make {edges} between {concepts}.")
    if counts["rejects"]:
        foreign = f" Documents that are not English: {counts['not_english']:,}." * bool(counts["not_english"])
        lines.append(f"{run}/rejects lists what was not mined, and why.{foreign}")
    lines += map(printable, summary.notes)
    if top := summary.top_edges[:EDGES_SHOWN]:
        rows = [
            (_short(e["cause"]), RELATION_WORDS[e["relation"]], _short(e["effect"]), e["status"], e["sentences"])
            for e in top
        ]
        lines += ["", format_table(("cause", "relation", "effect", "status", "sentences"), rows), "", "Try next:"]
        lines.append(f"  causemine causes {run} {printable(shlex.quote(top[0]['effect']))}")
        lines += [f"  causemine stats {run}", f"  causemine explore {run}"]
    return lines


def _short(concept: str) -> str:
    return concept if len(concept) <= WIDEST_CONCEPT else f"{concept[: WIDEST_CONCEPT - 3]}..."
