"""Perfetto traces of few and of many packets, small and large.

Every packet is a stack sample, padded to its size with a field that we skip, so the count of samples proves that
all were read. A packet of 8 bytes has no room for a time or a thread.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from harness import MEGABYTE, Bench, Failed, Row, Timing, md5sum, measure, output_of, time_row

COUNTS = (16, 1_000, 100_000, 1_000_000)
SIZES = (8, 32, 128, 512, 2_048)
LARGEST_FILE = 1_000 * MEGABYTE
LARGE_FILE = 100 * MEGABYTE
TIMES_MD5SUM = 3
FLAT = 1.5  # How much more a packet may cost in the largest file than in the one before.
ROUNDS = 3
STACKS = 100
DEPTH = 20
FIRST_TIME = 1 << 40


def varint(value: int, width: int = 1) -> bytes:
    """Padded to at least `width` bytes, as Perfetto pads lengths."""
    groups = [value >> shift & 0x7F for shift in range(0, max(value.bit_length(), 7 * width), 7)]
    return bytes([group | 0x80 for group in groups[:-1]] + groups[-1:])


def number(field: int, value: int, width: int = 1) -> bytes:
    return varint(field << 3) + varint(value, width)


def message(field: int, *parts: bytes, width: int = 1) -> bytes:
    body = b"".join(parts)
    return varint(field << 3 | 2) + varint(len(body), width) + body


def definitions() -> bytes:
    """The packet that names the frames and stacks."""
    ids = range(1, STACKS + 1)
    names = [message(5, number(1, i), message(2, b"function_%d" % i)) for i in ids]
    frames = [message(6, number(1, i), number(2, i)) for i in ids]
    chains = {i: [number(2, i * level % STACKS + 1) for level in range(DEPTH)] for i in ids}
    stacks = [message(7, number(1, i), *chains[i]) for i in ids]
    return message(1, number(13, 1), message(12, *names, *frames, *stacks))


def sample(index: int, size: int) -> bytes:
    stack = index % STACKS + 1
    if size == min(SIZES):
        return message(1, message(66, number(4, stack, width=2)))
    fields = number(8, FIRST_TIME + index * 1_000) + message(66, number(2, 7), number(3, 7), number(4, stack))
    padding = size - len(message(1, fields, message(900, width=2), width=2))
    return message(1, fields, message(900, bytes(padding), width=2), width=2)


def write_trace(count: int, size: int, path: Path) -> None:
    with path.open("wb") as output:
        output.write(definitions())
        output.writelines(sample(index, size) for index in range(count))


def time_trace(bench: Bench, count: int, size: int) -> list[Timing]:
    """Ours and md5sum's. The files are too large to keep."""
    trace = bench.scratch / "trace"
    write_trace(count, size, trace)
    total = json.loads(output_of(bench.flamediff("top", "--json", trace)))["total"]
    if total != count:
        raise Failed(f"read {total} of {count} packets of {size} bytes")
    return measure(bench.flamediff("top", trace), md5sum(trace), rounds=ROUNDS)


def sweep(bench: Bench, size: int) -> Iterator[Row]:
    costs = []
    for count in sorted({min(count, LARGEST_FILE // size) for count in COUNTS}):
        work = f"top, {count:,} Perfetto packets of {size:,} B"
        ours, yardstick = time_trace(bench, count, size)
        costs.append(ours.wall / count * 1e9)
        yield Row(work, f"{costs[-1]:,.0f} ns a packet, {count * size / MEGABYTE / ours.wall:,.1f} MB/s")
        if count * size > LARGE_FILE:
            yield time_row(work, ours, yardstick, "md5sum", at_most=TIMES_MD5SUM)

    growth = costs[-1] / costs[-2]
    result = f"{growth:.2f} × the cost of a packet among {COUNTS[-2]:,}"
    yield Row(f"top, the most Perfetto packets of {size:,} B", result, f"{FLAT} ×", growth <= FLAT)


def run(bench: Bench) -> Iterator[Row]:
    for size in SIZES:
        yield from sweep(bench, size)
