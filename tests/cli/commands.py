"""Every command of thresher-cli in each of its output formats, and a way to run them."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
CLI = os.path.abspath(sys.argv[1])

# With --helper, this machine's tracefs is never looked at.
MOCK_HELPER = ["--helper", shlex.join([sys.executable, str(TESTS / "core/recorder/mock-helper.py")])]

# The format of each one's standard output. "text" is for people. FILE stands for a trace.
ON_TRACES = {
    "info FILE": "text",
    "info --json FILE": "json",
    "report FILE": "report",
    "report --format csv FILE": "csv",
    "report --format jsonl FILE": "jsonl",
    "report --count FILE": "json",
    "tasks FILE": "text",
    "tasks --json FILE": "json",
    "tasks --format csv --table threads FILE": "csv",
    "counters FILE": "text",
    "counters --json FILE": "json",
    "counters --format csv FILE": "csv",
    "slices FILE": "text",
    "slices --json FILE": "json",
    "slices --format csv FILE": "csv",
    "flows FILE": "text",
    "flows --json FILE": "json",
    "frames FILE": "text",
    "frames --json FILE": "json",
    "latency --top 30 FILE": "text",
    "latency --top 30 --json FILE": "json",
    "latency --format csv --table tasks FILE": "csv",
    "findings FILE": "text",
    "findings --json FILE": "json",
    "explain --task 124 FILE": "text",
    "explain --task 124 --json FILE": "json",
    "stats --all FILE": "text",
    "stats --json FILE": "json",
    "stats --format csv --table slices FILE": "csv",
    "compare --all FILE FILE": "text",
    "compare --json FILE FILE": "json",
    "compare --format csv --table slices FILE FILE": "csv",
    "flame FILE": "folded",
    "flame --reverse FILE": "folded",
    "flame --format svg --width 20000 FILE": "svg",
    "flame --format text FILE": "text",
    "flame --format csv FILE": "csv",
    "flame --format json FILE": "json",
    "flame --list-sources FILE": "text",
    "pairs --start sched_switch.next_comm --end sched_switch.prev_comm FILE": "text",
    "pairs --json --start sched_switch.next_comm --end sched_switch.prev_comm FILE": "json",
    "crop -o - FILE": "trace",
}


def run(*arguments, **environment):
    return subprocess.run([CLI, *arguments], capture_output=True, env={**os.environ, **environment}, check=False)


def run_on(path, command, *more, **environment):
    return run(*(path if word == "FILE" else word for word in command.split()), *more, **environment)


def list_from_help():
    lines = run("--help").stdout.decode().splitlines()
    return {line.split()[0] for line in lines if line.startswith("  ")}
