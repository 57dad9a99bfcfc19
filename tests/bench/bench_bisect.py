"""Bisecting ten made-up repositories, each of which has one known slowdown."""

import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Row, output_of, shared

SEEDS = range(1, 11)
FEWEST_RIGHT = 9
MOST_SECONDS = 120


def read_files(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run(bench: Bench) -> Iterator[Row]:
    n_right = n_wrong = n_touched = 0
    longest = 0.0
    for seed in SEEDS:
        repository = bench.scratch / f"repository-{seed}"
        truth = json.loads(output_of([shared("tools/make-repo"), repository, "--seed", str(seed)]))["slower"]
        before, start = read_files(repository), time.monotonic()
        search = bench.flamediff("bisect", "v1", "--build", "make", "--together", "--json", "--", "./bench")
        done = subprocess.run(["env", f"XDG_CACHE_HOME={bench.scratch}", *search], cwd=repository,
                              capture_output=True, check=False)
        longest = max(longest, time.monotonic() - start)
        found = json.loads(done.stdout or '{"commit": null}')
        functions = [finding["function"] for finding in found.get("report", {}).get("findings", [])]
        is_right = found["commit"] == truth["commit"] and functions[:1] == [truth["function"]]
        if not is_right:
            yield Row(f"bisect, seed {seed}", f"{found.get('doubt')} {functions}")
        n_right += is_right
        n_wrong += found["commit"] is not None and not is_right
        n_touched += read_files(repository) != before

    yield Row("bisect, right commit and function", f"{n_right} of 10", f"{FEWEST_RIGHT}", n_right >= FEWEST_RIGHT)
    yield Row("bisect, wrong ones", str(n_wrong), "0", n_wrong == 0)
    yield Row("bisect, repositories that changed", str(n_touched), "0", n_touched == 0)
    yield Row("bisect, the longest search", f"{longest:.0f} s", f"{MOST_SECONDS} s", longest <= MOST_SECONDS)
