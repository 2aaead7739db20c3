#!/usr/bin/env python3
"""Writes the name lists of include/cuload/vendor from the vendor's headers, or checks them against some.

Each ROOT holds one release's headers, at any depth: a toolkit's include folder, or site-packages/nvidia.
A name is guarded to the releases that were seen to declare it and those between them, so give every release.
"""

import argparse
import itertools
import os
import re
import subprocess
import sys
from pathlib import Path

LISTS = Path(__file__).resolve().parent.parent / "include/cuload/vendor"
HEADERS = ("cuda_runtime.h", "cublas_v2.h", "cublasLt.h", "cudnn.h")
CUBLAS_VERSION = "CUBLAS_VER_MAJOR * 100 + CUBLAS_VER_MINOR"
# By library: the pattern of its names, and the headers' release as major * 100 + minor.
LIBRARIES = {
    "cudart": (r"cuda[A-Z]", "CUDART_VERSION / 1000 * 100 + CUDART_VERSION % 1000 / 10"),
    "cublas": (r"cublas(?!Lt)[A-Z]", CUBLAS_VERSION),
    "cublaslt": (r"cublasLt", CUBLAS_VERSION),
    "cudnn": (r"cudnn[A-Z]", "CUDNN_MAJOR * 100 + CUDNN_MINOR"),
}
WIDTH = 116
NEWEST = 9999


class Release:
    """What one release's headers declare."""

    def __init__(self, roots: str) -> None:
        self.flags = include_flags(roots)
        text = self.preprocess()
        self.functions, self.overloaded = parse(text)
        # Some overloads are for nvcc only, so the preprocessor has dropped them.
        templates = Path(self.flags[0].removeprefix("-I"), HEADERS[0]).read_text(errors="replace")
        self.overloaded |= set(re.findall(r"\bstatic\b[\w\s]*\s(cuda\w+)\s*\(", templates))
        self.per_thread = parse(self.preprocess("-DCUDA_API_PER_THREAD_DEFAULT_STREAM"))[0]
        self.versions = {}
        for library, numbers in re.findall(r"@(\w+) (.*)", text):
            first, *_, last = (int(number) for number in re.findall(r"\d+", numbers))
            self.versions[library] = (
                first // 1000 * 100 + first % 1000 // 10 if library == "cudart" else first * 100 + last
            )

    def preprocess(self, *flags: str) -> str:
        source = "".join(f"#include <{header}>\n" for header in HEADERS)
        source += "".join(f"@{library} {version}\n" for library, (_, version) in LIBRARIES.items())
        command = [os.environ.get("CXX", "c++"), "-std=c++17", "-E", "-P", "-xc++", *self.flags, *flags, "-"]
        done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"the headers do not preprocess:\n{done.stderr}")
        return done.stdout

    def entries(self, library: str, overloaded: set[str]) -> set[str]:
        found = set()
        for name, (result, parameters) in self.functions.items():
            if not re.match(LIBRARIES[library][0], name):
                continue
            kind, fields = "F", [name, str(len(parameters))]
            for suffix in ("_ptds", "_ptsz"):
                if name + suffix in self.per_thread:
                    kind = "S"
                    fields.append(suffix)
            if name in overloaded:
                kind += "T"
                fields.append(f"{result}({', '.join(map(type_of, parameters))})")
            found.add(f"CULOAD_{kind}({', '.join(fields)})")
        return found


def include_flags(roots: str) -> list[str]:
    flags = []
    for header in (*HEADERS, "crt/host_defines.h", "nv/target"):
        paths = [path for root in roots.split(os.pathsep) for path in sorted(Path(root).glob(f"**/{header}"))]
        if paths:
            flags.append(f"-I{paths[0].parents[header.count('/')]}")
        elif header in HEADERS:
            sys.exit(f"there is no {header} in {roots}")
    return flags


def type_of(parameter: str) -> str:
    declarator = re.fullmatch(r"(.*?)\s*\b\w+\s*(\[\])?", parameter.split("=")[0].strip())
    if not declarator:
        sys.exit(f"cannot read the parameter '{parameter}'")
    return re.sub(r"\b(struct|enum) | (?=\*)", "", declarator[1]) + ("*" if declarator[2] else "")


