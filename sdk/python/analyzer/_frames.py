"""Makes data frames of columns. pandas and Polars are optional, so they are imported on use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._report import Column


def as_slice(rows: range) -> slice:
    # A range that runs backwards to the first row stops at -1, which a slice reads as the last.
    return slice(rows.start, rows.stop if rows.stop >= 0 else None, rows.step) if rows else slice(0)


def to_pandas(columns: list[Column], rows: range) -> Any:
    import numpy  # type: ignore[import]
    import pandas  # type: ignore[import]

    def convert(column: Column) -> Any:
        values = numpy.frombuffer(column.values, "int64")[as_slice(rows)].copy()
        nulls = numpy.frombuffer(column.nulls, "bool")[as_slice(rows)].copy()
        if column.kind == "integer":
            return pandas.arrays.IntegerArray(values, nulls)
        if column.kind == "real":
            return pandas.arrays.FloatingArray(values.view("float64"), nulls)
        if column.kind == "boolean":
            return pandas.arrays.BooleanArray(values.astype("bool"), nulls)
        if column.kind == "mixed":
            return pandas.Series([column.cell(index) for index in rows], dtype="object")
        if column.kind == "text":
            values[nulls] = -1
            return pandas.array(column.dictionary, dtype="string").take(values, allow_fill=True)
        values[nulls] = pandas.NaT.value
        if column.kind == "duration":
            return values.view("timedelta64[ns]")
        return pandas.DatetimeIndex(values.view("datetime64[ns]"), tz="UTC").array

    return pandas.DataFrame({column.name: convert(column) for column in columns}, copy=False)


def to_polars(columns: list[Column], rows: range) -> Any:
    import polars  # type: ignore[import]

    types = {
        "boolean": polars.Boolean,
        "duration": polars.Duration("ns"),
        "timestamp": polars.Datetime("ns", "UTC"),
    }

    def convert(column: Column) -> Any:
        if column.kind == "mixed":
            return polars.Series([column.cell(index) for index in rows], dtype=polars.Object)
        is_real = column.kind == "real"
        view = memoryview(column.values)
        numbers = (view.cast("d") if is_real else view.cast("q"))[as_slice(rows)]
        series = polars.Series(numbers.tolist(), dtype=polars.Float64 if is_real else polars.Int64)
        if 1 in (nulls := column.nulls[as_slice(rows)]):
            series = series.set(polars.Series(list(nulls), dtype=polars.UInt8) == 1, None)
        if column.kind == "text":
            return polars.Series(column.dictionary, dtype=polars.String).gather(series)
        return series.cast(types.get(column.kind, series.dtype))

    return polars.DataFrame([convert(column).alias(column.name) for column in columns])
