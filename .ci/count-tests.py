#!/usr/bin/env python3
"""Prints how many test cases passed, failed and were skipped in a run of `meson test`.

usage: count-tests.py BUILD_DIRECTORY/meson-logs/testlog.json
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

TAP_LINE = re.compile(r"^(ok|not ok)\b(.*)", re.MULTILINE)
TAP_SKIP = re.compile(r"# (SKIP|TODO)", re.IGNORECASE)
OUTCOMES = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}


def count_cases(result: str, output: str) -> Counter[str]:
    """Counts the TAP cases of one test program, or else the program itself."""
    counts = Counter(
        "skipped" if TAP_SKIP.search(rest) else "passed" if status == "ok" else "failed"
        for status, rest in TAP_LINE.findall(output)
    )
    outcome = OUTCOMES.get(result, "failed")

    # A crash, a timeout or a leak fails the program and none of its cases.
    if not counts or (outcome == "failed" and counts["failed"] == 0):
        counts[outcome] += 1
    return counts


def main() -> None:
    total: Counter[str] = Counter()
    with Path(sys.argv[1]).open(encoding="utf-8") as log:
        for test in map(json.loads, log):
            total += count_cases(test["result"], test.get("stdout") or "")
    print(total["passed"], total["failed"], total["skipped"])


if __name__ == "__main__":
    main()
