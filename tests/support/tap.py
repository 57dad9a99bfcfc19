"""What the tests that are written in Python share: unittest's cases, reported in TAP as GLib's are."""

import subprocess
import sys
import unittest
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def output_of(*command: str | Path, folder: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """Runs a command that must succeed."""
    result = subprocess.run(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False
    )
    if result.returncode != 0:
        raise AssertionError(f"{command} exited with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def report(number: int, case: unittest.TestCase) -> bool:
    result = case.run(unittest.TestResult())
    assert result is not None
    for _, traceback in result.errors + result.failures:
        print(traceback, file=sys.stderr)
    status = "ok" if result.wasSuccessful() else "not ok"
    skip = "".join(f" # SKIP {reason}" for _, reason in result.skipped)
    print(f"{status} {number} {case.id().removeprefix('__main__.')}{skip}", flush=True)
    return result.wasSuccessful()


def main() -> None:
    """Runs the cases of the main module."""
    classes = [value for value in vars(sys.modules["__main__"]).values() if isinstance(value, type)]
    cases = [
        kind(name)
        for kind in classes
        if issubclass(kind, unittest.TestCase)
        for name in unittest.defaultTestLoader.getTestCaseNames(kind)
    ]
    print(f"1..{len(cases)}")
    results = [report(number, case) for number, case in enumerate(cases, start=1)]
    sys.exit(0 if all(results) else 1)
