"""Print figures beside their targets, and record the targets that are missed."""

from collections.abc import Iterable

from timing import Timing


def print_table(headings: list[str], rows: Iterable[list[str]]) -> None:
    """Print Markdown, so that the table can go into the manual."""
    table = [headings, *rows]
    widths = [max(map(len, column)) for column in zip(*table)]
    table.insert(1, ["-" * width for width in widths])
    for row in table:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths)), "|")


class Scorecard:
    def __init__(self) -> None:
        self.case = ""
        self.judged = 0
        self.missed: dict[str, list[str]] = {}

    def begin(self, case: str, size: str) -> None:
        self.case = case
        print(f"{case}, {size}")

    def show(self, label: str, figure: str) -> None:
        print(f"  {label:18}{figure}")

    def show_timings(self, timings: dict[str, Timing]) -> None:
        for label, timing in timings.items():
            self.show(label, f"{timing.seconds:7.3f} s{timing.peak_mb:7.0f} MB")

    def at_most(self, label: str, value: float, target: float) -> None:
        self.judge(label, f"{value:7.2f}   target at most {target:.3g}", value <= target)

    def at_least(self, label: str, value: float, target: float) -> None:
        self.judge(label, f"{value:7.2f}   target at least {target:.3g}", value >= target)

    def exactly(self, label: str, value: int, target: int) -> None:
        self.judge(label, f"{value:7,}   target {target:,}", value == target)

    def require(self, label: str, holds: bool) -> None:
        self.judge(label, f"{'yes' if holds else 'no':>7}", holds)

    def judge(self, label: str, figure: str, met: bool) -> None:
        self.show(label, figure if met else f"{figure}   MISSED")
        self.judged += 1
        if not met:
            self.missed.setdefault(self.case, []).append(label)

    def verdict(self) -> str:
        misses = [f"{case}: {', '.join(labels)}" for case, labels in self.missed.items()]
        return "missed: " + "; ".join(misses) if misses else "all targets met"
