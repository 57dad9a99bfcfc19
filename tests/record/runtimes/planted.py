"""Does so many steps in checksum(), and a fixed number in a child, a worker, a thread and render()."""

import multiprocessing
import os
import subprocess
import sys
import threading
import time


def checksum(steps: int) -> int:
    total = 0
    for i in range(steps * 20000):
        total = (total * 31 + i) & 0xFFFF
    return total


def render() -> int:
    total = 0
    for i in range(600000):
        total = (total * 33 + i) & 0xFFFF
    return total


def in_worker() -> None:
    render()


def in_thread() -> None:
    """It lasts long enough for the sampler's own thread to get a turn, on a busy machine too."""
    while time.thread_time() < 0.3:
        render()


def in_child() -> None:
    render()


def nap() -> None:
    time.sleep(0.1)


def spin(seconds: float) -> None:
    while time.thread_time() < seconds:
        sum(range(2000))


def run_threads() -> None:
    """Half a second of CPU time: half in one thread, and half in threads too short to be sampled."""
    for seconds in [0.25] + [0.005] * 50:
        thread = threading.Thread(target=spin, args=(seconds,))
        thread.start()
        thread.join()


def has_word(words: tuple[int, ...]) -> bool:
    return -1 in words


def look_up(table: dict[tuple[int, ...], int], key: tuple[int, ...]) -> int:
    return table[key]


def run_tails(seconds: float) -> None:
    """Nearly all the time goes into two functions in which Python never looks for signals."""
    words, key = tuple(range(20000)), tuple(range(20000))
    table = {words: 1}
    while time.thread_time() < seconds:
        has_word(words)
        look_up(table, key)


def run_family() -> None:
    with multiprocessing.Pool(1) as pool:
        pool.apply(in_worker)
    thread = threading.Thread(target=in_thread)
    thread.start()
    thread.join()
    nap()
    subprocess.run([sys.executable, __file__, "child"], check=True)

    # Neither of these may inherit the sampler's timer.
    busy = ["/bin/sh", "-c", "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done"]
    subprocess.run(busy, check=True, preexec_fn=lambda: None)
    os.execv(busy[0], busy)


if __name__ == "__main__":
    if sys.argv[1] == "family":
        run_family()
    elif sys.argv[1] == "threads":
        run_threads()
    elif sys.argv[1] == "tails":
        run_tails(0.5)
    elif sys.argv[1] == "tails-in-thread":
        threading.Thread(target=run_tails, args=(0.5,)).start()
    elif sys.argv[1] == "litter":
        litter = [[str(number)] for number in range(1000000)]
    elif sys.argv[1] == "child":
        in_child()
    else:
        print(checksum(int(sys.argv[1])), render())
