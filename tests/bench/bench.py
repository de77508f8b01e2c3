#!/usr/bin/env python3
"""Measure the analyzer against its speed targets. Exit 1: a target is missed.

race        beside Boost.JSON alone and DuckDB
small       the shipped samples
growth      ten times the events
dimensions  ten times the groups, stages, joins, names, ranks, or cases for each rule
damage      files that are damaged throughout
compressed  a Spark log in gzip, zstd and Spark's lz4
archive     2,000 Spark logs in 400 folders, as one .tgz
fleet       10,000 small runs, on one core and two and with a cache
sacct       a million rows of Slurm's accounting, through a mapping
traces      PyTorch traces of eight ranks, 200 MB each
watch       the share of a core that --watch takes on large logs; runs only when named
notebook    a million events in Python, pandas and Polars; runs only when named
page        the HTML report in Chromium, the trace and SQL; runs only when named
large       one file of over 4 GiB; runs only when named
scaling     the report of that name against real Spark on 2, 4 and 8 slots; only when named
advice      real Spark jobs with one mistake each, beside their fixed twins; only when named
tune        real Spark jobs and Toil workflows, run again on what tune writes; only when named
workflows   real Snakemake, GNU parallel and Cromwell; only when named
training    real PyTorch jobs with one fault each, run again with the advised fix; only when named
cluster     the fleet's job on real Spark with two executors; only when named

Times are medians of whole processes that take turns, with the input in the page cache. The
generated inputs are synthetic. advice and tune keep Spark's logs in the cache, and run a job again
only when its code, its settings or its tables' code has changed.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import advice
import archive
import compressed
import damage
import dimensions
import fleet
import growth
import large
import notebook
import page
import race
import sacct
import scaling
import small
import traces
import training
import tune
import watch
import workflows
from bad_settings import TOIL_TRIAL, TRIALS
from mistakes import MISTAKES
from scorecard import Scorecard
from settings import ROOT, STANDARD_EVENTS, Settings

SECTIONS = {
    "race": race.run,
    "small": small.run,
    "growth": growth.run,
    "dimensions": dimensions.run,
    "damage": damage.run,
    "compressed": compressed.run,
    "archive": archive.run,
    "fleet": fleet.run,
    "sacct": sacct.run,
    "traces": traces.run,
    "watch": watch.run,
    "notebook": notebook.run,
    "page": page.run,
    "large": large.run,
    "scaling": scaling.run,
    "advice": advice.run,
    "tune": tune.run,
    "workflows": workflows.run,
    "training": training.run,
    "cluster": fleet.run_on_spark,
}
ON_REAL_SPARK = ["scaling", "advice", "tune", "cluster"]
ONLY_WHEN_NAMED = ["watch", "notebook", "page", "large", "workflows", "training", *ON_REAL_SPARK]


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    cache = Path(tempfile.gettempdir(), "analyzer-race")
    formats = sorted({*STANDARD_EVENTS, *(each.format for each in dimensions.DIMENSIONS)})
    add("sections", nargs="*", metavar="SECTION", help="by default, all but the last ten")
    add("--format", action="append", choices=formats, help="only this one; may be repeated")
    add("--log", action="append", type=Path, default=[], help="a further Spark log for compressed")
    add(
        "--mistake", action="append", default=[], help="only this job of advice or tune; repeatable"
    )
    add("--record-again", action="store_true", help="advice and tune ignore the cached logs")
    add("--rounds", type=int, default=3, help="how often each command runs (3)")
    add("--scale", type=float, default=1, help="multiplies the generated inputs' sizes (1)")
    add("--seed", type=int, default=1, help="of the generated inputs (1)")
    add("--cache", type=Path, default=cache, help="keeps the generated inputs (%(default)s)")
    add("--analyzer", default=str(ROOT / "build/bin/analyzer"), help="the program to measure")
    add("--duckdb", default="duckdb", help="DuckDB's command-line program, for race")
    return parser


def parse_arguments() -> tuple[list[str], Settings]:
    parser = command_line()
    options = parser.parse_intermixed_args()
    sections = options.sections or [name for name in SECTIONS if name not in ONLY_WHEN_NAMED]
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"unknown section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    mistakes = [each.name for each in MISTAKES] + [each.name for each in TRIALS] + [TOIL_TRIAL]
    if unknown := set(options.mistake) - set(mistakes):
        parser.error(f"unknown mistake {unknown.pop()}; choose from {', '.join(mistakes)}")
    if (options.mistake or options.record_again) and not {"advice", "tune"} & set(sections):
        parser.error("--mistake and --record-again need the section advice or tune")
    if options.rounds < 1 or options.scale <= 0:
        parser.error("--rounds and --scale must be positive")
    if options.log and "compressed" not in sections:
        parser.error("--log needs the section compressed")
    for log in options.log:
        if not log.is_file():
            parser.error(f"{log} is not a file")
    if not shutil.which(options.analyzer):
        parser.error(f"no program at {options.analyzer}")
    if "race" in sections and not shutil.which(options.duckdb):
        parser.error(
            "race needs DuckDB: put duckdb on PATH, pass --duckdb, or put micromamba on PATH "
            "so that ./dev bench installs it"
        )
    if set(ON_REAL_SPARK) & set(sections) and not shutil.which("spark-submit"):
        parser.error(
            "scaling, advice, tune and cluster need spark-submit on PATH, or micromamba for "
            "./dev bench to install it"
        )
    if "tune" in sections and not shutil.which("toil"):
        parser.error("tune needs toil on PATH, or micromamba for ./dev bench to install it")
    if "training" in sections and not shutil.which("torchrun"):
        parser.error("training needs torchrun on PATH, or micromamba for ./dev bench to install it")
    return sections, Settings(
        analyzer=options.analyzer,
        duckdb=options.duckdb,
        cache=options.cache,
        seed=options.seed,
        scale=options.scale,
        rounds=options.rounds,
        named_formats=options.format or [],
        logs=options.log,
        mistakes=options.mistake or mistakes,
        record_again=options.record_again,
    )


def main() -> int:
    sections, settings = parse_arguments()
    settings.cache.mkdir(parents=True, exist_ok=True)
    card = Scorecard()
    try:
        for section in sections:
            SECTIONS[section](settings, card)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
    if not card.judged:
        sys.exit("bench: these sections measure none of these formats")
    print(card.verdict())
    return 1 if card.missed else 0


if __name__ == "__main__":
    sys.exit(main())
