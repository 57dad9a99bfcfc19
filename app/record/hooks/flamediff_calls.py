"""Runs cProfile over a whole process. "python -m cProfile" would hide the exit status and miss children."""

import atexit
import cProfile
import os

FOLDER = os.environ["FLAMEDIFF_PROFILES"]
PID = os.getpid()


@atexit.register
def save() -> None:
    # A fork would count its parent's calls again.
    if os.getpid() == PID:
        profile.dump_stats(f"{FOLDER}/{PID}.pstats")


profile = cProfile.Profile()
profile.enable()
