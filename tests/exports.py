#!/usr/bin/env python3
"""Check the database, the queries, the trace and the page of each INPUT against its reports."""

import argparse
import json
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from typing import Any

FIGURES = ["count", "failed", "total_ns", "min_ns", "median_ns", "p95_ns", "max_ns"]
SUMS = """
    SELECT run, group_name, count(*), sum(status = 'failed'), sum(duration_ns), min(duration_ns),
           median(duration_ns), percentile(duration_ns, 95), max(duration_ns)
    FROM events WHERE kind = 'task' GROUP BY 1, 2"""


class Checker:
    def __init__(self, program: str, source: str, folder: Path) -> None:
        self.program = program
        self.source = source
        self.folder = folder
        self.problems: list[str] = []
        self.runs = 0
        self.groups = 0
        self.groups_of_totals = 0

    def output(self, *arguments: object) -> str:
        command = [self.program, *map(str, arguments)]
        ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        # The exit code is 1 if a folder holds an input that cannot be read.
        self.expect(ran.returncode in (0, 1), f"exit {ran.returncode} from {arguments}")
        return ran.stdout.decode()

    def screen(self, source: object) -> str:
        # The last lines name further reports, and a saved run knows which of them are empty.
        return re.sub(r"More with --report=NAME:(.+\n)+", "", self.output(source))

    def expect(self, holds: bool, problem: str) -> None:
        if not holds:
            self.problems.append(f"{self.source}: {problem}")

    def check(self) -> None:
        runs = json.loads(self.output(self.source, "--report=all", "--format=json"))["runs"]
        self.runs = len(runs)
        if not runs:
            return
        database = self.folder / "run.db"
        self.output(self.source, "-o", database)
        reopened = json.loads(self.output(database, "--report=all", "--format=json"))["runs"]
        self.expect(json.dumps(reopened) == json.dumps(runs), "the database gives other reports")
        self.expect(self.screen(database) == self.screen(self.source), "it gives another screen")
        with closing(sqlite3.connect(database)) as connection:
            labels = [label for (label,) in connection.execute("SELECT run FROM runs")]
        reports = dict(zip(labels, (run["reports"] for run in runs), strict=True))
        groups = self.groups_with_events(reports)
        self.check_sums(groups)
        self.check_trace(groups)
        self.output(self.source, "-o", self.folder / "page.html")
        page = (self.folder / "page.html").read_text()
        self.expect(page.count("</script") == 2, "an input's text ends a script")

    def groups_with_events(self, reports: dict[str, Any]) -> dict[tuple[str, str], list[Any]]:
        groups = {}
        for label, tables in reports.items():
            columns = [column["name"] for column in tables["groups"]["columns"]]
            for row in tables["groups"]["rows"]:
                if "events" in tables:
                    groups[label, row[0]] = [row[columns.index(name)] for name in FIGURES]
                else:
                    self.groups_of_totals += 1
        self.groups = len(groups)
        return groups

    def check_sums(self, groups: dict[tuple[str, str], list[Any]]) -> None:
        rows = json.loads(self.output("query", SUMS, self.source, "--format=json"))["reports"][
            "query"
        ]["rows"]
        sums = {(row[0], row[1]): row[2:] for row in rows}
        self.expect(sums == groups, "sums over `events` differ from `groups`")

    def check_trace(self, groups: dict[tuple[str, str], list[Any]]) -> None:
        trace = self.folder / "run.trace"
        self.output(self.source, "-o", trace)
        ends: dict[tuple[int, int], Decimal] = defaultdict(Decimal)
        for event in json.loads(trace.read_text(), parse_float=Decimal)["traceEvents"]:
            if event["ph"] == "X":
                track = event["pid"], event["tid"]
                self.expect(event["ts"] >= ends[track], f"slices overlap at {event['ts']}")
                ends[track] = event["ts"] + max(event["dur"], Decimal("0.001"))
        (run,) = json.loads(self.output(trace, "--format=json"))["runs"]
        self.expect(run["plugin"] == "chrome" and not run["warnings"], "the trace is misread")
        columns = [column["name"] for column in run["reports"]["groups"]["columns"]]
        # A trace joins the groups of one name in several runs, so only their sums carry over.
        figures = FIGURES if self.runs == 1 else FIGURES[:3]
        expected: dict[str, list[int]] = {}
        for (_, name), own in groups.items():
            so_far = expected.get(name, [0] * len(figures))
            expected[name] = [a + (b or 0) for a, b in zip(so_far, own, strict=False)]
        read = {
            row[0]: [row[columns.index(name)] or 0 for name in figures]
            for row in run["reports"]["groups"]["rows"]
        }
        self.expect(read == expected, "the trace reads back to other groups")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("inputs", nargs="+", metavar="INPUT")
    options = parser.parse_args()
    checkers = []
    for source in options.inputs:
        with tempfile.TemporaryDirectory() as folder:
            checker = Checker(options.program, source, Path(folder))
            checker.check()
        checkers.append(checker)
        for problem in checker.problems[:5]:
            print(problem, flush=True)
    read = [each for each in checkers if each.runs]
    print(
        f"{len(read)} of {len(checkers)} inputs hold {sum(each.runs for each in read)} runs, with",
        f"{sum(each.groups for each in read)} groups of events and",
        f"{sum(each.groups_of_totals for each in read)} that have only totals",
    )
    return 1 if not read or any(each.problems for each in checkers) else 0


if __name__ == "__main__":
    sys.exit(main())
