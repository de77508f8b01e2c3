"""Ask the analyzer what an input holds."""

import csv
import subprocess
from collections.abc import Iterator
from pathlib import Path

from settings import Settings


def rows(report: str, source: Path, settings: Settings) -> Iterator[dict[str, str]]:
    """Stream the rows, because this script's peak memory would count in that of later children."""
    command = [settings.analyzer, f"--report={report}", "--format=csv", str(source)]
    # The warnings about a damaged input would bury the figures.
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8"
    ) as child:
        yield from csv.DictReader(child.stdout or [])
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)


def overview(source: Path, settings: Settings) -> dict[str, str]:
    (row,) = rows("overview", source, settings)
    return row
