#!/usr/bin/env python3
"""The last line of `./dev test` and of CI must never hide a failure."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

import tap


def count(*programs: tuple[str, str]) -> tuple[int, str]:
    """The exit status and last line for programs that are each Meson's result and their own output."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "meson-logs", "testlog.json")
        log.parent.mkdir()
        log.write_text("".join(json.dumps({"result": result, "stdout": out}) + "\n" for result, out in programs))
        run = subprocess.run([tap.ROOT / "scripts" / "count-tests.py", folder], capture_output=True, text=True)
    return run.returncode, run.stdout.splitlines()[-1]


class CountTests(unittest.TestCase):
    def test_cases_are_counted_and_skips_are_not(self) -> None:
        programs = [("OK", "1..3\nok 1 /a\nok 2 /b\nok 3 /c # SKIP why\n"), ("OK", ""), ("SKIP", "")]
        self.assertEqual(count(*programs), (0, "3 passed, 0 failed"))

    def test_a_failed_case_counts_once(self) -> None:
        self.assertEqual(count(("FAIL", "ok 1 /a\nnot ok 2 /b\n")), (1, "1 passed, 1 failed"))

    def test_a_crash_after_the_last_case_is_a_failure(self) -> None:
        self.assertEqual(count(("ERROR", "1..1\nok 1 /a\n")), (1, "1 passed, 1 failed"))

    def test_running_nothing_is_a_failure(self) -> None:
        self.assertEqual(count(), (1, "0 passed, 1 failed"))


if __name__ == "__main__":
    tap.main()
