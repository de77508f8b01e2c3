"""Reads the program's format `python`, which core/render/data/python.cpp describes."""

from __future__ import annotations

import json
from typing import IO, NamedTuple

from ._report import Column, Report


class Answer(NamedTuple):
    documents: dict[str, str]  # json, text, html and settings
    reports: dict[str, Report]


def read_exactly(stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data


def read_answer(stream: IO[bytes]) -> Answer:
    answer = Answer({}, {})
    for line in stream:
        if not line.endswith(b"\n"):
            raise EOFError
        record = json.loads(line)
        if "document" in record:
            answer.documents[record["document"]] = read_exactly(stream, record["bytes"]).decode()
        elif "report" in record:
            rows = record["rows"]
            report = Report(record["report"], record["title"], [], range(rows))
            answer.reports[report.name] = report
        else:
            values, nulls = read_exactly(stream, 8 * rows), read_exactly(stream, rows)
            description = record["column"], record["kind"], record["unit"], record["dictionary"]
            report.columns.append(Column(*description, values, nulls))
    return answer
