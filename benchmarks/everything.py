"""Time and peak memory of every feature, through each way in, at the usual size and at ten times that.

Each run is a fresh process, so its time includes starting up. In the REPL it is the time in a real terminal.
"""

import argparse
import os
import subprocess
import sys
import threading
import time
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pexpect
from workloads import WORKLOADS

HERE = Path(__file__).resolve().parent
READY = "\x1b[?2004h"  # what the prompt sends when it wants keys
_TYPED = 300  # lines; nobody types more, so longer scripts are piped to the REPL


def measure(arguments, seconds, stdin=os.devnull):
    start = time.perf_counter()
    with open(stdin) as source:
        child = subprocess.Popen([sys.executable, *arguments], stdin=source, stdout=subprocess.DEVNULL)
    limit = threading.Timer(seconds, child.kill)
    limit.start()
    _, status, usage = os.wait4(child.pid, 0)
    limit.cancel()
    outcome = f"{time.perf_counter() - start:.2f} s, {usage.ru_maxrss / 1024:.0f} MB"
    return outcome if not status else f"over {seconds} s" if os.WIFSIGNALED(status) else "FAILED"


def converse(lines, seconds, pause=0):
    """Seconds until the first prompt, and then for each line."""
    variables = os.environ | {"XDG_CONFIG_HOME": os.getcwd(), "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    start, times = time.perf_counter(), []
    repl = pexpect.spawn(sys.executable, ["-m", "logicprob"], encoding="utf-8", timeout=seconds, env=variables)
    repl.delaybeforesend = None
    with closing(repl):
        for line in [*lines, "quit"]:
            repl.expect_exact(READY, timeout=max(seconds - sum(times), 0), searchwindowsize=4000)
            times.append(time.perf_counter() - start)
            time.sleep(pause)
            start = time.perf_counter()
            repl.send(f"\x1b[200~{line}\x1b[201~\r")  # as a paste
    return times


def in_repl(lines, seconds):
    if len(lines) > _TYPED:
        return measure(["-m", "logicprob"], seconds, "input")
    try:
        times = converse(lines, seconds)
    except pexpect.TIMEOUT:
        return f"over {seconds} s"
    return f"{sum(times):.2f} s, slowest {max(times[1:]):.2f} s"


WAYS = {
    "Python": lambda command, lines, seconds: measure([HERE / "through_python.py", command, "input"], seconds),
    "command": lambda command, lines, seconds: measure(["-m", "logicprob", command, "input"], seconds),
    "REPL": lambda command, lines, seconds: in_repl(lines, seconds) if command == "run" else "",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(WORKLOADS)}; all by default")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--scales", nargs="+", type=int, default=[1, 10])
    parser.add_argument("--seconds", type=int, default=60, help="allowed to each run")
    options = parser.parse_args()
    print("| workload | size | " + " | ".join(options.ways) + " |\n" + "|---" * (2 + len(options.ways)) + "|")
    with TemporaryDirectory() as folder, chdir(folder):
        for name in options.names or WORKLOADS:
            script, usual, command = WORKLOADS[name]
            for size in (usual * scale for scale in options.scales):
                lines = list(script(size))
                Path("input").write_text("\n".join(lines), encoding="utf-8")
                cells = [WAYS[way](command, lines, options.seconds) for way in options.ways]
                print(f"| {name.replace('_', ' ')} | {size:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
