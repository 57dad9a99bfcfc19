#!/usr/bin/env python3
"""The Debian package keeps in step with the rest of the project. `./dev deb` builds it."""

import os
import re
import unittest

import tap

# What every Debian build has, and what the app loads only as it runs.
ESSENTIAL = {"gcc", "libc6-dev"}
AT_RUN_TIME = {"adwaita-icon-theme", "librsvg2-common", "fonts-cantarell"}


def read(name: str) -> str:
    return (tap.ROOT / name).read_text("utf-8")


class Debian(unittest.TestCase):
    def test_it_builds_with_what_dev_installs(self) -> None:
        script = 'source "$0"; echo "${BUILD_PACKAGES[@]}"'
        installed = set(tap.output_of("bash", "-c", script, tap.ROOT / "scripts/packages.sh").split())
        (field,) = re.findall(r"^Build-Depends:\n((?: .*\n)+)", read("debian/control"), re.MULTILINE)
        needed = set(re.findall(r"^ ([^ ,]+)", field, re.MULTILINE))
        self.assertEqual(needed - {"debhelper-compat"}, installed - ESSENTIAL - AT_RUN_TIME)

    def test_every_file_has_this_version(self) -> None:
        _name, version = tap.output_of(os.environ["FLAMEDIFF"], "--version").split()
        for name in ("debian/changelog", "data/flamediff.1", "NEWS"):
            self.assertIn(version, read(name).splitlines()[0], name)


if __name__ == "__main__":
    tap.main()
