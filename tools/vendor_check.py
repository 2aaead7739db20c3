#!/usr/bin/env python3
"""Checks the forwarders and the complete tables against real headers, with the C++ compiler in CXX and no parser.

Each ROOT holds one release's headers, at any depth: a toolkit's include folder, or site-packages/nvidia. With no
ROOT, every release that tools/vendor_fetch.py has fetched is checked.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from vendor_catalog import HEADERS, Row, read_rows
from vendor_fetch import CACHE, fetched_releases

WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror")
# Every listed function, as @symbol.
LISTING = """
#include <cuload/vendor/list_enter.inc>
#define CULOAD_EACH(name, symbol, ...) @symbol
#define CULOAD_FORWARDED CULOAD_EACH
#define CULOAD_TABLED(...)
"""


def compiler(source: str, directories: list[Path], *flags: str) -> subprocess.CompletedProcess[str]:
    includes = [f"-I{HEADERS.parent}", *(f"-isystem{path}" for path in directories)]
    command = [os.environ.get("CXX", "c++"), "-std=c++17", "-DCULOAD_SEPARATE", *includes, *flags, "-xc++", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False)


def directories_under(roots: str, rows: list[Row]) -> list[Path]:
    found = []
    for header in (*(name for row in rows for name in row.headers), "crt/host_defines.h", "nv/target"):
        paths = [path for root in roots.split(os.pathsep) for path in sorted(Path(root).glob(f"**/{header}"))]
        found += [path.parents[header.count("/")] for path in paths[:1]]
    if not found:
        sys.exit(f"there is no CUDA header in {roots}")
    return list(dict.fromkeys(found))


def unlisted(rows: list[Row], directories: list[Path], flags: list[str]) -> list[str]:
    """The functions that the headers declare and the lists lack."""
    source = "".join(
        f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for row in rows for name in row.headers
    )
    source += (
        "#include <cuda.h>\n" + LISTING + "".join(f"#include <cuload/vendor/{row.key}_names.inc>\n" for row in rows)
    )
    done = compiler(source, directories, "-E", "-P", *flags)
    if done.returncode:
        return [done.stderr]
    text = re.sub(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)", "", done.stdout)
    known = set(re.findall(r"@(\w+)", text))
    # An inline function has a body after its parameters, here or further on.
    known |= set(re.findall(r"(\w+)\s*\([^;{}()]*\)\s*\{", text))
    declared = set(re.findall(r"[;{}]\s*(?!return|typedef|else)(?:[\w*]+[\s*]+)+(\w+)\s*\([^;{}]*\)\s*(?=;)", text))
    faults = []
    for row in rows:
        listing = (HEADERS / "vendor" / f"{row.key}_names.inc").read_text("utf-8")
        unexported = " ".join(re.findall(r"^// Not (?:exported|in every patch): (.*)", listing, re.M)).split()
        ours = {name for name in declared if row.owns(name)}
        faults += [f"{name} is not listed" for name in sorted(ours - known - set(unexported))]
        faults += [] if ours else [f"no function of {row.key} was found in the headers"]
    return faults


def uncompilable(rows: list[Row], directories: list[Path], flags: list[str]) -> list[str]:
    source = "".join(f"#include <cuload/{use}_{row.key}.hpp>\n" for use in ("vendor", "forward") for row in rows)
    done = compiler(source, directories, "-fsyntax-only", *WARNINGS, *flags)
    return ["\n".join(done.stderr.splitlines()[:20])] if done.returncode else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE, help="as given to vendor_fetch.py")
    parser.add_argument("--only", default="", metavar="PATTERN", help="only the fetched releases whose names match")
    parser.add_argument("--names-only", action="store_true", help="only look for functions that the lists lack")
    parser.add_argument("--per-thread", action="store_true", help="build for per-thread default streams")
    parser.add_argument("roots", nargs="*", metavar="ROOT", help=f"join one release's folders with '{os.pathsep}'")
    arguments = parser.parse_args()
    rows = read_rows()
    # Each release's own directories, and those that it only builds on.
    releases: dict[str, tuple[list[Path], list[Path]]] = {
        root: (directories_under(root, rows), []) for root in arguments.roots
    } or {
        folder.name: ([folder / "include"], [toolkit / "include"])
        for folder, toolkit in fetched_releases(arguments.cache)
        if re.search(arguments.only, folder.name)
    }
    if not releases:
        sys.exit(f"no fetched release's name matches '{arguments.only}'")
    flags = ["-DCUDA_API_PER_THREAD_DEFAULT_STREAM"] if arguments.per_thread else []
    failed = 0
    for name, (own, others) in releases.items():
        present = [row for row in rows if any((path / row.headers[0]).exists() for path in own)]
        faults = unlisted(present, own + others, flags)
        if not arguments.names_only:
            faults += uncompilable(present, own + others, flags)
        print(f"{'FAILED' if faults else 'ok'}: {name}", *faults, sep="\n  ", flush=True)
        failed += bool(faults)
    print(f"{len(releases) - failed} passed, {failed} failed, 0 skipped")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
