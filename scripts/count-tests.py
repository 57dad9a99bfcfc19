#!/usr/bin/env python3
"""Prints "N passed, N failed" for the last `meson test` in each build folder that is named.

Meson counts programs; this counts the cases that they report in TAP. Exits with 1 unless all went well.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

TAP_CASE = re.compile(r"^(ok|not ok) \d+(.*)$", re.MULTILINE)
OUTCOMES = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}


def classify_case(status: str, description: str) -> str:
    if re.search("# (SKIP|TODO)", description, re.IGNORECASE):
        return "skipped"
    return "passed" if status == "ok" else "failed"


def count_program(result: str, output: str) -> Counter[str]:
    """A program that reports no cases is one case, and so is a crash between cases."""
    counts = Counter(classify_case(*case) for case in TAP_CASE.findall(output))
    outcome = OUTCOMES.get(result, "failed")
    if not counts or (outcome == "failed" and not counts["failed"]):
        counts[outcome] += 1
    return counts


def count_folder(folder: Path) -> Counter[str]:
    log = folder / "meson-logs" / "testlog.json"
    lines = log.read_bytes().splitlines() if log.exists() else []
    if not lines:
        print(f"No test ran in {folder}")
        return Counter(failed=1)
    programs = map(json.loads, lines)
    return sum((count_program(program["result"], program["stdout"] or "") for program in programs), Counter())


def main() -> int:
    counts = sum((count_folder(Path(folder)) for folder in sys.argv[1:]), Counter[str]())
    if counts["skipped"]:
        print(f"{counts['skipped']} skipped")
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
