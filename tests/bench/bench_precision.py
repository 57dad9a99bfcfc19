"""How small a change `record --together` finds, and how seldom it finds one that is not there.

This takes about half an hour, so it runs only when it is named. Keep the machine's other cores busy meanwhile.
"""

from __future__ import annotations

import json
import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from harness import Bench, Command, Failed, Row, describe_failure, output_of, shared, tool

PASSED, OVER, ERROR = 0, 1, 2

# count_words is about a seventh of mix, and its time grows by about four fifths of its work.
THREE_PERCENT = "24"

# Ever smaller changes, each tried so often.
TRIES_A_STEP = 5
MIX_STEPS = ("8", "4")
XZ_STEPS = (0.02, 0.01)
XZ_WORDS = 220_000


@dataclass(frozen=True)
class Try:
    status: int
    report: dict[str, Any]

    @property
    def growth(self) -> float:
        return float(self.report["whole"]["growth"])

    @property
    def has_changed(self) -> bool:
        return bool(self.report["answer"] == "changed")

    @property
    def is_slower(self) -> bool:
        return self.has_changed and self.growth > 0

    @property
    def blames_count_words(self) -> bool:
        return [(f["function"], f["verdict"]) for f in self.report["findings"][:1]] == [("count_words", "slower")]


def record(bench: Bench, before: Command, after: Command, *flags: str) -> Try:
    options: Command = ["--together", "--quiet", "--json", "-o", bench.scratch / "try.flamediff", *flags]
    command = bench.flamediff("record", *options, "--", *before, "--vs", *after)
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if result.returncode == ERROR:
        raise Failed(describe_failure(command, result.returncode, result.stderr))
    report = json.loads(result.stdout)
    print(f"{report['before']['runs']} rounds, status {result.returncode}: {report['headline']}", file=sys.stderr)
    return Try(result.returncode, report)


def count_row(work: str, tries: list[Try], is_right: Callable[[Try], bool], at_least: int | None) -> Row:
    n_right = sum(map(is_right, tries))
    growth = statistics.mean(each.growth for each in tries)
    rounds = statistics.median(each.report["before"]["runs"] for each in tries)
    result = f"{n_right} of {len(tries)}; the total grew by {growth:.1%}, in {rounds:g} rounds"
    if at_least is None:
        return Row(work, result)
    return Row(work, result, f"{at_least} of {len(tries)}", n_right >= at_least)


def write_words(bench: Bench, growth: float) -> Command:
    """The command that compresses a text, which is so much longer than the shortest."""
    draw = random.Random(1)
    vocabulary = ["".join(draw.choices("etaoinshrdlu", k=draw.randint(2, 9))) for _ in range(5000)]
    path = bench.scratch / f"words-{growth:.2f}"
    path.write_text(" ".join(draw.choice(vocabulary) for _ in range(round(XZ_WORDS * (1 + growth)))))
    return [tool("xz"), "-6", "--threads=1", "--keep", "--force", path]


def run(bench: Bench) -> Iterator[Row]:
    mix = bench.scratch / "mix"
    output_of([tool("cc"), "-O2", "-g", "-fno-omit-frame-pointer", shared("programs/mix.c"), "-o", mix, "-lm"])
    tool("perf")

    def try_mix(n_tries: int, percent: str, *flags: str) -> list[Try]:
        return [record(bench, [mix], [mix, "count_words", percent], *flags) for _ in range(n_tries)]

    tries = try_mix(10, "10", "--budget=30s")
    yield count_row("names a function that does 10% more", tries, lambda each: each.blames_count_words, 9)
    tries = try_mix(10, THREE_PERCENT, "--budget=30s", "--fail-over=1")
    yield count_row("a run 3% slower fails a limit of 1%", tries, lambda each: each.status == OVER, 9)
    tries = try_mix(10, "0", "--budget=30s", "--fail-over=1")
    yield count_row("an unchanged run passes a limit of 1%", tries, lambda each: each.status == PASSED, 9)
    yield count_row("an unchanged run does not exit with 1", tries, lambda each: each.status != OVER, 10)
    tries = try_mix(20, "0", "--budget=30s")
    yield count_row("finds nothing in an unchanged run", tries, lambda each: not each.has_changed, 19)

    for percent in MIX_STEPS:
        tries = try_mix(TRIES_A_STEP, percent, "--budget=1min")
        yield count_row(f"finds {percent}% more in a function", tries, lambda each: each.is_slower, None)
    for growth in XZ_STEPS:
        before, after = write_words(bench, 0), write_words(bench, growth)
        tries = [record(bench, before, after, "--budget=1min") for _ in range(TRIES_A_STEP)]
        yield count_row(f"finds {growth:.0%} more input to xz", tries, lambda each: each.is_slower, None)
