#!/usr/bin/env python3
"""Writes each library's list of names, its forwarding header and its table's header, and the list of changes.

It reads the catalog, and the releases that tools/vendor_fetch.py has fetched.
"""

from __future__ import annotations

import argparse
import itertools
import sys
from pathlib import Path

from vendor_catalog import HEADERS, Row, brought_by, read_rows
from vendor_changes import changed_functions
from vendor_entries import VERSIONED, WIDTH, NameList, fill
from vendor_fetch import CACHE, fetched_releases
from vendor_parse import read_release
from vendor_release import Release

WRITTEN = "// Written by tools/vendor_names.py.\n// clang-format off\n#pragma once\n"
# What has to come before a library's own headers.
BEFORE_HEADERS = {
    "nvml": "// Else Windows would import the functions that are forwarded.\n"
    "#ifndef NVML_STATIC_IMPORT\n#define NVML_STATIC_IMPORT\n#endif\n",
}
BEFORE_FORWARDER = {
    "cudart": "#ifdef __CUDACC__\n"
    '#error "cuload: code built by nvcc keeps its own cudart. '
    'Forward the other libraries only, from a .cpp file."\n'
    "#endif\n\n",
}


def headers_file(names: NameList) -> str:
    row = names.row
    cuda = "CUDA_VERSION" if row.version_macros == ["CUDA_VERSION"] else "CUDART_VERSION"
    needed = {row.headers[0], "cuda.h" if cuda == "CUDA_VERSION" else "cuda_runtime_api.h"}
    includes = "".join(f"#include <{header}>\n" for header in sorted(needed))
    includes += "".join(f"#if {test}\n#include <{header}>\n#endif\n" for header, test in names.secondary.items())
    major = row.version_macros[0] if row.ships == "apart" else 0
    return f"""\
// The vendor's declarations of {row["title"]}.
{WRITTEN}
{BEFORE_HEADERS.get(row.key, "")}{includes}
#include "header_facts.hpp"

namespace cuload {{ inline namespace v1 {{ namespace detail {{
using {row.key}_status = decltype({names.status("absent")});
constexpr HeaderFacts {row.key}_headers = {{Library::{row.key}, headers_release({cuda}), {major},
    {names.status("absent")}, {names.status("not_supported")}}};
}}}}}}
"""


def forward_file(row: Row, rows: list[Row]) -> str:
    brought = "".join(f'\n#include "forward_{other.key}.hpp"\n' for other in brought_by(row, rows))
    return f"""\
// Defines the functions of {row["title"]}, which load it at the first call. Include it in one source file.
{WRITTEN}
{BEFORE_FORWARDER.get(row.key, "")}#include "load.hpp"
#include "vendor/{row.key}_headers.hpp"
#include "vendor/look_up.hpp"

namespace cuload {{ inline namespace v1 {{ namespace detail {{ namespace forwarded {{
[[maybe_unused]] static const bool {row.key}_enlisted = enlist({row.key}_headers);
}}}}}}}}

#include "vendor/define_enter.inc"
#define CULOAD_LIBRARY {row.key}
#include "vendor/{row.key}_names.inc"
#undef CULOAD_LIBRARY
#include "vendor/define_leave.inc"
{brought}"""


def table_file(row: Row) -> str:
    return f"""\
// The complete table of {row["title"]}, for `cuload::vendor::load<cuload::vendor::{row.table}>`.
{WRITTEN}
#include "load.hpp"
#include "vendor/{row.key}_headers.hpp"
#include "vendor/table.hpp"

#include "vendor/table_enter.inc"
namespace cuload {{ inline namespace v1 {{
namespace vendor {{ inline namespace CULOAD_STREAMS {{
/// No member is null. Where the library lacks a function, it returns "not supported".
struct {row.table} {{
#define CULOAD_EACH CULOAD_MEMBER
#include "vendor/{row.key}_names.inc"
#undef CULOAD_EACH
}};
}}}}

template <>
struct detail::TableOf<vendor::{row.table}> {{
  using Status = {row.key}_status;
  static constexpr HeaderFacts headers() {{ return {row.key}_headers; }}
  template <class Table, class With>
  static void fill(Table& table, const With& binder) {{
#define CULOAD_EACH CULOAD_BIND
#include "vendor/{row.key}_names.inc"
#undef CULOAD_EACH
  }}
}};
}}}}
#include "vendor/table_leave.inc"
"""


def changes_file(lists: list[NameList], explain: bool) -> str:
    lines = [
        "// What changed between CUDA majors, as `Changes`. Written by tools/vendor_names.py.",
        "// clang-format off",
    ]
    for names in lists:
        row = names.row
        if row.ships != "with_toolkit" or row.key == "cudart":
            continue
        majors: dict[int, list[Release]] = {}
        for release in {(item.cuda_major, names.version(item)): item for item in names.releases}.values():
            majors.setdefault(release.cuda_major, []).append(release)
        for older, newer in itertools.combinations(sorted(majors), 2):
            changed = changed_functions(row, majors[older], majors[newer])
            for name, how in sorted(changed.items()) if explain else ():
                print(f"{older} to {newer}: {name}: {how}")
            # No library exports the versioned names of another major.
            listed = sorted(name for name, how in changed.items() if how != "removed" or not VERSIONED.match(name))
            text = [f'  " {line}"' for line in fill(listed, width=WIDTH - 12)]
            lines += [f"{{Library::{row.key}, {older}, {newer}," + ("" if text else ' ""},')]
            lines += [*text[:-1], text[-1][:-1] + ' "},'] if text else []
    return "\n".join([*lines, ""])


def generate(cache: Path, explain: bool) -> dict[str, str]:
    rows = read_rows()
    releases = [read_release(folder, toolkit, rows) for folder, toolkit in fetched_releases(cache)]
    lists = [NameList(row, rows, releases, cache / "releases") for row in rows]
    files = {"vendor/changes.inc": changes_file(lists, explain)}
    for names in lists:
        key = names.row.key
        files[f"vendor/{key}_names.inc"] = names.render()
        files[f"vendor/{key}_headers.hpp"] = headers_file(names)
        files[f"forward_{key}.hpp"] = forward_file(names.row, rows)
        files[f"vendor_{key}.hpp"] = table_file(names.row)
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE, help="as given to vendor_fetch.py")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file would change")
    parser.add_argument("--explain", action="store_true", help="print how each function changed between majors")
    arguments = parser.parse_args()
    files = {HEADERS / name: text for name, text in generate(arguments.cache, arguments.explain).items()}
    stale = [path for path, text in files.items() if not path.is_file() or path.read_text("utf-8") != text]
    if arguments.check and stale:
        sys.exit("out of date: " + " ".join(path.name for path in stale))
    for path in stale:
        path.write_bytes(files[path].encode())


if __name__ == "__main__":
    main()
