"""Finds the functions that a program built on one CUDA major must not call in a newer one.

A function has changed if its prototype has, or any struct or enum that its types reach. Names do not count, nor
does const: only what the two sides would read differently.
"""

from __future__ import annotations

import re
from typing import Any

from vendor_catalog import Row
from vendor_release import Function, Release, Shape

# An enumerator that only counts the others, a macro that no call takes, and a name that only holds a place.
SENTINEL = re.compile(r"(_|[a-z])(END|MAX|COUNT|LAST|NUM_\w+|Max|Count)$|_MAX_")
BOOKKEEPING = re.compile(r"_VER(SION|_)|^MAX_\w+_ERROR$")
PLACEHOLDER = re.compile(r"reserved|^_*pad|unused", re.I)
# An enum that says what an untyped argument holds.
SELECTOR = re.compile("Attr|Property")


def enum_change(old: dict[str, int], new: dict[str, int]) -> str:
    """A constant that was only dropped is refused by the library itself. One whose number was reused is not."""
    added = {value: name for name, value in new.items() if name not in old and not SENTINEL.search(name)}
    kept = {value for name, value in new.items() if name in old}
    for name, value in old.items():
        if SENTINEL.search(name) or PLACEHOLDER.search(name):
            continue
        if new.get(name, value) != value:
            return f"{name} went from {value} to {new[name]}"
        if name not in new and value not in kept and value in added and not PLACEHOLDER.search(added[value]):
            return f"{name} became {added[value]}"
    return ""


class Comparison:
    """Of two releases. Each method returns the first difference in words, or nothing."""

    def __init__(self, old: Release, new: Release) -> None:
        self.old, self.new = old, new
        self.types: dict[tuple[str, str], str] = {}

    def shapes(self, old: Shape, new: Shape) -> str:
        if old[0] != new[0] or len(old) != len(new):
            return f"{old[0]} became {new[0]}" if old[0] != new[0] else "the number of arguments changed"
        if old[0] == "named":
            return self.named(old[1], new[1])
        if old[0] == "pointer" and self.is_handle(old[1], self.old) and self.is_handle(new[1], self.new):
            return ""
        for before, after in zip(old[1:], new[1:]):
            if isinstance(before, list):
                if difference := self.shapes(before, after):
                    return difference
            elif before != after:
                return f"{old[0]} of {before} became {after}"
        return ""

    @staticmethod
    def is_handle(pointee: Shape, release: Release) -> bool:
        """cuBLASLt's descriptors are arrays of words, whose size matters only where the caller supplies them."""
        return pointee[0] == "named" and (release.types[pointee[1]]["size"] <= 0 or "Opaque" in pointee[1])

    def named(self, old: str, new: str) -> str:
        if (old, new) not in self.types:
            self.types[old, new] = ""  # a struct may point to itself
            difference = self.definitions(self.old.types[old], self.new.types[new])
            self.types[old, new] = f"{old.split(' at ')[0]}: {difference}" if difference else ""
        return self.types[old, new]

    def definitions(self, old: dict[str, Any], new: dict[str, Any]) -> str:
        if old["size"] != new["size"] or old.keys() != new.keys():
            return f"{old['size']} bytes became {new['size']}"
        if "values" in old:
            return enum_change(old["values"], new["values"])
        for name, offset, shape in old["fields"]:
            if PLACEHOLDER.search(name):
                continue
            same_name = [field for field in new["fields"] if name and field[0] == name]
            places = [field for field in same_name or new["fields"] if field[1] == offset]
            differences = [self.shapes(shape, field[2]) for field in places] or [f"{name} moved"]
            if all(differences):
                return differences[0]
        return ""

    def functions(self, name: str, row: Row) -> str:
        old, new = self.old.functions[name], self.new.functions[name]
        if difference := self.shapes(old.shape, new.shape):
            return difference
        if "Init" in name:
            for before, after in zip(old.shape[2:], new.shape[2:]):
                if before[0] == "pointer" and before[1][0] == "named" and "Opaque" in before[1][1]:
                    return self.shapes(before[1], after[1])
        return self.untyped_values(row) if passes_untyped_values(old, self.old) else ""

    def untyped_values(self, row: Row) -> str:
        """An attribute's `void*` may hold any of the library's enums, a data type, or a struct of no prototype."""
        declared = self.old.declared(row).values()
        headers = {function.header for function in declared} | {"library_types.h"}
        mentioned = repr([function.shape for function in declared])
        for key, definition in self.old.types.items():
            candidate = not SELECTOR.search(key) if "values" in definition else repr(key) not in mentioned
            comparable = definition["header"] in headers and key in self.new.types
            if candidate and comparable and (difference := self.named(key, key)):
                return difference
        return ""

    def constants(self, row: Row) -> list[str]:
        """The macros that changed. No prototype says which functions take them."""
        headers = {function.header for function in self.old.declared(row).values()}
        return [
            name
            for header in headers
            for name, value in self.old.constants[header].items()
            if self.new.constants.get(header, {}).get(name, value) != value and not BOOKKEEPING.search(name)
        ]


def passes_untyped_values(function: Function, release: Release) -> bool:
    parameters = function.shape[2:]
    selectors = (shape[1] for shape in parameters if shape[0] == "named" and "values" in release.types[shape[1]])
    untyped = any(shape[0] == "pointer" and shape[1][0] == "void" for shape in parameters)
    return untyped and any(SELECTOR.search(key) for key in selectors)


def changed_functions(row: Row, older: list[Release], newer: list[Release]) -> dict[str, str]:
    """Each function that differs between any older and any newer release, and how."""
    found: dict[str, str] = {}
    for old in older:
        for new in newer:
            comparison = Comparison(old, new)
            constants = comparison.constants(row)
            for name in old.exported(row).keys() - found.keys():
                if constants:
                    found[name] = f"the macro {constants[0]} changed"
                elif name not in new.functions:
                    found[name] = "removed"
                elif difference := comparison.functions(name, row):
                    found[name] = difference
    return found
