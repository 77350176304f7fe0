"""Time every command and public function on finished runs: python benchmarks/commands.py RUN...

Each case has a process of its own, and works on a copy of the run. Commands are timed whole; calls leave out
importing causemine.graph. `mine`, `train`, `evaluate` and `Extractor` have benchmarks of their own.
"""

import argparse
import json
import multiprocessing
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from causemine import graph, pipeline

COMMAND = Path(sys.executable).with_name("causemine")
ENDINGS = ("ttl", "nt", "jsonld", "graphml", "gexf", "csv", "neo4j", "svg", "json")
SPARQL = "SELECT ?cause ?effect { ?a cm:causes/cm:causes ?b . ?a rdfs:label ?cause . ?b rdfs:label ?effect } LIMIT 100"
HALF, TENTH = "position % 2 = 1", "position % 10 = 1"  # of the documents
MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024  # in the unit of ru_maxrss


class Cost(NamedTuple):
    cpu: float
    wall: float
    peak: float


def command(*arguments: object) -> Cost:
    began = time.perf_counter()
    with subprocess.Popen([COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        if arguments[0] == "explore" and process.stdout.readline():  # it has given its address
            process.terminate()
        process.stdout.read()
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status not in (0, signal.SIGTERM):
        sys.exit(said.decode())
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - began, usage.ru_maxrss / MEGABYTE)


def apart(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """A child's peak memory starts from its parent's, so this process loads nothing large."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(function, *arguments, **options).result()


def timed(work: Callable[[], object]) -> Cost:
    cpu, began = sum(os.times()[:4]), time.perf_counter()
    work()
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return Cost(sum(os.times()[:4]) - cpu, time.perf_counter() - began, peak / MEGABYTE)


def call(run: Path, method: str, *arguments: Any, **options: Any) -> Cost:
    return timed(lambda: getattr(graph.CausalGraph(run), method)(*arguments, **options))


def build(run: Path) -> Cost:
    return timed(lambda: pipeline.build(run))


def request(run: Path, address: str) -> Cost:
    from causemine.graph.explorer.server import open_explorer

    with open_explorer(graph.CausalGraph(run), 0) as server:
        threading.Thread(target=server.handle_request).start()
        return timed(lambda: build_opener(ProxyHandler({})).open(server.url + address).read())


def hubs(run: Path) -> tuple[str, str]:
    """The concepts with the most effects and the most causes, which are the slowest to ask about."""
    import pyarrow.parquet as pq

    concepts = pq.read_table(run / "concepts", columns=["concept", "in_degree", "out_degree"])
    cause, effect = (concepts.sort_by([(by, "descending")])["concept"][0].as_py() for by in ("out_degree", "in_degree"))
    return cause, effect


def cases(run: Path, scratch: Path, slow: bool) -> Iterator[tuple[str, Callable[[], Cost]]]:
    cause, effect = apart(hubs, run)
    questions = {
        "causes": {"concept": effect},
        "effects": {"concept": cause},
        "search": {"words": effect[:3]},
        "evidence": {"cause": cause, "effect": effect},
        "paths": {"from": cause, "to": effect},
        "stats": {},
    }
    yield "causemine --help", partial(command, "--help")
    yield "causemine extract", partial(command, "extract", "Smoking causes cancer.")
    for name, operands in questions.items():
        yield f"causemine {name}", partial(command, name, run, *operands.values())
    yield "causemine causes --all", partial(command, "causes", run, effect, "--all")
    yield "causemine paths --max-steps 6", partial(command, "paths", run, cause, effect, "--max-steps=6")
    for name in ("causes", "paths", "stats"):
        yield f"causemine {name} --where", partial(command, name, run, *questions[name].values(), "--where", HALF)
    yield "causemine sparql, the first time", partial(command, "sparql", run, SPARQL)
    yield "causemine sparql, again", partial(command, "sparql", run, SPARQL)
    yield "causemine sparql, first of any triple", partial(command, "sparql", run, "SELECT * { ?s ?p ?o } LIMIT 100")
    for ending in ENDINGS:
        about = ["--concept", effect] if ending == "svg" else []
        yield f"causemine export .{ending}", partial(command, "export", run, scratch / f"export.{ending}", *about)
    yield "causemine explore, to start", partial(command, "explore", run, "--port=0")
    yield "causemine build", partial(command, "build", run)
    for name, operands in (questions | {"run": {}}).items():
        yield f"GET /api/{name}", partial(apart, request, run, f"api/{name}?{urlencode(operands)}")
    for name, operands in questions.items():
        yield f"CausalGraph.{name}", partial(apart, call, run, name, *operands.values())
    yield "CausalGraph.export, one concept", partial(apart, call, run, "export", scratch / "part.ttl", concept=effect)
    yield "CausalGraph.sparql, min_score=0.6", partial(apart, call, run, "sparql", SPARQL, min_score=0.6)
    yield "CausalGraph.to_networkx", partial(apart, call, run, "to_networkx")
    yield "CausalGraph.to_rdflib, a tenth", partial(apart, call, run, "to_rdflib", where=TENTH)
    if slow:
        yield "CausalGraph.to_rdflib, whole", partial(apart, call, run, "to_rdflib")
    yield "build", partial(apart, build, run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN")
    parser.add_argument("--only", default="", metavar="REGEX", help="the cases whose names match")
    parser.add_argument("--slow", action="store_true", help="also the whole graph in rdflib, at 1 GB a million triples")
    options = parser.parse_args()
    multiprocessing.set_forkserver_preload(["__main__", "causemine.graph.causal_graph"])
    with tempfile.TemporaryDirectory() as name:
        os.environ["XDG_CACHE_HOME"] = name  # so that the first SPARQL query finds no store
        for original in options.runs:
            counts = json.loads((original / "manifest.json").read_bytes())["counts"]
            print(f"\n{original.name}: {counts['claims']:,} claims, {counts['edges']:,} edges")
            print(f"{'':40}{'CPU s':>8}{'wall s':>8}{'peak MB':>9}")
            scratch = Path(tempfile.mkdtemp(dir=name))
            for case, measure in cases(shutil.copytree(original, scratch / "run"), scratch, options.slow):
                if re.search(options.only, case):
                    cost = measure()
                    print(f"{case:40}{cost.cpu:8.2f}{cost.wall:8.2f}{cost.peak:9.0f}", flush=True)


if __name__ == "__main__":
    main()
