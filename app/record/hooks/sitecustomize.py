"""Python imports this as it starts. It starts a profiler, and then runs the sitecustomize that it hides."""

import importlib.machinery
import importlib.util
import os
import sys


class CheckoutFinder:
    """An editable install or PYTHONPATH leads into the user's repository, which is the same for every commit."""

    repository, checkout = os.environ.get("FLAMEDIFF_REPOSITORY", ""), os.environ.get("FLAMEDIFF_CHECKOUT", "")

    def move(self, path: str) -> str:
        """What the checkout lacks, such as a virtual environment, stays."""
        real = os.path.realpath(path) + "/"
        moved = os.path.normpath(self.checkout + real[len(self.repository):])
        return moved if real.startswith(self.repository + "/") and os.path.exists(moved) else path

    def find_spec(self, name: str, path: object, target: object = None) -> "importlib.machinery.ModuleSpec | None":
        """Some editable installs have a finder of their own, which comes after this one."""
        for finder in sys.meta_path[sys.meta_path.index(self) + 1:] if path is None else []:
            spec = finder.find_spec(name, None) if hasattr(finder, "find_spec") else None
            if spec and spec.origin and self.move(spec.origin) != spec.origin:
                return importlib.util.spec_from_file_location(name, self.move(spec.origin))
        return None


if CheckoutFinder.repository:
    sys.path[:] = map(CheckoutFinder().move, sys.path)
    sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder) + 1, CheckoutFinder())

# A parent such as tox may pass on the path and no other variable.
if "FLAMEDIFF_HOOK" in os.environ:
    __import__(os.environ["FLAMEDIFF_HOOK"])
sys.path[:] = [path for path in sys.path if path != os.path.dirname(__file__)]

hidden = importlib.machinery.PathFinder.find_spec(__name__)
if hidden and hidden.loader:
    sys.modules[__name__] = importlib.util.module_from_spec(hidden)
    hidden.loader.exec_module(sys.modules[__name__])
