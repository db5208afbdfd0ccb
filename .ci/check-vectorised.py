#!/usr/bin/env python3
"""Checks that the compiler vectorises every loop marked /* vectorised */.

usage: check-vectorised.py BUILD_DIRECTORY

Each such file is compiled again with the build's own flags, which name no particular processor.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

MARK = "/* vectorised */"


def find_vectorised_lines(command: str, directory: Path, source: Path) -> set[int]:
    words = shlex.split(command)
    words = words[: words.index("-MD")] + ["-fopt-info-vec-optimized", "-S", "-o", "-", str(source)]
    report = subprocess.run(words, cwd=directory, check=True, capture_output=True, text=True).stderr
    return {int(line) for line in re.findall(rf"{re.escape(source.name)}:(\d+):\d+: optimized: loop vec", report)}


def main() -> int:
    build = Path(sys.argv[1])
    n_marked = n_missed = 0
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = (build / entry["file"]).resolve()
        lines = source.read_text().splitlines() if source.exists() else []
        marked = {number for number, line in enumerate(lines, 1) if MARK in line}
        if not marked:
            continue
        n_marked += len(marked)
        for number in sorted(marked - find_vectorised_lines(entry["command"], build, source)):
            print(f"{source}:{number}: this loop is not vectorised")
            n_missed += 1
    print(f"{n_marked - n_missed} of {n_marked} marked loops are vectorised")
    return int(n_missed > 0 or n_marked == 0)


if __name__ == "__main__":
    sys.exit(main())
