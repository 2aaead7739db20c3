#!/usr/bin/env python3
"""Joins include/cuload into single_include/cuload.hpp. With --check, fails if that file is out of date."""

from __future__ import annotations

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ROOT / "include" / "cuload"
OUTPUT = ROOT / "single_include" / "cuload.hpp"

# Each optional header, and the macros that turn it on.
OPTIONAL = {
    "vendor.hpp": ["CULOAD_WITH_VENDOR"],
    "forward_cudart.hpp": ["CULOAD_WITH_FORWARD", "CULOAD_WITH_FORWARD_CUDART"],
    "forward_cublas.hpp": ["CULOAD_WITH_FORWARD", "CULOAD_WITH_FORWARD_CUBLAS"],
    "forward_cudnn.hpp": ["CULOAD_WITH_FORWARD", "CULOAD_WITH_FORWARD_CUDNN"],
    "forward.hpp": ["CULOAD_WITH_FORWARD"],
}

PREAMBLE = """\
// cuload in one file. tools/amalgamate.py writes it from include/cuload: edit those headers, not this one.
//
// It holds the loader, the portable tables, GEMM and convolution. These macros add the parts that need NVIDIA's
// headers, when they are defined before the first include:
//   CULOAD_WITH_VENDOR    the complete tables
//   CULOAD_WITH_FORWARD   the forwarders, in one source file of a program or shared library
//   CULOAD_WITH_FORWARD_CUDART, CULOAD_WITH_FORWARD_CUBLAS, CULOAD_WITH_FORWARD_CUDNN   those of one library
//
"""

# Comments and literals, as they may hide lines that look like directives. The kernels' sources do.
OPAQUE = re.compile(r'//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'', re.DOTALL)
DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*)")

# The terms of a condition, of which any one makes it true.
Condition = frozenset[str]


def lines_of(text: str) -> Iterator[tuple[str, str, str]]:
    """Each line, with its directive and that directive's argument if it is one."""
    hidden: set[int] = set()
    for match in OPAQUE.finditer(text):
        if "\n" in match[0]:
            first = text.count("\n", 0, match.start()) + 1
            hidden.update(range(first, first + match[0].count("\n")))
    for number, line in enumerate(text.removesuffix("\n").split("\n")):
        found = None if number in hidden else DIRECTIVE.match(line)
        yield (line, found[1], found[2].split("//")[0].strip()) if found else (line, "", "")


def guard_of(path: Path) -> str:
    return "CULOAD_DETAIL_ONCE_" + re.sub(r"\W", "_", path.relative_to(HEADERS).as_posix()).upper()


class Joiner:
    """Expands quoted includes.

    A `#pragma once` header is left out only where an earlier copy is sure to have been compiled. Otherwise it is
    repeated, and the copies of the headers in `guarded` share a guard. Other files are expanded every time.
    """

    def __init__(self, guarded: set[Path]) -> None:
        self.guarded = guarded
        self.lines: list[str] = []
        self.copies: list[tuple[Path, list[Condition]]] = []

    def has(self, path: Path, now: list[Condition]) -> bool:
        return any(
            earlier == path and all(any(held <= needed for held in now) for needed in conditions)
            for earlier, conditions in self.copies
        )

    def add(self, path: Path, outer: list[Condition]) -> None:
        if self.has(path, outer):
            return
        lines = list(lines_of(path.read_text(encoding="utf-8-sig")))
        if any(line[1:] == ("pragma", "once") for line in lines):
            self.copies.append((path, outer))
        self.lines.append(f"// ---- {path.relative_to(HEADERS).as_posix()}")
        if path in self.guarded:
            self.lines += [f"#ifndef {guard_of(path)}", f"#define {guard_of(path)}"]
        branches: list[str] = []
        for line, directive, argument in lines:
            if directive in ("if", "ifdef", "ifndef"):
                branches.append(f"{directive} {argument}")
            elif directive in ("elif", "else"):
                branches[-1] += f" {directive} {argument}"
            elif directive == "endif":
                branches.pop()
            elif (directive, argument) == ("pragma", "once"):
                continue
            elif directive == "include" and not argument.startswith("<"):
                included = (path.parent / argument.strip('"')).resolve()
                if not included.is_file():
                    sys.exit(f"{path}: cannot expand the include of {argument}")
                self.add(included, outer + [frozenset([branch]) for branch in branches])
                continue
            self.lines.append(line)
        if path in self.guarded:
            self.lines.append("#endif")

    def add_all(self) -> Joiner:
        self.add(HEADERS / "cuload.hpp", [])
        for name, macros in OPTIONAL.items():
            self.lines.append("#if " + " || ".join(f"defined({macro})" for macro in macros))
            self.add(HEADERS / name, [frozenset(macros)])
            self.lines.append("#endif")
        return self


def amalgamate() -> str:
    counts = Counter(path for path, _ in Joiner(set()).add_all().copies)
    repeated = {path for path, count in counts.items() if count > 1}
    joined = Joiner(repeated).add_all()
    licence = [f"// {line}".rstrip() for line in (ROOT / "LICENSE").read_text(encoding="utf-8").splitlines()]
    guards = sorted(f"#undef {guard_of(path)}" for path in repeated)
    return PREAMBLE + "\n".join([*licence, "#pragma once", "", *joined.lines, *guards]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the file would change")
    check = parser.parse_args().check
    text = amalgamate()
    if not check:
        OUTPUT.parent.mkdir(exist_ok=True)
        OUTPUT.write_bytes(text.encode())
    elif not OUTPUT.is_file() or OUTPUT.read_text(encoding="utf-8") != text:
        sys.exit("single_include/cuload.hpp is out of date. Run: python3 tools/amalgamate.py")


if __name__ == "__main__":
    main()
