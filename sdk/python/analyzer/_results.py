"""What the package's functions return."""

from __future__ import annotations

import html
import json
import warnings
from collections.abc import Callable
from typing import Any

from ._errors import Error, InputWarning, UsageError
from ._report import Report
from ._stream import Answer

# The page draws itself in a frame that cannot reach the notebook. Where a notebook is not trusted,
# the frame is removed and only the text remains.
NOTEBOOK_VIEW = """<iframe sandbox="allow-scripts" title="analyzer" srcdoc="{html}"
 style="width: 100%; height: 1000px; border: 0; resize: vertical"></iframe>
<details><summary>The diagnosis as text</summary>{text}</details>"""


def preformatted(text: str) -> str:
    return f'<pre style="font-family: monospace">{html.escape(text)}</pre>'


class Result:
    """A run, a comparison or a fleet. It prints as the program's summary."""

    def __init__(self, answer: Answer) -> None:
        self._documents = answer.documents
        self.reports: dict[str, Report] = answer.reports

    def report(self, name: str) -> Report:
        """Return one of `reports`, such as "groups"."""
        if name not in self.reports:
            raise UsageError(f"there is no report {name!r}; there are {', '.join(self.reports)}")
        return self.reports[name]

    def to_html(self) -> str:
        """Return the page that `-o report.html` writes."""
        return self._documents["html"]

    def __repr__(self) -> str:
        return self._documents["text"].rstrip()

    def _repr_html_(self) -> str:
        return NOTEBOOK_VIEW.format(html=html.escape(self.to_html()), text=preformatted(repr(self)))


class Run(Result):
    """One execution of a job, as its log stood when it was loaded."""

    def __init__(self, answer: Answer, load_again: Callable[..., Run]) -> None:
        super().__init__(answer)
        self._load_again = load_again
        runs: list[dict[str, Any]] = json.loads(self.to_json())["runs"]
        if len(runs) > 1:
            raise UsageError(
                f"the input holds {len(runs)} runs, such as {runs[0]['input']}. Load one of them, "
                "or use analyzer.query() or analyzer.fleet()"
            )
        self.name: str = runs[0]["name"]
        self.plugin: str = runs[0]["plugin"]
        self.outcome: str = runs[0]["outcome"]
        self.complete: bool = runs[0]["complete"]
        self.attributes: dict[str, str] = runs[0]["attributes"]
        self.settings: dict[str, str] = runs[0]["settings"]

    def report(self, name: str) -> Report:
        """Return a report, such as "groups". One that is not in `reports` is read from the log."""
        if name not in self.reports:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", InputWarning)  # The first reading has given them.
                again = self._load_again(report=name)
            if list(again.reports["overview"]) != list(self.reports["overview"]):
                raise Error("the log has changed since this run was loaded; load it again")
            self.reports |= again.reports
        return super().report(name)

    @property
    def findings(self) -> Report:
        """What cost time and what to change, the costliest first."""
        return self.report("findings")

    def tune(self, **options: object) -> Tuning:
        """Return better settings for the job."""
        from ._commands import tune  # That module imports this one.

        return tune(self, **options)

    def to_json(self) -> str:
        """Return what `-o run.json` saves, which can serve as a baseline later."""
        return self._documents["json"]


class Tuning(Report):
    """The report `tuning`. It prints as `text`, the settings in the system's own syntax."""

    def __init__(self, answer: Answer) -> None:
        report = answer.reports["tuning"]
        super().__init__(report.name, report.title, report.columns, range(len(report)))
        self.text = answer.documents["settings"]

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return preformatted(self.text)
