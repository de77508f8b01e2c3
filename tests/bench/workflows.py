"""Run real Snakemake, GNU parallel and Cromwell, and read what they wrote.

Snakemake then runs again with the profile that `analyzer tune` wrote, and GNU parallel with its
jobs in the order that the advice gives. None of the three listens on a socket here.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from real_spark import report
from scorecard import Scorecard
from settings import Settings

SAMPLES = 4
LEAST_GAIN = 1.15
# Each job holds some memory and keeps one core busy.
WORK = """\
import sys, time
held = bytearray(b"x") * (int(sys.argv[1]) << 20)
while time.process_time() < float(sys.argv[2]):
    pass
"""
# Each job reserves both cores and most of the memory, so the jobs run one at a time.
SNAKEFILE = f"""\
rule merge:
    input: expand("out/{{sample}}.txt", sample=range(1, {SAMPLES + 1}))
    output: "requests.txt"
    benchmark: "benchmarks/merge/all.tsv"
    shell: "python3 work.py 40 2 && cat {{input}} > {{output}}"

rule align:
    output: "out/{{sample}}.txt"
    benchmark: "benchmarks/align/{{sample}}.tsv"
    threads: 2
    resources: mem_mb=6000
    shell: "python3 work.py 300 12 && echo {{threads}} {{resources.mem_mb}} > {{output}}"
"""
WORKFLOW = f"""\
version 1.0
workflow greetings {{
  scatter (number in range({SAMPLES})) {{ call greet {{ input: number = number }} }}
}}
task greet {{
  input {{ Int number }}
  command <<< sleep 2; test ~{{number}} != 2 >>>
}}
"""


def run_in(folder: Path, *command: str) -> tuple[bool, float]:
    """Return whether the command succeeded, and its seconds."""
    print(f"running {command[0]}", file=sys.stderr)
    start = time.monotonic()
    environment = os.environ | {"HOME": str(folder)}
    done = subprocess.run(command, cwd=folder, env=environment, check=False, capture_output=True)
    return done.returncode == 0, time.monotonic() - start


def judge_snakemake(settings: Settings, card: Scorecard, folder: Path) -> None:
    (folder / "Snakefile").write_text(SNAKEFILE)
    (folder / "work.py").write_text(WORK)
    (folder / "tuned").mkdir()
    command = ["snakemake", "--forceall", "--cores=2", "--resources=mem_mb=8000"]
    card.begin("Snakemake", "jobs that ask for 2 threads and 6,000 MB")
    has_ended, first_s = run_in(folder, *command)
    card.require("first run ends", has_ended)
    benchmarks = shutil.copytree(folder / "benchmarks", folder / "first/benchmarks")
    counts = {row["group"]: int(row["count"]) for row in report(settings, benchmarks)}
    card.require("jobs by rule", counts == {"align": SAMPLES, "merge": 1})

    profile = folder / "tuned/config.yaml"
    subprocess.run([settings.analyzer, "tune", benchmarks, "-o", profile], check=True)
    has_ended, tuned_s = run_in(folder, *command, "--profile=tuned")
    card.require("tuned run ends", has_ended)
    threads, mem_mb = map(int, (folder / "requests.txt").read_text().split()[:2])
    card.show("requests", f"{threads} thread and {mem_mb} MB")
    peak = max(int(row["peak_bytes"]) for row in report(settings, benchmarks, "--report=usage"))
    card.require("peaks fit", peak <= mem_mb * 1e6)
    card.show("wall time", f"{first_s:.0f} s before, and {tuned_s:.0f} s after")
    card.at_least("times as fast", first_s / tuned_s, LEAST_GAIN)


def judge_parallel(settings: Settings, card: Scorecard, folder: Path) -> None:
    seconds = ["1"] * 24 + ["8"]
    command = ["parallel", "--jobs=4", "--joblog=job.log", "sleep", ":::"]
    card.begin("GNU parallel", "one long job, which starts last")
    _, first_s = run_in(folder, *command, *seconds)
    log = shutil.copy(folder / "job.log", folder / "first.log")
    card.exactly("jobs", int(report(settings, Path(log))[0]["count"]), len(seconds))
    kinds = [row["kind"] for row in report(settings, Path(log), "--report=findings")]
    card.require("finds skew", kinds[:1] == ["skew"])
    _, sorted_s = run_in(folder, *command, *reversed(seconds))
    card.at_least("times as fast", first_s / sorted_s, LEAST_GAIN)


def judge_cromwell(settings: Settings, card: Scorecard, folder: Path) -> None:
    (folder / "greetings.wdl").write_text(WORKFLOW)
    (folder / "options.json").write_text('{"workflow_failure_mode": "ContinueWhilePossible"}')
    card.begin("Cromwell", "a scatter in which one shard fails")
    run_in(folder, "cromwell", "run", "greetings.wdl", "-o", "options.json", "-m", "metadata.json")
    (overview,) = report(settings, folder / "metadata.json", "--report=overview")
    card.exactly("jobs", int(overview["tasks"]), SAMPLES)
    card.exactly("failed jobs", int(overview["failed"]), 1)
    card.require("the run failed", overview["outcome"] == "failed")


def run(settings: Settings, card: Scorecard) -> None:
    for judge in judge_snakemake, judge_parallel, judge_cromwell:
        folder = settings.cache.resolve() / "workflows" / judge.__name__
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        judge(settings, card, folder)
