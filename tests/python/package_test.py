"""Tests the Python package that is on PYTHONPATH, with nothing but the standard library."""

import io
import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import unittest
import warnings
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from typing import Any

import analyzer
from analyzer._program import program, run_program
from analyzer._stream import read_answer

from sample_inputs import AWKWARD_VALUES, BIGSLICE, EXAMPLES, SOURCE, SPARK, TOIL

NANOSECONDS = {"ns": 1, "us": 10**3, "ms": 10**6, "s": 10**9}


def printed(*arguments: object) -> str:
    command = [str(each) for each in (program(), *arguments)]
    environment = os.environ | {"COLUMNS": "100"}
    return subprocess.check_output(command, text=True, env=environment, stderr=subprocess.DEVNULL)


class PackageTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.addCleanup(os.chdir, SOURCE)
        os.chdir(self.folder)
        warnings.simplefilter("error")


class Values(PackageTest):
    def assert_same_table(self, report: analyzer.Report, table: dict[str, Any]) -> None:
        self.assertEqual(len(report), len(table["rows"]))
        for row, cells in zip(report, table["rows"]):
            self.assertEqual(list(row), [column["name"] for column in table["columns"]])
            for column, cell in zip(table["columns"], cells):
                name, factor = (
                    column["name"],
                    NANOSECONDS.get(column["unit"].removeprefix("epoch_")),
                )
                if cell is None or not factor:
                    self.assertEqual(row[name], cell, name)
                else:
                    self.assertIsInstance(row[name], (timedelta, datetime))
                    error = Decimal(str(row.nanoseconds(name))) - Decimal(cell) * factor
                    self.assertLess(abs(error), 1, name)

    def test_every_cell_of_every_format_is_that_of_the_json_output(self) -> None:
        for plugin in ["bigslice", "ducc", "hccl", "nextflow", "pytorch", "spark", "toil"]:
            sample = SOURCE / "plugins" / plugin / "sample"
            (expected,) = json.loads(printed(sample, "--report=all", "--format=json"))["runs"]
            run = analyzer.load(sample, report="all")
            self.assertEqual((run.plugin, run.settings), (plugin, expected["settings"]))
            self.assertEqual(list(run.reports), list(expected["reports"]))
            for name, table in expected["reports"].items():
                with self.subTest(plugin=plugin, report=name):
                    self.assert_same_table(run.report(name), table)

    def test_integers_stay_exact_and_nulls_stay_nulls(self) -> None:
        first, second, nulls = analyzer.query(AWKWARD_VALUES, TOIL)
        self.assertEqual((first.whole, second.whole), (2**63 - 1, -(2**63)))
        self.assertEqual((first.mixed, second.mixed), (2**53 + 1, 0.5))
        self.assertEqual((first.words, second.words), ('é\t"', ""))
        self.assertEqual(first.lost_ns, timedelta(microseconds=2))
        self.assertEqual(first.nanoseconds("start_ns"), 1798192736903000001)
        self.assertEqual(set(nulls.values()), {None})

    def test_a_start_is_a_timestamp_only_if_the_log_has_dates(self) -> None:
        began = datetime(2026, 12, 25, 9, 58, 56, 903000, timezone.utc)
        self.assertEqual(analyzer.load(SPARK).report("overview")[0].start_ns, began)
        self.assertIsInstance(analyzer.load(BIGSLICE).report("events")[0].start_ns, timedelta)
        sql = "SELECT start_ns FROM runs"
        self.assertEqual(analyzer.query(sql, SPARK)[0].start_ns, began)
        self.assertIsInstance(analyzer.query(sql, SPARK, BIGSLICE)[0].start_ns, timedelta)

    def test_a_querys_columns_do_not_depend_on_its_rows(self) -> None:
        sql = "SELECT reason, reason, start_ns + duration_ns AS end_ns FROM events WHERE 0"
        self.assertEqual(
            [(column.name, column.kind) for column in analyzer.query(sql, SPARK).columns],
            [("reason", "text"), ("reason_", "text"), ("end_ns", "timestamp")],
        )

    def test_a_time_that_nanoseconds_cannot_hold_stays_a_number(self) -> None:
        self.assertEqual(analyzer.query("SELECT 1e300 AS long_ns", TOIL)[0].long_ns, 1e300)

    def test_a_report_is_a_sequence(self) -> None:
        groups = analyzer.load(TOIL).report("groups")
        names = [row["group"] for row in groups]
        self.assertEqual(groups[-1].group, names[-1])
        self.assertEqual([row.group for row in groups[3:0:-2]], names[3:0:-2])
        self.assertEqual(list(pickle.loads(pickle.dumps(groups))), list(groups))
        self.assertEqual(sum(row.count for row in groups), 21)
        with self.assertRaises(IndexError):
            groups[len(names)]


