"""Tests the data frames of the Python package that is on PYTHONPATH. It needs pandas and Polars."""

import unittest
from typing import Any

import analyzer
import pandas  # type: ignore[import]
import polars  # type: ignore[import]

from sample_inputs import AWKWARD_VALUES, SPARK, TOIL


def exact_cells(report: analyzer.Report) -> dict[str, list[Any]]:
    def cell(row: analyzer.Row, column: analyzer.Column) -> Any:
        is_time = column.kind in ("duration", "timestamp")
        return row.nanoseconds(column.name) if is_time else row[column.name]

    return {column.name: [cell(row, column) for row in report] for column in report.columns}


def cells_of_pandas(frame: Any) -> dict[str, list[Any]]:
    def cell(value: Any) -> Any:
        return None if pandas.isna(value) else getattr(value, "value", value)

    return {name: [cell(value) for value in frame[name].tolist()] for name in frame}


def cells_of_polars(frame: Any) -> dict[str, list[Any]]:
    return {series.name: series.to_physical().to_list() for series in frame}


class Frames(unittest.TestCase):
    def test_a_frame_holds_the_cells_of_its_report(self) -> None:
        awkward = analyzer.query(AWKWARD_VALUES, SPARK)
        slices = [awkward[1:], awkward[::-1], awkward[2:], awkward[:0], awkward[:0][::-1]]
        for report in [awkward, *slices, *analyzer.load(SPARK, report="all").reports.values()]:
            with self.subTest(report=report.name):
                self.assertEqual(cells_of_pandas(report.to_pandas()), exact_cells(report))
                self.assertEqual(cells_of_polars(report.to_polars()), exact_cells(report))

    def test_the_types_allow_for_nulls(self) -> None:
        report = analyzer.query(AWKWARD_VALUES, SPARK)
        self.assertEqual(
            list(map(str, report.to_pandas().dtypes)),
            ["Int64", "Float64", "string", "timedelta64[ns]", "datetime64[ns, UTC]", "object"],
        )
        times = [polars.Duration("ns"), polars.Datetime("ns", "UTC")]
        self.assertEqual(
            report.to_polars().dtypes,
            [polars.Int64, polars.Float64, polars.String, *times, polars.Object],
        )

    def test_changing_a_frame_leaves_the_report_alone(self) -> None:
        report = analyzer.query("SELECT 1 AS a, 2 AS b", TOIL)
        frame = report.to_pandas()
        frame.iloc[0, 0] = 5
        self.assertEqual(frame.values.tolist(), [[5, 2]])
        self.assertEqual(report.to_pandas().values.tolist(), [[1, 2]])


if __name__ == "__main__":
    unittest.main()
