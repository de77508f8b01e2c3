"""Prints the public names of the `analyzer` on PATH, one thing to a line.

A column comes with its place, type and unit, since scripts rely on those too.
"""

import importlib
import inspect
import json
import re
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = {path.parent.name: str(path) for path in sorted(ROOT.glob("plugins/*/sample"))}
# Only a failed Spark task has a stack trace.
RUNS = [*SAMPLES.values(), "docs/examples/failures.zstd"]
# With the options that add keys and columns.
PAIR = [
    "compare",
    "--price=1",
    "--where=duration>0s",
    "--group-by=label",
    "--report=all",
    SAMPLES["toil"],
    SAMPLES["toil"],
]
FLEET = ["fleet", "--price=1", *RUNS, "README.md"]
# The keys of these objects are data, or are listed by themselves.
MAPS = {"attributes", "settings", "evidence", "reports"}


def output(*arguments: str) -> bytes:
    return subprocess.run(["analyzer", *arguments], capture_output=True, cwd=ROOT).stdout


def as_json(*arguments: str) -> Any:
    return json.loads(output(*arguments, "--format=json"))


def options() -> Iterator[str]:
    def flags(text: str) -> set[str]:
        terms = re.findall(r"^  (-.*?)(?:  |$)|Accepted and ignored: ((?:.+\n)+)", text, re.M)
        return set(re.findall(r"(?<![\w-])--?[\w-]+=?", " ".join(map("".join, terms))))

    text = output("help", "options").decode()
    yield from (f"option {flag}" for flag in flags(text))
    commands = re.findall(r"Other commands:\n((?:.+\n)+)", output("--help").decode())[0]
    yield from (f"command {name}" for name in re.findall(r"^  (\w+)", commands, re.M))
    formats = re.findall(r"One\s+of\s+([^.]*)\.", text)[0]
    yield from (f"format {name}" for name in re.findall(r"\w+", formats))
    for plugin in SAMPLES:
        own = flags(output("plugins", "info", plugin).decode())
        yield from (f"option of {plugin} {flag}" for flag in own)


def columns(owner: str, name: str, table: Any) -> Iterator[str]:
    for place, column in enumerate(table["columns"], 1):
        # Attributes and metrics come in the order of their names, and a price comes last.
        is_fixed = (name != "events" or place <= 10) and column["name"] != "price"
        where = place if is_fixed else "-"
        yield f"column {owner} {name} {where} {column['name']} {column['type']} {column['unit']}"


def reports() -> Iterator[str]:
    for run in as_json("--report=all", "--price=1", *RUNS)["runs"] + as_json(*PAIR)["runs"]:
        for name, table in run["reports"].items():
            yield from columns(run["plugin"] if "of_plugin" in table else "host", name, table)
        yield from (
            f"attribute {run['plugin']} {key}" for key in run["attributes"] if "." not in key
        )
    for name, table in as_json(*FLEET)["reports"].items():
        yield from columns("fleet", name, table)
    for command in ("plugins", "--list-reports"):
        for name, table in as_json(command)["reports"].items():
            yield from columns("list", name, table)


def keys(path: str, value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from keys(path + "[]", item)
    elif isinstance(value, dict):
        for key, member in value.items():
            below = f"{path}.{'*' if path.rpartition('.')[2] in MAPS else key}"
            yield below
            yield from keys(below, member)


def documents() -> Iterator[str]:
    yield from keys("key result", as_json("--report=all", "--limit=1", *RUNS, "absent"))
    yield from keys("key result", as_json(*PAIR))
    yield from keys("key fleet", as_json(*FLEET))
    for step in ("find", "map"):
        for line in map(json.loads, output("fleet", step, *RUNS, "README.md").splitlines()):
            yield from keys(f"key line {line['type']}", line)


def tables() -> Iterator[str]:
    database = sqlite3.connect(":memory:")
    database.deserialize(output("--format=sqlite", *RUNS))
    for (table,) in database.execute("SELECT name FROM sqlite_schema").fetchall():
        found = database.execute("SELECT name FROM pragma_table_info(?)", [table])
        yield f"table {table}"
        yield from (f"table {table} {column}" for (column,) in found)


def source_of(pattern: str) -> str:
    text = "".join(file.read_text() for file in sorted(ROOT.glob(pattern)))
    return re.sub(r"//.*|/\*(?s:.*?)\*/", "", text)


def findings() -> Iterator[str]:
    """From the rules' source, as no sample has every finding."""
    rules = source_of("core/diagnosis/**/*.cpp")
    yield from (f"finding {kind}" for kind in re.findall(r'\{"(\w+)", find_', rules))
    yield from (f"evidence {key}" for key in re.findall(r'\{"(\w+)",(?! find_)', rules))


def interface() -> Iterator[str]:
    constants = re.findall(r"(ANALYZER_\w+) = ([^,}\n]+)", source_of("core/abi/**/*.h"))
    yield from (f"constant {name} {value}" for name, value in constants)
    for header in ROOT.glob("sdk/**/include/analyzer/**/*.hpp"):
        text = source_of(str(header.relative_to(ROOT)))
        text = re.sub(r"(?s)namespace detail \{.*?\}  \n", "", text)
        for name, body in re.findall(r"(?ms)^(?:class|struct) (\w+)[^;{]*\{\n(.*?)^\};", text):
            public = re.split(r"(?m)^ private:", body)[0]
            members = re.findall(r"(?m)^  \S[^(=;{]*?[ *&](?:\(\*)?(\w+)\)?(?:\(|\{| =|;)", public)
            members += re.findall(r"(\w+)(?:\{\})?[,;]", re.sub(r".*[()=].*|    .*", "", public))
            yield from (f"sdk {name}::{member}" for member in members)
        for name in re.findall(r"(?m)^(?:inline )?[\w:<>]+&? (\w+)\(", text):
            yield f"sdk {name}"


def model() -> Iterator[str]:
    """The kinds, attributes and metrics that mean something to the host."""
    source = source_of("core/model/well_known.hpp")
    yield from (f"known {name}" for name in re.findall(r'= "(\w+)";', source))
    yield from (f"known {name} {unit}" for name, unit in re.findall(r'\{"(\w+)", "(\w+)"', source))


def mappings() -> Iterator[str]:
    lists = re.findall(
        r"(?:with_keys\(\s*|Strings (?:words|keys))\{(.*?)\}",
        source_of("plugins/mapping/mapping.cpp"),
        re.S,
    )
    yield from (f"mapping key {key}" for key in re.findall(r'"(\w+)"', "".join(lists)))
    functions = re.findall(r'\{"(\w+)", \d, \d, ', source_of("plugins/mapping/functions.cpp"))
    yield from (f"mapping function {name}" for name in functions)


def python_package() -> Iterator[str]:
    sys.path.insert(0, str(ROOT / "sdk/python"))
    package = importlib.import_module("analyzer")
    for name in package.__all__:
        yield f"python {name}"
        item = getattr(package, name)
        if inspect.isfunction(item):
            yield from (f"python {name} {each}" for each in inspect.signature(item).parameters)
            continue
        own = [each for each in item.__mro__ if each.__module__.startswith("analyzer")]
        for base in own:
            members = [*vars(base), *inspect.get_annotations(base)]
            yield from (f"python {name}.{each}" for each in members if not each.startswith("_"))


parts = (
    options(),
    reports(),
    documents(),
    tables(),
    findings(),
    interface(),
    model(),
    mappings(),
    python_package(),
)
print(*sorted({name.rstrip() for part in parts for name in part}), sep="\n")
