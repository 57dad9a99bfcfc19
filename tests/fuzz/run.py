#!/usr/bin/env python3
"""Fuzzes each target in turn, until its time is up or it meets a fault. The exit status is 1 after a fault."""

import argparse
import math
import os
import re
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import seeds

# Each target's largest input, in KiB: room for its seeds and no more, since larger ones take longer.
TARGETS = {
    "art": 4, "callgrind": 4, "calls": 4, "cpuprofile": 4, "ctf": 4, "folded": 4, "gecko": 16, "perf-data": 4,
    "perf-script": 4, "perfetto": 16, "pprof": 16, "simpleperf-data": 64, "simpleperf-proto": 16, "speedscope": 4,
    "sysprof": 32, "trace-event": 8, "files": 16, "symbols": 16, "flametrace": 8, "flamediff": 32,
    "pictures": 1, "flamegraph-svg": 8, "heapprofile": 4, "jfr": 4, "pstats": 4, "stack-counts": 2, "xctrace": 4,
}

# No input of these sizes has a reason to need more.
LIMITS = ["-timeout=20", "-malloc_limit_mb=256", "-rss_limit_mb=2048"]

# The entropic schedule took half of the time.
OPTIONS = [*LIMITS, "-entropic=0", "-print_final_stats=1"]

ENVIRONMENT = {
    "G_DEBUG": "fatal-warnings",
    "G_SLICE": "always-malloc",
    "ASAN_OPTIONS": "handle_sigtrap=1:malloc_context_size=8:quarantine_size_mb=64",
    "LSAN_OPTIONS": f'print_suppressions=0:suppressions="{seeds.ROOT}/tests/support/leaks.supp"',
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
}


def plant_seeds(target: str, build: Path, folder: Path) -> None:
    for seed in seeds.make_seeds(target, build):
        if len(seed) <= TARGETS[target] << 10:
            (folder / f"seed-{zlib.crc32(seed):08x}").write_bytes(seed)


def summarize(log: str) -> str:
    progress = re.findall(r"^#\d+\s.* cov: (\d+)", log, re.MULTILINE) or ["0"]
    inputs = sum(map(int, re.findall(r"number_of_executed_units: (\d+)", log)))
    return f"{inputs:>10,} inputs {int(progress[-1]):>6,} edges"


def get_seconds_fuzzed() -> float:
    times = os.times()
    return times.children_user + times.children_system


def fuzz(target: str, build: Path, seconds: int) -> bool:
    folder = build / "fuzz" / target
    inputs, log = folder / "inputs", folder / "log"
    inputs.mkdir(parents=True, exist_ok=True)
    plant_seeds(target, build, inputs)

    command = [f"{build}/tests/fuzz/fuzzer", *OPTIONS, f"-max_len={TARGETS[target] << 10}",
               f"-artifact_prefix={folder}/", *map(str, [inputs, *Path(__file__).parent.glob(f"failed/{target}")])]
    end, status = get_seconds_fuzzed() + seconds, 0
    with tempfile.TemporaryDirectory() as scratch, log.open("w") as out:
        private = {"FLAMEDIFF_FUZZ_TARGET": target, "FLAMEDIFF_LIBRARY": scratch, "TMPDIR": scratch}

        # libFuzzer goes by the wall clock, so a busy machine has it start again for the CPU time it missed.
        while status == 0 and (left := end - get_seconds_fuzzed()) > 0:
            status = subprocess.call([*command, f"-max_total_time={math.ceil(left)}"],
                                     env=os.environ | ENVIRONMENT | private, stdout=out, stderr=out)
    outcome = f"FAULT: see {log}" if status else "no fault"
    print(f"{target:<17}{summarize(log.read_text(errors='replace'))}  {outcome}", flush=True)
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"by default all: {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=int, default=300, help="of CPU time a target (default: %(default)s)")
    parser.add_argument("--build", type=Path, default=seeds.ROOT / "build-fuzz", help=argparse.SUPPRESS)
    args = parser.parse_args()
    for unknown in set(args.targets) - set(TARGETS):
        parser.error(f"there is no target “{unknown}”")

    results = [fuzz(target, args.build.resolve(), args.seconds) for target in args.targets or TARGETS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
