#!/usr/bin/env python3
"""The release archive holds just what is committed, and that installs and works."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import tap

BUILD = Path(os.environ["G_TEST_BUILDDIR"]).parent
APP_ID = "org.flamediff.Flamediff"
INSTALLED = [
    f"share/glib-2.0/schemas/{APP_ID}.gschema.xml",
    f"share/icons/hicolor/scalable/apps/{APP_ID}.svg",
    f"share/icons/hicolor/symbolic/apps/{APP_ID}-symbolic.svg",
    f"share/metainfo/{APP_ID}.metainfo.xml",
    "share/locale/de/LC_MESSAGES/flamediff.mo",
    "share/bash-completion/completions/flamediff",
    "share/fish/vendor_completions.d/flamediff.fish",
    "share/zsh/site-functions/_flamediff",
    "share/man/man1/flamediff.1",
]


def is_checkout() -> bool:
    command = ["git", "--git-dir", str(tap.ROOT / ".git"), "rev-parse", "HEAD"]
    return shutil.which("git") is not None and subprocess.run(command, capture_output=True).returncode == 0


def find_prefix() -> Path:
    options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
    return Path(next(option["value"] for option in options if option["name"] == "prefix"))


def read_tree(top: Path) -> dict[Path, tuple[bytes, bool]]:
    """Each file's content, and whether it is executable."""
    files = (path for path in top.rglob("*") if path.is_file())
    return {path.relative_to(top): (path.read_bytes(), os.access(path, os.X_OK)) for path in files}


@unittest.skipUnless(is_checkout(), "this is not a git checkout, so there is nothing to clone or release")
class Install(unittest.TestCase):
    folder = BUILD / "tests/desktop/install"

    def setUp(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.addCleanup(shutil.rmtree, self.folder)
        self.prefix = self.folder / "prefix"
        self.clone = self.folder / "clone"
        tap.output_of("git", "clone", tap.ROOT, self.clone)

    def configure(self, source: Path) -> Path:
        options = ["--buildtype=plain", "-Dpch=true", "-Dtests=false", f"--prefix={self.prefix}"]
        # With the usual linker, whichever the tests were built with.
        tap.output_of("env", "-u", "CC_LD", "meson", "setup", *options, source / "build", source)
        return source / "build"

    def install_and_use(self, source: Path) -> None:
        if find_prefix().is_relative_to(BUILD):
            # CI has just built these very files, from a clean clone, and for a prefix that is ours to fill.
            self.prefix = find_prefix()
            tap.output_of("meson", "install", "--no-rebuild", "-C", BUILD)
        else:
            tap.output_of("meson", "install", "-C", self.configure(source))
        shutil.rmtree(source)
        self.assertEqual([name for name in INSTALLED if not (self.prefix / name).is_file()], [])

        environment = os.environ | {
            "PATH": f"{self.prefix}/bin:{os.environ['PATH']}",
            "XDG_DATA_DIRS": f"{self.prefix}/share:/usr/share",
        }
        with tempfile.TemporaryDirectory() as scratch:
            script = [tap.ROOT / "tests/ui/with-display", tap.ROOT / "tests/desktop/open-saved"]
            tap.output_of(*script, folder=Path(scratch), env=environment)

    def test_from_the_release_archive(self) -> None:
        build = self.configure(self.clone)
        tap.output_of("meson", "dist", "-C", build, "--no-tests", "--formats", "gztar")
        (archive,) = (build / "meson-dist").glob("*.tar.gz")
        shutil.unpack_archive(archive, self.folder)
        release = self.folder / archive.name.removesuffix(".tar.gz")

        # With the same files in both, one build speaks for a clone too.
        shutil.rmtree(build)
        shutil.rmtree(self.clone / ".git")
        released, committed = read_tree(release), read_tree(self.clone)
        self.assertEqual([name for name in released | committed if released.get(name) != committed.get(name)], [])
        shutil.rmtree(self.clone)
        self.install_and_use(release)


if __name__ == "__main__":
    tap.main()