def parse(text: str) -> tuple[dict[str, tuple[str, list[str]]], set[str]]:
    """The C functions, with result and parameters, and the names that the headers also define for C++."""
    text = re.sub(r'extern\s*"C"\s*\{|^#.*', ";", text, flags=re.MULTILINE)
    text = re.sub(r'"(?:\\.|[^"\\\n])*"', "", text)
    text = re.sub(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)|\[\[.*?\]\]|\bextern\b", "", text)
    functions, overloaded = {}, set()
    for before, name, inside, end in re.findall(
        r"(?<=[;{}])([^;{}()]*?[\w*])\s*(?<=[\s*])(cu(?:da|blas|dnn)[A-Z]\w*)\s*\(([^;{}]*)\)\s*([;{])", text
    ):
        result = " ".join(before.split())
        if re.search(r"\b(static|template|inline|__inline__)\b", result):
            overloaded.add(name)
        elif (
            end == ";" and re.fullmatch(r"[\w *]+", result) and not re.search(r"\b(return|else|typedef)\b", result)
        ):
            parameters = [" ".join(part.split()) for part in inside.split(",")]
            functions[name] = (result, [part for part in parameters if part not in ("", "void")])
    return functions, overloaded


def name_of(entry: str) -> str:
    return re.split(r"[(,]", entry)[1]


def condition(known: list[int], seen: set[int]) -> str:
    spans = []
    for present, group in itertools.groupby(known, lambda version: version in seen):
        run = list(group)
        low, high = (0 if run[0] == known[0] else run[0]), (NEWEST if run[-1] == known[-1] else run[-1])
        if present:
            spans.append(f"CULOAD_IN({low}, {high})")
    return " || ".join(spans)


def render(library: str, releases: list[Release]) -> str:
    overloaded = set().union(*(release.overloaded for release in releases))
    declared: dict[int, set[str]] = {}
    for release in releases:
        version, entries = release.versions[library], release.entries(library, overloaded)
        declared[version] = declared.get(version, entries) & entries
    known = sorted(declared)
    groups: dict[str, list[str]] = {}
    for entry in sorted(set().union(*declared.values()), key=lambda entry: (name_of(entry), entry)):
        groups.setdefault(condition(known, {v for v in known if entry in declared[v]}), []).append(entry)
    seen = ", ".join(f"{version // 100}.{version % 100}" for version in known)
    lines = [
        f"// The functions of {library}. Written by tools/vendor_names.py from releases {seen}.",
        "// clang-format off",
        f"#define CULOAD_RELEASE ({LIBRARIES[library][1]})",
    ]
    for guard, group in sorted(groups.items()):
        lines += [f"#if {guard}", group[0]]
        for entry in group[1:]:
            if len(lines[-1]) + len(entry) < WIDTH:
                lines[-1] += " " + entry
            else:
                lines.append(entry)
        lines.append("#endif")
    return "\n".join([*lines, "#undef CULOAD_RELEASE", ""])


def missing(library: str, release: Release, lists: Path) -> list[str]:
    listed, version = set(), release.versions[library]
    text = (lists / f"{library}_names.inc").read_text()
    for guard, body in re.findall(r"#if (.*)\n([^#]*)", text):
        if any(int(low) <= version <= int(high) for low, high in re.findall(r"(\d+), (\d+)", guard)):
            listed |= set(re.findall(r"CULOAD_\w+\((\w+), (\d+)(?:, (_pt\w+))?", body))
    entries = " ".join(release.entries(library, set()))
    declared = set(re.findall(r"CULOAD_\w+\((\w+), (\d+)(?:, (_pt\w+))?", entries))
    if not declared:
        sys.exit(f"no function of {library} was found in the headers")
    return sorted(name for name, _, _ in declared - listed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing; fail if a declared function is not listed"
    )
    parser.add_argument("--lists", type=Path, default=LISTS, help="the folder of the lists")
    parser.add_argument("roots", nargs="+", metavar="ROOT", help=f"join one release's folders with '{os.pathsep}'")
    arguments = parser.parse_args()
    releases = [Release(root) for root in arguments.roots]
    if not arguments.check:
        for library in LIBRARIES:
            (arguments.lists / f"{library}_names.inc").write_text(render(library, releases))
        return 0
    absent = [
        name for release in releases for library in LIBRARIES for name in missing(library, release, arguments.lists)
    ]
    for name in absent:
        print(f"missing={name}")
    return 1 if absent else 0


if __name__ == "__main__":
    sys.exit(main())
