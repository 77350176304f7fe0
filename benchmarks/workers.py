"""Several workers against one, on a single .gz file: python benchmarks/workers.py"""

import sys
import tempfile
from pathlib import Path

from mining_jobs import make_parser, same_tables, seconds_to_mine, write_corpus


def main() -> None:
    parser = make_parser(__doc__, megabytes=50)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        corpus = write_corpus(options.text, options.megabytes, folder / "corpus.jsonl.gz")
        one = seconds_to_mine(corpus, folder / "one", options.model, "--workers=1")
        many = seconds_to_mine(corpus, folder / "many", options.model, f"--workers={options.workers}")
        same = same_tables(folder / "one", folder / "many")
    print(f"1 worker {one:.1f} s, {options.workers} workers {many:.1f} s: {one / many:.2f} times as fast")
    print(f"same tables: {same}")
    sys.exit(not same)


if __name__ == "__main__":
    main()
