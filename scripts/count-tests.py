#!/usr/bin/env python3
"""Prints "N passed, N failed" for the last `meson test` in each build folder that is named.

Meson counts programs; this counts the cases that they report in TAP. Exits with 1 unless all went well.
With CI=true, a skipped case has failed unless its reason is one of EXCUSES.
"""

import json
import os
import re
import sys
from collections import Counter
from pathlib import Path

TAP_CASE = re.compile(r"^(ok|not ok) \d+(.*)$", re.MULTILINE)
SKIP = re.compile("# (?:SKIP|TODO) *(.*)", re.IGNORECASE)

# What no package can mend. Any other skip means that scripts/packages.sh lacks something, or hides a fault.
EXCUSES = {
    "The shared corpus is not beside the checkout",  # It is not part of the repository.
    "The kernel forbids perf",  # As in most containers.
    "A private file system cannot be made here",  # It takes user namespaces, which containers often forbid too.
    "The file system has no extended attributes",  # As with tmpfs before Linux 6.6.
}


def classify_skip(name: str, reason: str) -> str:
    if os.environ.get("CI") != "true" or reason in EXCUSES:
        return "skipped"
    print(f"Not allowed to skip: {name}")
    return "failed"


def classify_case(status: str, description: str) -> str:
    if skip := SKIP.search(description):
        return classify_skip(description.strip(), skip[1].strip())
    return "passed" if status == "ok" else "failed"


def count_program(name: str, result: str, output: str) -> Counter[str]:
    """A program that reports no cases is one case, and so is a crash between cases."""
    counts = Counter(classify_case(*case) for case in TAP_CASE.findall(output))
    if result not in ("OK", "EXPECTEDFAIL", "SKIP"):
        counts["failed"] = max(counts["failed"], 1)
    elif not counts:
        counts[classify_skip(name, "") if result == "SKIP" else "passed"] = 1
    return counts


def count_folder(folder: Path) -> Counter[str]:
    log = folder / "meson-logs" / "testlog.json"
    lines = log.read_bytes().splitlines() if log.exists() else []
    if not lines:
        print(f"No test ran in {folder}")
        return Counter(failed=1)
    runs = map(json.loads, lines)
    return sum((count_program(run["name"], run["result"], run["stdout"] or "") for run in runs), Counter())


def main() -> int:
    counts = sum((count_folder(Path(folder)) for folder in sys.argv[1:]), Counter[str]())
    if counts["skipped"]:
        print(f"{counts['skipped']} skipped")
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
