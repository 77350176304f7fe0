"""`causemine extract`: the claims of one text, without Beam."""

import argparse
import sys

from causemine.graph.vocabulary import RELATION_WORDS
from causemine.jobs.arguments import Commands, add_json, add_model_options, load_extractor, read_standard_input
from causemine.jobs.terminal import format_table, print_json


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("extract", help="print the claims of a text")
    parser.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    add_model_options(parser)
    add_json(parser)
    parser.set_defaults(run_command=extract)


def extract(arguments: argparse.Namespace) -> None:
    from causemine.pipeline.sentences import split_sentences

    extractor = load_extractor(arguments)
    text = read_standard_input() if arguments.text in (None, "-") else arguments.text
    spans = split_sentences(text)
    rows = [
        {
            "sentence": claim.sentence,
            "sentence_start": start,
            "cause": claim.cause,
            "cause_start": start + claim.cause_span.start,
            "cause_end": start + claim.cause_span.end,
            "effect": claim.effect,
            "effect_start": start + claim.effect_span.start,
            "effect_end": start + claim.effect_span.end,
            "relation": claim.relation,
            "status": claim.status,
            "confidence": claim.confidence,
        }
        for (start, _), claims in zip(spans, extractor.extract(text[start:end] for start, end in spans), strict=True)
        for claim in claims
    ]
    if arguments.json:
        print_json(rows)
    elif rows:
        columns = ("cause", "relation", "effect", "status", "confidence")
        worded = (row | {"relation": RELATION_WORDS[str(row["relation"])]} for row in rows)
        print(format_table(columns, ([row[column] for column in columns] for row in worded)))
    else:
        print("No causal claim found.", file=sys.stderr)
