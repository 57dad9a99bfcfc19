#!/usr/bin/env python3
"""Runs the benchmark: every bench_TOPIC.py in this folder but the slowest, or those that are named.

Exits with 1 if a target was missed, and with 2 if a topic failed or none could be measured.
"""

from __future__ import annotations

import argparse
import importlib
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Failed, Row, Unavailable

FOLDER = Path(__file__).resolve().parent
ONLY_WHEN_NAMED = {"precision"}
VERDICTS = {True: "met", False: "MISSED", None: ""}


def list_topics() -> list[str]:
    return sorted(path.stem.removeprefix("bench_") for path in FOLDER.glob("bench_*.py"))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(list_topics()))
    parser.add_argument("--build", type=Path, default=FOLDER.parents[1] / "build", help="the build folder")
    arguments = parser.parse_args()
    for topic in arguments.topics:
        if topic not in list_topics():
            parser.error(f"no topic is called {topic}; there are {', '.join(list_topics())}")
    return arguments


def run_topic(topic: str, build: Path) -> Iterator[Row]:
    cache = Path(os.environ.get("FLAMEDIFF_BENCH_CACHE", build / "workloads")).resolve()
    with tempfile.TemporaryDirectory(prefix="flamediff-bench-") as scratch:
        os.environ["FLAMEDIFF_LIBRARY"] = str(Path(scratch, "library"))
        yield from importlib.import_module(f"bench_{topic}").run(Bench(build, cache, Path(scratch)))


def print_row(verdict: str, work: str, target: str, result: str) -> None:
    print(f"{verdict:<8}{work:<50} {target:<16} {result}", flush=True)


def main() -> int:
    arguments = parse_arguments()
    rows: list[Row] = []
    has_failed = False

    print_row("", "Work", "Target", "Result")
    for topic in arguments.topics or [topic for topic in list_topics() if topic not in ONLY_WHEN_NAMED]:
        try:
            for row in run_topic(topic, arguments.build.resolve()):
                print_row(VERDICTS[row.met], row.work, row.target, row.result)
                rows.append(row)
        except Unavailable as cause:
            print_row("skipped", topic, "", str(cause))
        except Failed as cause:
            print_row("FAILED", topic, "", str(cause))
            has_failed = True

    missed = sum(row.met is False for row in rows)
    print(f"\n{sum(row.met is True for row in rows)} met, {missed} missed")
    if has_failed or not rows:
        return 2
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
