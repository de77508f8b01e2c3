"""A table of the program's, as a sequence of rows."""

from __future__ import annotations

import html
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from . import _frames

if TYPE_CHECKING:
    import pandas  # type: ignore[import]
    import polars  # type: ignore[import]

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
INTEGER, REAL = struct.Struct("q"), struct.Struct("d")
ROWS_SHOWN = 20


@dataclass(frozen=True)
class Column:
    """`kind` is text, boolean, integer, real, duration, timestamp or mixed.

    A mixed column has reals, and also integers that a float cannot hold exactly.
    """

    name: str
    kind: str
    unit: str
    dictionary: list[Any] = field(repr=False)
    values: bytes = field(repr=False)
    nulls: bytes = field(repr=False)

    def number(self, index: int) -> Any:
        layout = REAL if self.kind == "real" else INTEGER
        return None if self.nulls[index] else layout.unpack_from(self.values, 8 * index)[0]

    def cell(self, index: int) -> Any:
        number = self.number(index)
        if number is None or self.kind in ("integer", "real"):
            return number
        if self.kind == "boolean":
            return bool(number)
        if self.kind in ("text", "mixed"):
            return self.dictionary[number]
        duration = timedelta(microseconds=(number + 500) // 1000)
        return EPOCH + duration if self.kind == "timestamp" else duration


class Row(Mapping[str, Any]):
    """One row, whose cells are `row["count"]` or `row.count`. A null is None."""

    __slots__ = ("_columns", "_index")

    def __init__(self, columns: Mapping[str, Column], index: int) -> None:
        self._columns = columns
        self._index = index

    def __getitem__(self, name: str) -> Any:
        return self._columns[name].cell(self._index)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._columns:
            raise AttributeError(f"the row has no column {name!r}")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        return f"Row({dict(self)!r})"

    def nanoseconds(self, name: str) -> int | None:
        """Return a time exactly, since Python's own types round it to microseconds."""
        column = self._columns[name]
        if column.kind not in ("duration", "timestamp"):
            raise TypeError(f"the column {name!r} holds no times")
        exact: int | None = column.number(self._index)
        return exact


class Report(Sequence[Row]):
    """A table. Its cells become Python's objects only when they are asked for."""

    def __init__(self, name: str, title: str, columns: list[Column], rows: range) -> None:
        self.name = name
        self.title = title
        self.columns = columns
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Row]:
        columns = self._columns_by_name()
        return (Row(columns, index) for index in self._rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...

    @overload
    def __getitem__(self, index: slice) -> Report: ...

    def __getitem__(self, index: int | slice) -> Row | Report:
        if isinstance(index, slice):
            return Report(self.name, self.title, self.columns, self._rows[index])
        if not isinstance(index, SupportsIndex):
            raise TypeError(
                f"a report is a sequence of rows; try [row[{index!r}] for row in report]"
            )
        if not -len(self) <= index < len(self):
            raise IndexError(f"the report {self.name} has {len(self)} rows")
        return Row(self._columns_by_name(), self._rows[index])

    def _columns_by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def to_pandas(self) -> pandas.DataFrame:
        """Return a frame of pandas' nullable types, with times in nanoseconds."""
        return _frames.to_pandas(self.columns, self._rows)

    def to_polars(self) -> polars.DataFrame:
        """Return a frame of Polars, with times in nanoseconds."""
        return _frames.to_polars(self.columns, self._rows)

    def _caption(self) -> str:
        shown = f", of which {ROWS_SHOWN} are shown" if len(self) > ROWS_SHOWN else ""
        return f"{self.name}: {len(self):,} {'row' if len(self) == 1 else 'rows'}{shown}"

    def __repr__(self) -> str:
        return "\n".join([self._caption(), *map(repr, self[:ROWS_SHOWN])])

    def _repr_html_(self) -> str:
        def table_row(tag: str, cells: Iterator[Any]) -> str:
            texts = ("" if cell is None else html.escape(str(cell)) for cell in cells)
            # Long texts wrap at a width that can be read, and short ones not at all.
            style = "text-align: left; vertical-align: top; width: max-content; max-width: 32em"
            return "<tr>" + "".join(f'<{tag}><div style="{style}">{t}</div></{tag}>' for t in texts)

        lines = [table_row("th", (column.name for column in self.columns))]
        for index in self._rows[:ROWS_SHOWN]:
            lines.append(table_row("td", (column.cell(index) for column in self.columns)))
        # The classes keep a notebook from taking text between dollar signs for mathematics.
        table = f'<table class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</table>'
        return f'<p>{html.escape(self._caption())}</p><div style="overflow-x: auto">{table}</div>'
