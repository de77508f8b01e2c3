"""Score the diagnosis on real Spark jobs that make one mistake each, beside their fixed twins.

The first finding must name the true cause, advise what the twin does, and promise about the time
that the twin saves. The twin must not be accused of the mistake.
"""

from dataclasses import dataclass

from mistakes import MISTAKES, Mistake
from real_spark import report, wall_s
from recordings import Recording, recording_of
from scorecard import Scorecard, print_table
from settings import Settings

LEAST_TRUE_CAUSE_PERCENT = 90
LEAST_KEPT_PROMISE_PERCENT = 80
PROMISE_FACTOR = 2
# Each job runs once, so a smaller gain could be the machine's noise.
LEAST_SPEEDUP = 1.15

Finding = dict[str, str]


@dataclass(frozen=True)
class Score:
    mistake: Mistake
    before_s: float
    after_s: float
    same_result: bool
    first: Finding  # empty if the mistake got no warning
    twin_accused: bool

    @property
    def promised_s(self) -> float:
        return int(self.first.get("cost_ns") or 0) / 1e9

    @property
    def saved_s(self) -> float:
        return self.before_s - self.after_s

    @property
    def true_cause(self) -> bool:
        named = says(self.first, self.mistake.cause, "title", "message")
        return self.first.get("kind") == self.mistake.kind and named

    @property
    def advises_fix(self) -> bool:
        return says(self.first, self.mistake.fix, "advice")

    @property
    def faster(self) -> bool:
        return self.same_result and self.before_s >= self.after_s * LEAST_SPEEDUP

    @property
    def close_estimate(self) -> bool:
        return self.saved_s / PROMISE_FACTOR <= self.promised_s <= self.saved_s * PROMISE_FACTOR

    @property
    def kept_promise(self) -> bool:
        """The twin's gain is to the advice's credit only if the advice is what the twin does."""
        return self.advises_fix and self.faster and self.close_estimate


def says(finding: Finding, phrase: str, *columns: str) -> bool:
    return phrase.lower() in " ".join(finding.get(column, "") for column in columns).lower()


def warnings_of(settings: Settings, recording: Recording) -> list[Finding]:
    """Return the warnings and critical findings, with the highest ranked first."""
    findings = report(settings, recording.log, "--report=findings")
    return [finding for finding in findings if finding["severity"] != "info"]


def score_of(settings: Settings, mistake: Mistake) -> Score:
    before, after = (recording_of(settings, mistake, version) for version in ("before", "after"))
    return Score(
        mistake=mistake,
        before_s=wall_s(settings, before.log),
        after_s=wall_s(settings, after.log),
        same_result=before.result == after.result,
        first=next(iter(warnings_of(settings, before)), {}),
        twin_accused=any(each["kind"] == mistake.kind for each in warnings_of(settings, after)),
    )


def shortfalls(score: Score) -> list[str]:
    checks = {
        "cause": score.true_cause,
        "fix": score.advises_fix,
        "faster": score.faster,
        "estimate": score.close_estimate,
        "twin accused": not score.twin_accused,
    }
    return [name for name, passed in checks.items() if not passed]


def row_of(score: Score) -> list[str]:
    times = score.before_s, score.after_s, score.saved_s, score.promised_s
    return [
        f"`{score.mistake.name}`",
        f"`{score.first['kind']}`" if score.first else "none",
        *(f"{seconds:4.1f} s" for seconds in times),
        ", ".join(shortfalls(score)),
    ]


def percent(passed: list[bool]) -> float:
    return 100 * sum(passed) / len(passed)


def run(settings: Settings, card: Scorecard) -> None:
    scores = [score_of(settings, each) for each in MISTAKES if each.name in settings.mistakes]
    if not scores:
        return
    headings = ["Mistake", "First finding", "Before", "After", "Saved", "Promised", "Missed"]
    print_table(headings, map(row_of, scores))
    card.begin("advice", f"{len(scores)} of {len(MISTAKES)} mistakes")
    true_causes = percent([score.true_cause for score in scores])
    card.at_least("true cause, %", true_causes, LEAST_TRUE_CAUSE_PERCENT)
    kept_promises = percent([score.kept_promise for score in scores])
    card.at_least("kept promise, %", kept_promises, LEAST_KEPT_PROMISE_PERCENT)
    card.exactly("twins accused", sum(score.twin_accused for score in scores), 0)
    card.exactly("changed results", sum(not score.same_result for score in scores), 0)
