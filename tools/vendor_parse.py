"""Reads one release's headers with libclang: the functions of each library, and the types that they reach."""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from vendor_catalog import Row
from vendor_release import Function, Release, Shape, release_expression

try:
    from clang import cindex
except ImportError:
    sys.exit("this tool needs libclang's Python bindings: python3 -m pip install libclang")


def header_of(cursor: cindex.Cursor) -> str:
    return os.path.basename(cursor.location.file.name) if cursor.location.file else ""


class Shapes:
    def __init__(self) -> None:
        self.types: dict[str, dict[str, Any]] = {}
        self.known: dict[str, Shape] = {}

    def of(self, written: cindex.Type) -> Shape:
        real = written.get_canonical()
        spelling = real.spelling
        if spelling not in self.known:
            self.known[spelling] = self.describe(real)
        return self.known[spelling]

    def describe(self, real: cindex.Type) -> Shape:
        kind = real.kind.name
        if kind == "POINTER":
            return ["pointer", self.of(real.get_pointee())]
        if kind in ("CONSTANTARRAY", "INCOMPLETEARRAY"):
            return ["array", real.get_array_size(), self.of(real.get_array_element_type())]
        if kind == "FUNCTIONPROTO":
            parts = [self.of(part) for part in (real.get_result(), *real.argument_types())]
            return ["function", *(["pointer", part[2]] if part[0] == "array" else part for part in parts)]
        if kind in ("RECORD", "ENUM"):
            return ["named", self.add(real.get_declaration())]
        return ["void" if kind == "VOID" else "float" if kind in ("FLOAT", "DOUBLE") else "int", real.get_size()]

    def add(self, declaration: cindex.Cursor) -> str:
        real = declaration.type.get_canonical()
        key: str = real.spelling
        if key not in self.types:
            entry = self.types[key] = {"size": real.get_size(), "header": header_of(declaration)}
            if real.kind.name == "ENUM":
                members = (item for item in declaration.get_children() if item.kind.name == "ENUM_CONSTANT_DECL")
                entry["values"] = {item.spelling: item.enum_value for item in members}
            else:
                fields = real.get_fields() if entry["size"] > 0 else ()
                entry["fields"] = [
                    [item.spelling, item.get_field_offsetof(), self.of(item.type)] for item in fields
                ]
        return key


