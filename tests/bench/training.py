"""Run real PyTorch jobs with one fault each, and again with the fix that the advice names.

The first finding must be the fault, and the fixed job must be faster and lack that finding.
training_job.py describes the jobs.
"""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scorecard import Scorecard, print_table
from settings import BENCH, Settings

LEAST_GAIN = 1.15
LARGE_MODEL = "--ranks=2 --weights=4000000 --bucket-cap-mb=1000"


@dataclass
class Trial:
    name: str
    job: str
    fix: str  # options that replace the job's
    title: str  # of the first finding
    advised: str  # a word of its advice, which names the fix


TRIALS = [
    Trial(
        "slow-loader",
        "--read-ms=5 --slow-rank=2",
        "--workers=4",
        "The others wait for the data loader of rank 2",
        "num_workers",
    ),
    Trial(
        "slow-loaders",
        "--read-ms=5",
        "--workers=4",
        "Training waits for the data loader",
        "num_workers",
    ),
    Trial(
        "no-loader",
        "--read-ms=5 --no-loader",
        "--loader --workers=4",
        "Much time is spent outside PyTorch's operators",
        "DataLoader with workers",
    ),
    Trial(
        "long-batches",
        "--batch-factor=2 --slow-rank=1",
        "--batch-factor=1",
        "Uneven load on rank 1",
        "batches' lengths",
    ),
    Trial(
        "varying-lengths",
        "--long-samples=on-one-rank",
        "--long-samples=spread",
        "The steps wait for one rank after another",
        "pack the samples by length",
    ),
    Trial(
        "one-bucket",
        LARGE_MODEL,
        "--bucket-cap-mb=15",
        "Exposed communication in all_reduce",
        "bucket_cap_mb",
    ),
    Trial(
        "no-accumulation",
        LARGE_MODEL,
        "--accumulate=4",
        "Exposed communication in all_reduce",
        "no_sync",
    ),
    Trial(
        "few-micro-batches",
        "--ranks=2 --layers 4 4 --micro-batches=1",
        "--micro-batches=8",
        "A large pipeline bubble",
        "n_microbatches",
    ),
    Trial(
        "uneven-stages",
        "--ranks=2 --layers 2 6 --micro-batches=8",
        "--layers 4 4",
        "Uneven load on rank 1",
        "move layers",
    ),
]


def train(folder: Path, options: str) -> float:
    """Write the job's traces to the folder, and return its seconds per sample."""
    print(f"training {folder.name}", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    # PyTorch is installed for the Python that lies beside its own program.
    python = Path(shutil.which("torchrun") or "").with_name("python")
    command = [str(python), str(BENCH / "training_job.py"), *options.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"bench: the job {folder.name} failed: {done.stderr}")
    return float(done.stdout)


def warnings_in(folder: Path, settings: Settings) -> list[dict[str, Any]]:
    command = [settings.analyzer, "--format=json", str(folder)]
    findings = json.loads(subprocess.check_output(command))["runs"][0]["findings"]
    return [each for each in findings if each["severity"] != "info"]


def run(settings: Settings, card: Scorecard) -> None:
    rows = []
    for trial in TRIALS:
        faulty = settings.cache / "training" / trial.name
        fixed = faulty.with_name(f"{trial.name}-fixed")
        gain = train(faulty, trial.job) / train(fixed, f"{trial.job} {trial.fix}")
        first = (warnings_in(faulty, settings) or [{}])[0]
        card.begin(trial.name, first.get("title", "no finding"))
        card.require("first finding", first.get("title") == trial.title)
        card.require("advice", trial.advised in first.get("advice", ""))
        card.at_least("gain", gain, LEAST_GAIN)
        left = [each["title"] for each in warnings_in(fixed, settings)]
        card.require("finding is gone", trial.title not in left)
        rows.append([trial.name, f"{first.get('share', 0):.0%}", f"{1 - 1 / gain:.0%}"])
    print_table(["Job", "Predicted cost", "Saved by the fix"], rows)
