#!/usr/bin/env python3
"""The manual holds together: its links lead somewhere, and the README leads to every page."""

import re
import unittest
from collections.abc import Iterator
from pathlib import Path

import tap

README = tap.ROOT / "README.md"
PAGES = sorted((tap.ROOT / "docs").glob("*.md"))


def read_prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def list_links(prose: str) -> list[str]:
    """Those within the project."""
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose)) if "://" not in link]


def list_anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", read_prose(page), flags=re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def find_broken_links(page: Path, prose: str) -> Iterator[str]:
    for link in list_links(prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in list_anchors(target)):
            yield f"{page.name}: {link}"


class Docs(unittest.TestCase):
    maxDiff = None

    def test_links_resolve(self) -> None:
        broken = [link for page in [README, *PAGES] for link in find_broken_links(page, read_prose(page))]
        self.assertEqual(broken, [])

    def test_the_readme_leads_to_every_page(self) -> None:
        linked = {tap.ROOT / link for link in list_links(read_prose(README))}
        self.assertEqual([page.name for page in PAGES if page not in linked], [])

    def test_a_broken_link_is_found(self) -> None:
        prose = "[a](docs/none.md), [b](#none), [c](docs/install.md#none), [d](#flamediff)"
        self.assertEqual(len(list(find_broken_links(README, prose))), 3)


if __name__ == "__main__":
    tap.main()
