#!/usr/bin/env python3
"""Prints the version in version.hpp for Meson, which cannot read a file before `project()`."""

import re
from pathlib import Path

HEADER = Path(__file__).resolve().parent.parent / "include" / "cuload" / "version.hpp"

print(".".join(re.findall(r"^#define CULOAD_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)", HEADER.read_text("utf-8"), re.M)))
