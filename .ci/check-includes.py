#!/usr/bin/env python3
"""Checks the structure that docs/architecture.md describes.

Includes point one way and form no circle, core and thresher-cli are free of GTK, only a few
folders know how entries are stored, and threads are started in few places.

usage: check-includes.py FILE...    (paths from the root of the project)
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# What each layer may include directly; it may also include whatever those may.
BELOW: dict[str, list[str]] = {
    "core/base/": [],
    "core/model/": ["core/base/"],
    "core/import/": ["core/model/"],
    "core/track/": ["core/model/"],
    "core/access/": ["core/track/"],
    "core/filter/": ["core/access/"],
    "core/analysis/": ["core/filter/"],
    "core/pixels/": ["core/filter/"],
    "core/export/": ["core/analysis/"],
    "core/recorder/": ["core/export/"],
    "core/session/": ["core/import/", "core/analysis/"],
    "core/": ["core/pixels/", "core/recorder/", "core/session/"],
    "ui/": ["core/"],
    "app/": ["core/"],
    "app/cli/": ["app/"],
    "app/window/": ["app/", "ui/"],
}
LAYERS_WITH_GTK = {"ui/", "app/window/"}

# Everything else uses thr_trace_get_entry_time() and its kin, so that the storage can change.
MAY_TOUCH_ENTRY_COLUMNS = ("core/model/", "core/import/")
ENTRY_COLUMN = re.compile(r"\bentries(\.|->)(time|locator|task|subject|kind|tables|memory)\b")

# Background work is a ThrJob, which may spread itself over the cores with thr_parallel_for().
MAY_START_THREADS = ("core/base/job.c", "core/base/parallel.c")
THREAD_START = re.compile(r"\b(g_task_run_in_thread\w*|g_thread_(try_)?new|g_thread_pool_new\w*|pthread_create) ?\(")

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')
GTK_HEADER = re.compile(r"(gtk|gdk|gsk)/|adwaita\.h")


def find_layer(path: str) -> str | None:
    layers = [layer for layer in BELOW if path.startswith(layer)]
    return max(layers, key=len) if layers else None


def may_include(layer: str, other: str) -> bool:
    return layer == other or any(may_include(lower, other) for lower in BELOW[layer])


def find_fault(layer: str, header: str, is_quoted: bool) -> str | None:
    other = find_layer(header)
    if GTK_HEADER.match(header) and layer not in LAYERS_WITH_GTK:
        return f"{layer} must not use GTK"
    if other is not None and not may_include(layer, other):
        return f"{layer} must not depend on {other}"
    if header.startswith("tests/"):
        return f"{layer} must not depend on tests/"
    if is_quoted and ".." in Path(header).parts:
        return "includes are written from the root"
    return None


def check_file(path: str) -> Iterator[str]:
    layer = find_layer(path)
    if layer is None:
        return
    if layer == "core/" and path.count("/") > 1:
        yield f"{path}: its folder has no place in {Path(__file__).name}"
    for number, line in enumerate(Path(path).read_text(encoding="utf-8").splitlines(), 1):
        include = INCLUDE.match(line)
        if include and (fault := find_fault(layer, include[2], include[1] == '"')):
            yield f"{path}:{number}: {include[2]}: {fault}"
        if ENTRY_COLUMN.search(line) and not path.startswith(MAY_TOUCH_ENTRY_COLUMNS):
            yield f"{path}:{number}: entry columns are read through core/model/trace.h"
        if THREAD_START.search(line) and path not in MAY_START_THREADS:
            yield f"{path}:{number}: background work is started with thr_job_start()"


def find_circles(paths: list[str]) -> Iterator[str]:
    """A source and its header count as one, so a circle of calls shows too."""
    uses: dict[str, set[str]] = {}
    for path in filter(find_layer, paths):
        module = path[: -len(".c")]
        includes = filter(None, map(INCLUDE.match, Path(path).read_text(encoding="utf-8").splitlines()))
        used = {include[2].removesuffix(".h") for include in includes if include[1] == '"'}
        uses.setdefault(module, set()).update(used - {module})
    while True:
        try:
            TopologicalSorter(uses).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
            uses[circle[0]].remove(circle[1])
            yield "these include each other in a circle: " + " -> ".join(circle)


def main() -> int:
    faults = [fault for path in sys.argv[1:] for fault in check_file(path)]
    faults += find_circles(sys.argv[1:])
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
