"""usage: read_back.py TRACE

Has `analyzer` write a Chrome trace's tasks in each format, and reads them back with Python's own
parsers. It prints the formats that hold what went in.
"""

import csv
import io
import json
import re
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path

Tasks = list[tuple[str, int]]

TRACE = sys.argv[1]
TASKS: Tasks = sorted((e["name"], e["dur"] * 1000) for e in json.loads(Path(TRACE).read_bytes()))


def output(*options: str) -> bytes:
    return subprocess.run(["analyzer", *options, TRACE], capture_output=True, check=True).stdout


def events(form: str) -> str:
    return output(f"--format={form}", "--report=events").decode()


def in_spreadsheet(rows: list[list[str]]) -> bool:
    def guarded(name: str) -> str:
        is_number = re.fullmatch(r"[-+]?\d+", name)
        return "'" + name if name[0] in "=+-@\t\r" and not is_number else name

    name, duration = rows[0].index("name"), rows[0].index("duration_ns")
    found = sorted((row[name], int(row[duration])) for row in rows[1:])
    return found == sorted((guarded(name), ns) for name, ns in TASKS)


def in_csv() -> bool:
    return in_spreadsheet(list(csv.reader(io.StringIO(events("csv"), newline=""), strict=True)))


def in_tsv() -> bool:
    def unescaped(cell: str) -> str:
        return re.sub(r"\\(.)", lambda m: {"t": "\t", "n": "\n", "r": "\r", "\\": "\\"}[m[1]], cell)

    lines = events("tsv").split("\n")[:-1]
    return in_spreadsheet([[unescaped(cell) for cell in line.split("\t")] for line in lines])


def in_json() -> bool:
    table = json.loads(events("json"))["runs"][0]["reports"]["events"]
    names = [column["name"] for column in table["columns"]]
    rows = [dict(zip(names, row, strict=True)) for row in table["rows"]]
    return sorted((row["name"], row["duration_ns"]) for row in rows) == TASKS


def in_sqlite() -> bool:
    database = sqlite3.connect(":memory:")
    database.deserialize(output("--format=sqlite"))
    return sorted(database.execute("SELECT name, duration_ns FROM events")) == TASKS


def in_trace() -> bool:
    spans = [e for e in json.loads(output("--format=trace"))["traceEvents"] if e["ph"] == "X"]
    return sorted((e["name"], round(e["dur"] * 1000)) for e in spans) == TASKS


def printable(name: str, layout: str = "(?!)") -> str:
    def shown(control: re.Match[str]) -> str:
        if control[0] < "\x80":
            return control[0].encode("unicode_escape").decode()
        return f"\\u{ord(control[0]):04x}"

    return re.sub(f"(?!{layout})[\x00-\x1f\x7f-\x9f\u202e]", shown, name)


def in_markdown() -> bool:
    lines = [line for line in events("markdown").split("\n") if line.startswith("|")]
    rows = [re.findall(r" ((?:\\.|[^|\\])*) \|", line[1:]) for line in lines]
    names = [re.sub(r"\\(.)", r"\1", row[rows[0].index("name")]) for row in rows[2:]]
    is_even = len({len(row) for row in rows}) == 1
    return is_even and sorted(names) == sorted(printable(name) for name, _ in TASKS)


def in_text() -> bool:
    lines = [line for line in events("text").split("\n") if line.startswith("  task ")]
    return len(lines) == len(TASKS) and all(
        any(printable(name) in line for line in lines) for name, _ in TASKS
    )


def in_html() -> bool:
    class Page(HTMLParser):
        def handle_data(self, data: str) -> None:
            if self.cdata_elem == "script":
                scripts.append(data)

    def texts(value: object) -> set[str]:
        if isinstance(value, dict):
            value = list(value.values())
        if isinstance(value, list):
            return set().union(*map(texts, value))
        return {value} if isinstance(value, str) else set()

    scripts: list[str] = []
    Page().feed(output("--format=html").decode())
    if len(scripts) != 2:
        return False
    held = texts(json.loads(scripts[0]))
    return all(printable(name, r"\t|\r?\n") in held for name, _ in TASKS)


CHECKS: list[Callable[[], bool]] = [
    in_csv,
    in_html,
    in_json,
    in_markdown,
    in_sqlite,
    in_text,
    in_trace,
    in_tsv,
]
print(*(check.__name__.removeprefix("in_") for check in CHECKS if check()))
