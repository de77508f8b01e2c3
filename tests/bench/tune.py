"""Run real Spark jobs with bad settings, tune each once, and run it again on what was written.

The bad settings are the site's spark-defaults.conf, and the tuned file is passed as its own comment
says. The tuned run is compared with the first, and with the best of the fixes tried by hand.

Each fix by hand runs once, to find the best. That one and the tuned settings then take turns, and
their times are the medians of those rounds.
"""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import tune_toil
from bad_settings import TOIL_TRIAL, TRIALS, Properties, Trial
from real_spark import submit, wall_s
from recordings import TOOLS_SCRIPT, code_of, tables_of, was_made_by, write_missing_tables
from scorecard import Scorecard, print_table
from settings import Settings

JOBS_SCRIPT = "tunable_jobs.py"
MOST_TIMES_BEST = 1.2


@dataclass(frozen=True)
class Run:
    log: Path
    seconds: float
    result: str | None  # None if the job failed


@dataclass(frozen=True)
class Score:
    trial: Trial
    first: Run
    lines: list[str]  # the settings that analyzer wrote
    tuned: Run
    best: Run


def as_lines(properties: Properties) -> list[str]:
    return [f"{name} {value}" for name, value in properties.items()]


def setting_lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def run_with(settings: Settings, trial: Trial, name: str, changes: str) -> Run:
    """Run the job with the properties file `changes`, unless the cache has that very run."""
    folder = settings.cache.resolve() / "tune" / trial.name
    folder.mkdir(parents=True, exist_ok=True)
    log, tables_folder = folder / name, folder.parent / "tables"
    tables = tables_of(trial.job, JOBS_SCRIPT)
    job = code_of(trial.job, JOBS_SCRIPT, TOOLS_SCRIPT)
    site = as_lines(trial.settings)
    code = "\n".join([trial.master, job, *tables.values(), *site, *setting_lines(changes)])
    if settings.record_again or not was_made_by(code, log):
        print(f"running {trial.name}, {name}", file=sys.stderr)
        write_missing_tables(tables, tables_folder)
        (folder / "spark-defaults.conf").write_text("\n".join(site))
        log.with_suffix(".conf").write_text(changes)
        options = ["--load-spark-defaults", f"--properties-file={log}.conf"]
        arguments = [str(tables_folder), trial.job]
        try:
            printed = submit(JOBS_SCRIPT, arguments, trial.master, log, options, site=folder)
        except subprocess.CalledProcessError:
            printed = "\n"
        log.with_suffix(".result").write_text(printed.splitlines()[-1])
        log.with_suffix(".code").write_text(code)
    return Run(log, wall_s(settings, log), log.with_suffix(".result").read_text() or None)


def median_run(runs: list[Run]) -> Run:
    """Return a run that failed if there is one, so that a failure is never averaged away."""
    failed = [each for each in runs if not each.result]
    return failed[0] if failed else sorted(runs, key=lambda each: each.seconds)[len(runs) // 2]


def best_by_hand(settings: Settings, trial: Trial) -> str:
    files = ["\n".join(as_lines(changes)) for changes in trial.by_hand]
    runs = {file: run_with(settings, trial, f"hand{n}", file) for n, file in enumerate(files)}
    return min((file for file in files if runs[file].result), key=lambda file: runs[file].seconds)


def score_of(settings: Settings, trial: Trial) -> Score:
    first = run_with(settings, trial, "first", "")
    written = subprocess.check_output([settings.analyzer, "tune", first.log], text=True)
    if not trial.by_hand:
        return Score(trial, first, setting_lines(written), first, first)
    files = {"tuned": written, "best": best_by_hand(settings, trial)}
    runs: dict[str, list[Run]] = {name: [] for name in files}
    for turn in range(settings.rounds):
        for name, file in files.items():
            runs[name].append(run_with(settings, trial, f"{name}{turn}", file))
    return Score(trial, first, setting_lines(written), *map(median_run, runs.values()))


def row_of(score: Score) -> list[str]:
    runs = score.first, score.tuned, score.best
    written = [f"`{line.split()[0].rpartition('.')[2]}={line.split()[1]}`" for line in score.lines]
    return [
        f"`{score.trial.name}`",
        *(f"{each.seconds:.1f} s" if each.result else "failed" for each in runs),
        f"{score.tuned.seconds / score.best.seconds:.2f}",
        ", ".join(written) or "nothing",
    ]


def run_on_spark(settings: Settings, card: Scorecard) -> None:
    scores = [score_of(settings, each) for each in TRIALS if each.name in settings.mistakes]
    if not scores:
        return
    print_table(["Job", "First", "Tuned", "By hand", "Ratio", "Written"], map(row_of, scores))
    card.begin("tune Spark", f"{len(scores)} of {len(TRIALS)} jobs")
    card.exactly("wrong or no result", sum(s.tuned.result != s.best.result for s in scores), 0)
    slower = [s for s in scores if s.first.result and s.tuned.seconds > s.first.seconds]
    card.exactly("slower", len(slower), 0)
    ratios = [each.tuned.seconds / each.best.seconds for each in scores]
    card.at_most("over best by hand", max(ratios), MOST_TIMES_BEST)
    card.exactly("needless lines", sum(len(s.lines) for s in scores if not s.trial.by_hand), 0)


def run(settings: Settings, card: Scorecard) -> None:
    run_on_spark(settings, card)
    if TOIL_TRIAL in settings.mistakes:
        tune_toil.run(settings, card)
