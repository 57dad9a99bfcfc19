#!/usr/bin/env python3
"""The man page and completion know every command and flag that --help shows."""

import os
import re
import unittest

import tap

FLAMEDIFF = os.environ["FLAMEDIFF"]
MAN_PAGE = tap.ROOT / "data" / "flamediff.1"
LONG_FLAG = re.compile(r"--[a-z][a-z-]*[a-z]")


def list_commands() -> list[str]:
    table = tap.output_of(FLAMEDIFF, "--help").split("Commands:")[1].split("\n\n")[0]
    return re.findall(r"^ +([a-z-]+)  ", table, re.MULTILINE)


def list_flags(command: str) -> set[str]:
    return set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", tap.output_of(FLAMEDIFF, command, "--help"), re.MULTILINE))


def complete(*words: str) -> set[str]:
    _kind, *lines = tap.output_of(FLAMEDIFF, "--complete", *words).splitlines()
    return {line.split("\t")[0] for line in lines}


class ManPage(unittest.TestCase):
    text = MAN_PAGE.read_text(encoding="utf-8").replace("\\-", "-")

    def test_it_is_well_formed(self) -> None:
        self.assertEqual(tap.output_of("mandoc", "-T", "lint", "-W", "warning", MAN_PAGE), "")

    def test_each_command_has_a_section(self) -> None:
        self.assertIn("top", list_commands())
        self.assertCountEqual(re.findall(r"^\.SS ([a-z-]+)\b", self.text, re.MULTILINE), list_commands())

    def test_it_has_every_flag_and_no_other(self) -> None:
        flags = {"--version", "--vs"}.union(*map(list_flags, list_commands()))
        self.assertEqual(set(LONG_FLAG.findall(self.text)), flags)


class Completion(unittest.TestCase):
    def test_it_offers_every_command(self) -> None:
        self.assertLessEqual(set(list_commands()), complete(""))

    def test_it_offers_every_flag(self) -> None:
        for command in list_commands():
            self.assertEqual(complete(command, "--") - {"--vs"}, list_flags(command), command)


if __name__ == "__main__":
    tap.main()
