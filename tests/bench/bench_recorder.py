"""What the call recorder adds to each call, beside uftrace on the same program."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from harness import Bench, Command, Failed, Row, measure, output_of, tool

THREADS = (1, 2, 3, 4, 6)
CALLEES = (4, 2000)
CALLS = 6_000_000
SHARE_OF_UFTRACE = 0.2
FLAT = 1.25
ROUNDS = 3
SOURCE = Path(__file__).resolve().parents[1] / "record" / "callees.c"

# Turns a program's command line into the one that records it.
Recorder = Callable[[Command], Command]


def alone(program: Command) -> Command:
    return program


def under_ours(bench: Bench, program: Command) -> Command:
    trace = bench.scratch / "ours.flametrace"
    return bench.flamediff("record", "--with", "calls", "--runs", "1", "-o", trace, "--", *program)


def under_uftrace(bench: Bench, program: Command) -> Command:
    return [tool("uftrace"), "record", "--no-libcall", "--no-event", "-d", bench.scratch / "uftrace", *program]


def check_count(bench: Bench, program: Command) -> None:
    output_of(under_ours(bench, program))
    top = json.loads(output_of(bench.flamediff("top", "--json", bench.scratch / "ours.flametrace")))
    counted = sum(row["calls"] for row in top["functions"] if row["name"].startswith("callee_"))
    if counted != CALLS:
        raise Failed(f"the recorder counted {counted} calls of {CALLS}")


def added_nanoseconds(recorders: list[Recorder], program: Command, callees: int, threads: int) -> list[float]:
    """CPU time per call. A run that calls each callee once a thread gives the cost of starting and saving."""
    few = callees * threads
    commands = [record([*program, str(calls)]) for record in [alone, *recorders] for calls in (few, CALLS)]
    cpu = [timing.cpu for timing in measure(*commands, rounds=ROUNDS)]
    bare, *recorded = ((full - start) * 1e9 / (CALLS - few) for start, full in zip(cpu[::2], cpu[1::2]))
    return [cost - bare for cost in recorded]


def run(bench: Bench) -> Iterator[Row]:
    executable = bench.scratch / "callees"
    recorders: list[Recorder] = [partial(under_ours, bench), partial(under_uftrace, bench)]
    output_of([tool("cc"), "-O2", "-pthread", "-finstrument-functions", SOURCE, "-o", executable])

    for callees in CALLEES:
        work = f"call recorder, {callees:,} callees"
        costs = []
        for threads in THREADS:
            program: Command = [executable, str(threads), str(callees)]
            check_count(bench, [*program, str(CALLS)])
            ours, uftrace = added_nanoseconds(recorders, program, callees, threads)
            costs.append(ours)
            result = f"{ours / uftrace:.2f} × uftrace: {ours:.0f} ns a call against {uftrace:.0f} ns"
            met = ours <= SHARE_OF_UFTRACE * uftrace
            yield Row(f"{work}, threads: {threads}", result, f"{SHARE_OF_UFTRACE} ×", met)

        growth = costs[-1] / costs[0]
        yield Row(f"{work}, {THREADS[-1]} threads", f"{growth:.2f} × one thread", f"{FLAT} ×", growth <= FLAT)
