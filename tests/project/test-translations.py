#!/usr/bin/env python3
"""Translators are given every string, and what they hand back is sound."""

import os
import unittest

import tap

PO = tap.ROOT / "po"


def read_list(name: str) -> list[str]:
    return [line for line in (PO / name).read_text(encoding="utf-8").splitlines() if not line.startswith("#")]


class Translations(unittest.TestCase):
    def test_potfiles_lists_every_source_with_text(self) -> None:
        expected = tap.output_of(tap.ROOT / "scripts" / "list-translatable").splitlines()
        self.assertIn("app/main.c", expected)
        self.assertEqual(read_list("POTFILES"), expected, "run ./dev translations")

    def test_linguas_lists_every_translation(self) -> None:
        self.assertEqual(read_list("LINGUAS"), sorted(path.stem for path in PO.glob("*.po")))

    def test_translations_keep_formats_and_plural_forms(self) -> None:
        for path in PO.glob("*.po"):
            tap.output_of("msgfmt", "--check", "--output-file", os.devnull, path)


if __name__ == "__main__":
    tap.main()