@functools.cache
def compiler_headers() -> str:
    """The bindings come without stddef.h and its kin."""
    command = [os.environ.get("CXX", "c++"), "-print-file-name=include"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def declarations(source: str, directories: list[Path]) -> list[cindex.Cursor]:
    flags = ["-xc++", "-std=c++17", "-w", *(f"-I{path}" for path in directories), "-idirafter", compiler_headers()]
    options = cindex.TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
    unit = cindex.Index.create().parse("all.cpp", flags, [("all.cpp", source)], options)
    if errors := [str(item) for item in unit.diagnostics if item.severity >= cindex.Diagnostic.Error]:
        sys.exit("\n".join([f"the headers in {directories[0]} do not parse:", *errors[:10]]))
    found, pending = [], list(unit.cursor.get_children())
    while pending:
        cursor = pending.pop()
        if cursor.kind.name in ("LINKAGE_SPEC", "UNEXPOSED_DECL"):
            pending += cursor.get_children()
        else:
            found.append(cursor)
    return found


def split_functions(cursors: list[cindex.Cursor], rows: list[Row]) -> tuple[dict[str, cindex.Cursor], set[str]]:
    """The libraries' C functions, and the names that the headers define."""
    ours = re.compile("|".join(row["functions"] for row in rows))
    external, defined = {}, set()
    for cursor in cursors:
        if cursor.kind.name in ("FUNCTION_DECL", "FUNCTION_TEMPLATE") and ours.match(cursor.spelling):
            if cursor.kind.name == "FUNCTION_DECL" and cursor.mangled_name == cursor.spelling:
                external[cursor.spelling] = cursor
            else:
                defined.add(cursor.spelling)
    return external, defined


def spelling_of(written: cindex.Type) -> str:
    return re.sub(r"\b(struct|enum) | (?=\*)", "", written.spelling)


def parse(folder: Path, toolkit: Path, rows: list[Row]) -> Release:
    own = folder / "include"
    directories = [own, toolkit / "include"]
    rows = [row for row in rows if (own / row.headers[0]).exists()]
    source = "".join(f"#include <{name}>\n" for row in rows for name in row.headers if (own / name).exists())
    source += "#include <cuda_runtime.h>\n"
    source += f"enum Versions {{ {', '.join(f'{row.key} = {release_expression(row)}' for row in rows)} }};\n"
    cursors = declarations(source, directories)
    external, defined = split_functions(cursors, rows)
    shapes = Shapes()
    functions = {}
    for name, cursor in sorted(external.items()):
        if not cursor.type.is_function_variadic():
            parameters = [[spelling_of(item.type), item.spelling] for item in cursor.get_arguments()]
            result = spelling_of(cursor.result_type)
            functions[name] = Function(header_of(cursor), result, parameters, shapes.of(cursor.type))
    for cursor in cursors:
        if cursor.kind.name in ("ENUM_DECL", "STRUCT_DECL", "UNION_DECL") and own / header_of(cursor) == Path(
            str(cursor.location.file)
        ):
            shapes.add(cursor)
    versions = next(cursor for cursor in cursors if cursor.spelling == "Versions")

    per_thread: dict[str, cindex.Cursor] = {}
    per_thread_defined: set[str] = set()
    if folder == toolkit:
        source = "#define CUDA_API_PER_THREAD_DEFAULT_STREAM\n#include <cuda.h>\n#include <cuda_runtime_api.h>\n"
        per_thread, per_thread_defined = split_functions(declarations(source, directories), rows)
        # Some overloads are for nvcc only, so the parser has not seen them.
        templates = (own / "cuda_runtime.h").read_text(errors="replace")
        defined |= set(re.findall(r"\bstatic\b[\w\s]*\s(cuda\w+)\s*\(", templates))

    constants = {}
    for header in {function.header for function in functions.values()}:
        text = (own / header).read_text(errors="replace") if (own / header).exists() else ""
        found = re.findall(r"^\s*#\s*define\s+(\w+)[ \t]+\(?(-?(?:0x[\da-fA-F]+|[1-9]\d*|0))[uUlL]*\b", text, re.M)
        constants[header] = {name: int(value, 0) for name, value in found}
    exports = {}
    for row in rows:
        if (path := folder / f"{row.key}.exports").exists():
            # The linker stores a name that ends another one only once.
            strings = path.read_text()
            exports[row.key] = [name for name in functions if row.owns(name) and f"{name}\n" in strings]
    return Release(
        folder.name,
        {item.spelling: item.enum_value for item in versions.get_children()},
        functions,
        sorted(defined),
        sorted(per_thread),
        sorted(per_thread_defined),
        shapes.types,
        constants,
        exports,
    )


def read_release(folder: Path, toolkit: Path, rows: list[Row]) -> Release:
    """As `parse`, but kept beside the headers until this script or a row that concerns them changes."""
    ours = [row for row in rows if (folder / "include" / row.headers[0]).exists()]
    inputs = repr([(row.key, row.headers, row["functions"], row.version_macros) for row in ours]).encode()
    kept = folder / f"parsed-{hashlib.sha256(inputs + Path(__file__).read_bytes()).hexdigest()[:12]}.json"
    if not kept.exists():
        print(f"reading {folder.name}", flush=True)
        kept.write_text(json.dumps(asdict(parse(folder, toolkit, rows))))
    fields = json.loads(kept.read_text())
    fields["functions"] = {name: Function(**function) for name, function in fields["functions"].items()}
    return Release(**fields)
