#!/usr/bin/env python3
"""Checks that includes point one way, and that core and thresher-cli are free of GTK.

usage: check-includes.py FILE...    (paths from the root of the project)
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# What each layer may include directly; it may also include whatever those may.
BELOW: dict[str, list[str]] = {
    "core/base/": [],
    "core/model/": ["core/base/"],
    "core/import/": ["core/model/"],
    "core/track/": ["core/model/"],
    "core/query/": ["core/track/"],
    "core/export/": ["core/query/"],
    "core/record/": ["core/export/"],
    "core/workspace/": ["core/query/"],
    "core/": ["core/import/", "core/record/", "core/workspace/"],
    "ui/": ["core/"],
    "app/": ["core/"],
    "app/cli/": ["app/"],
    "app/window/": ["app/", "ui/"],
}
LAYERS_WITH_GTK = {"ui/", "app/window/"}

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


def main() -> int:
    faults = [fault for path in sys.argv[1:] for fault in check_file(path)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