class Commands(PackageTest):
    def test_a_run_shows_what_the_program_does(self) -> None:
        run = analyzer.load(TOIL, report="all")
        self.assertEqual(
            repr(run).partition("More with")[0], printed(TOIL).partition("More with")[0]
        )
        self.assertEqual(run.to_html(), printed(TOIL, "--format=html"))
        self.assertEqual(run.to_json(), printed(TOIL, "--format=json"))
        self.assertIn("The leader was waiting for workers", [row.title for row in run.findings])

    def test_tune_gives_the_file_and_the_rows(self) -> None:
        log = EXAMPLES / "tune-before.zstd"
        tuning = analyzer.load(log).tune()
        self.assertEqual(str(tuning), printed("tune", log))
        self.assertIn(f"{tuning[0].setting} {tuning[0].suggested}", " ".join(tuning.text.split()))

    def test_a_run_outlives_its_log(self) -> None:
        shutil.copy(EXAMPLES / "small_files-after.zstd", "log")
        fast = analyzer.load("log")
        shutil.copy(EXAMPLES / "small_files-before.zstd", "log")
        slow = analyzer.load("log")
        os.remove("log")
        self.assertLess(len(fast.report("events")), len(slow.report("events")))
        self.assertEqual(analyzer.compare(slow, fast).report("run_changes")[1].verdict, "faster")
        with self.assertRaises(analyzer.GateFailed) as failure:
            analyzer.compare(fast, slow, fail_on="10%")
        self.assertIn("new against base", repr(failure.exception.result))

    def test_a_plugins_report_is_read_on_use_but_only_from_the_same_log(self) -> None:
        shutil.copy(EXAMPLES / "small_files-after.zstd", "log")
        run = analyzer.load("log")
        os.chdir(SOURCE)
        self.assertNotIn("executors", run.reports)
        self.assertIn("driver", run.report("executors")[0].values())
        shutil.copy(EXAMPLES / "small_files-before.zstd", self.folder / "log")
        with self.assertRaisesRegex(analyzer.Error, "has changed since"):
            run.report("stages")

    def test_a_fleet_lists_its_runs(self) -> None:
        runs = analyzer.fleet(SPARK, TOIL).report("runs")
        self.assertEqual(sorted(row.plugin for row in runs), ["spark", "toil"])

    def test_keywords_become_options(self) -> None:
        run = analyzer.load(TOIL, where=["group=Align", "status=ok"], strict=True, price=None)
        self.assertEqual({(r.group, r.status) for r in run.report("events")}, {("Align", "ok")})

    def test_a_path_is_never_taken_for_an_option_or_a_command(self) -> None:
        for name in ["--help", "tune", "-", "a b;c"]:
            shutil.copy(BIGSLICE, name)
            self.assertEqual(analyzer.load(name).plugin, "bigslice")

    def test_text_from_a_log_stays_text_in_a_notebook(self) -> None:
        markup = '"><script>alert(1)</script>'
        event = {"ph": "X", "name": markup, "ts": 0, "dur": 5, "pid": 1, "tid": 1}
        Path("trace.json").write_text(json.dumps({"traceEvents": [event]}))
        run = analyzer.load("trace.json")
        for shown in [run._repr_html_(), run.report("groups")._repr_html_()]:
            self.assertIn("alert(1)", shown)
            self.assertNotIn("<script", shown)

    def test_the_module_runs_the_program(self) -> None:
        command = [sys.executable, "-B", "-m", "analyzer", "--version"]
        self.assertEqual(subprocess.check_output(command, text=True), printed("--version"))


class Messages(PackageTest):
    def test_an_error_is_an_exception_with_the_programs_message(self) -> None:
        with self.assertRaisesRegex(analyzer.Error, "^absent: "):
            analyzer.load("absent")
        with self.assertRaisesRegex(analyzer.UsageError, "did you mean '--where'"):
            analyzer.load(TOIL, were="group=Align")
        with self.assertRaisesRegex(analyzer.UsageError, "line 1, column 8"):
            analyzer.query("SELECT wal_ns FROM runs", TOIL)
        with self.assertRaisesRegex(analyzer.UsageError, "did you mean 'groups'"):
            analyzer.load(TOIL).report("group")
        with self.assertRaisesRegex(analyzer.UsageError, "holds 2 runs"):
            analyzer.load(TOIL, SPARK)
        with self.assertRaisesRegex(analyzer.UsageError, "only for the command line"):
            analyzer.load(TOIL, output="report.html")

    def test_an_error_keeps_what_the_other_inputs_gave(self) -> None:
        with self.assertRaises(analyzer.Error) as failure:
            analyzer.query("SELECT plugin FROM runs", TOIL, "absent")
        self.assertEqual(list(failure.exception.result), [{"plugin": "toil"}])

    def test_a_warning_points_at_the_callers_line(self) -> None:
        Path("cut.json").write_bytes(BIGSLICE.read_bytes()[:-200])
        with self.assertWarnsRegex(analyzer.InputWarning, "cut.json") as caught:
            self.assertFalse(analyzer.load("cut.json").complete)
        self.assertEqual(caught.filename, __file__)

    def test_an_answer_that_ends_within_a_record_is_refused(self) -> None:
        whole = run_program(["query", "--format=python", "SELECT 1", str(TOIL)], lambda o: o.read())
        for size in range(whole.index(b"\n") + 2, len(whole)):
            with self.assertRaises(EOFError):
                read_answer(io.BytesIO(whole[:size]))


if __name__ == "__main__":
    unittest.main()
