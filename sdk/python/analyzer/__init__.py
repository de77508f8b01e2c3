"""Shows where the time of a distributed job went, and what to change.

    run = analyzer.load("eventlog")
    run.findings
    run.report("groups").to_pandas()

Each function runs the program `analyzer` and wraps its answer. A keyword argument becomes the
option of the same name, so `group_by="label"` is `--group-by=label` and `strict=True` is
`--strict`. A list repeats the option. `analyzer help options` lists them all.
"""

from ._commands import compare, fleet, load, query, tune
from ._errors import Error, GateFailed, InputWarning, UsageError
from ._report import Column, Report, Row
from ._results import Result, Run, Tuning

__all__ = [
    "Column",
    "Error",
    "GateFailed",
    "InputWarning",
    "Report",
    "Result",
    "Row",
    "Run",
    "Tuning",
    "UsageError",
    "compare",
    "fleet",
    "load",
    "query",
    "tune",
]
