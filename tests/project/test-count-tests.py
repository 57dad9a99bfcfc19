#!/usr/bin/env python3
"""The last line of `./dev test` and of CI must never hide a failure."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import tap


def count(*programs: tuple[str, str], ci: str = "") -> tuple[int, str]:
    """The exit status and last line for programs that are each Meson's result and their own output."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "meson-logs", "testlog.json")
        log.parent.mkdir()
        entries = ({"name": "test-it", "result": result, "stdout": out} for result, out in programs)
        log.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
        command = [str(tap.ROOT / "scripts" / "count-tests.py"), folder]
        run = subprocess.run(command, env=os.environ | {"CI": ci}, capture_output=True, text=True)
    return run.returncode, run.stdout.splitlines()[-1]


class CountTests(unittest.TestCase):
    def test_cases_are_counted_and_skips_are_not(self) -> None:
        programs = [("OK", "1..3\nok 1 /a\nok 2 /b\nok 3 /c # SKIP why\n"), ("OK", ""), ("SKIP", "")]
        self.assertEqual(count(*programs), (0, "3 passed, 0 failed"))

    def test_in_ci_a_skip_is_a_failure(self) -> None:
        programs = [("OK", "ok 1 /a\nok 2 /b # SKIP no go\nnot ok 3 /c # TODO later\n"), ("SKIP", "")]
        self.assertEqual(count(*programs, ci="true"), (1, "1 passed, 3 failed"))

    def test_in_ci_a_listed_reason_excuses_a_skip(self) -> None:
        programs = [("OK", "ok 1 /a\n"), ("SKIP", "ok 1 /b # SKIP The kernel forbids perf\n")]
        self.assertEqual(count(*programs, ci="true"), (0, "1 passed, 0 failed"))

    def test_a_failed_case_counts_once(self) -> None:
        self.assertEqual(count(("FAIL", "ok 1 /a\nnot ok 2 /b\n")), (1, "1 passed, 1 failed"))

    def test_a_crash_after_the_last_case_is_a_failure(self) -> None:
        self.assertEqual(count(("ERROR", "1..1\nok 1 /a\n")), (1, "1 passed, 1 failed"))

    def test_running_nothing_is_a_failure(self) -> None:
        self.assertEqual(count(), (1, "0 passed, 1 failed"))


if __name__ == "__main__":
    tap.main()
