"""Python imports this as it starts. It starts a profiler, and then runs the sitecustomize that it hides."""

import importlib.machinery
import importlib.util
import os
import sys

# A parent such as tox may pass on the path and no other variable.
if "FLAMEDIFF_HOOK" in os.environ:
    __import__(os.environ["FLAMEDIFF_HOOK"])
sys.path[:] = [path for path in sys.path if path != os.path.dirname(__file__)]

hidden = importlib.machinery.PathFinder.find_spec(__name__)
if hidden and hidden.loader:
    sys.modules[__name__] = importlib.util.module_from_spec(hidden)
    hidden.loader.exec_module(sys.modules[__name__])
