"""Run a real Toil workflow that asks for too much, tune it, and run it on what was written.

Toil does not record a job's request of memory, so its share is computed from the two requests.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from real_spark import report, wall_s
from scorecard import Scorecard
from settings import BENCH, Settings

WORKFLOW = str(BENCH / "toil_workflow.py")
GENEROUS_BYTES = 8 << 30
MOST_RESERVED_SHARE = 0.5


def write_cwl(folder: Path) -> None:
    """Write the same scatter as the Python workflow's, in CWL's JSON form."""
    tool = {
        "cwlVersion": "v1.2",
        "class": "CommandLineTool",
        "requirements": {"ResourceRequirement": {"coresMin": 2, "ramMin": GENEROUS_BYTES >> 20}},
        "baseCommand": [sys.executable, WORKFLOW, "work"],
        "inputs": {"sample": "int"},
        "outputs": [],
    }
    step = {"run": "align.cwl", "in": {"sample": "samples"}, "scatter": "sample", "out": []}
    workflow = {
        "cwlVersion": "v1.2",
        "class": "Workflow",
        "requirements": {"ScatterFeatureRequirement": {}},
        "inputs": {"samples": {"type": "int[]", "default": [1, 2, 3, 4, 5]}},
        "outputs": [],
        "steps": {"align": step},
    }
    (folder / "align.cwl").write_text(json.dumps(tool))
    (folder / "main.cwl").write_text(json.dumps(workflow))


def python_of_toil() -> str:
    return str(Path(shutil.which("toil") or "").parent / "python")


def copy_cwltool_sources(folder: Path) -> None:
    """Toil's workers cannot unpickle the compiled classes of conda-forge's cwltool."""
    command = [python_of_toil(), "-c", "import cwltool; print(cwltool.__path__[0])"]
    package = subprocess.check_output(command, text=True).strip()
    shutil.copytree(package, folder / "cwltool", ignore=shutil.ignore_patterns("*.so"))


def run_workflow(language: str, store: Path, options: list[str]) -> bool:
    command = [python_of_toil(), WORKFLOW, language, "--stats", "--retryCount=0", *options]
    if language == "cwl":
        command += ["--no-container", f"--jobStore={store}", "main.cwl"]
    else:
        command.append(str(store))
    print(f"running the workflow in {language}, {store.name}", file=sys.stderr)
    environment = os.environ | {"TOIL_HISTORY": "0"}
    environment["HOME"] = environment["PYTHONPATH"] = str(store.parent)
    done = subprocess.run(
        command, cwd=store.parent, env=environment, check=False, capture_output=True, text=True
    )
    if done.returncode != 0:
        print(done.stderr, file=sys.stderr)
    return done.returncode == 0


def total(rows: list[dict[str, str]], column: str) -> float:
    return sum(float(row[column]) for row in rows)


def judge(settings: Settings, card: Scorecard, language: str, folder: Path) -> None:
    first, second = folder / "first", folder / "tuned"
    file = folder / ("tuned.yml" if language == "cwl" else "tuned.py")
    card.begin(f"tune Toil in {language}", "jobs that ask for 2 cores and 8 GiB")
    card.require("first run ends", run_workflow(language, first, []))
    subprocess.run([settings.analyzer, "tune", first, "-o", file], check=True)
    overrides = [f"--overrides={file}"] if language == "cwl" else []
    card.require("tuned run ends", run_workflow(language, second, overrides))

    requested = {
        row["group"]: float(row["suggested"])
        for row in report(settings, first, "--report=tuning")
        if row["setting"] == "requested_memory"
    }
    before, after = (report(settings, store, "--report=usage") for store in (first, second))
    fits = all(float(row["peak_bytes"]) <= requested[row["group"]] for row in after)
    card.require("peaks fit", fits)
    times = (f"{wall_s(settings, store):.0f} s" for store in (first, second))
    card.show("wall time", " before, and ".join(times) + " after")
    # The jobs work for a fixed time, so the requests are compared at the first run's durations.
    cores = {row["group"]: float(row["requested_cores"]) for row in after}
    core_hours = sum(float(row["total_ns"]) / 3600e9 * cores[row["group"]] for row in before)
    card.at_most("cores reserved", core_hours / total(before, "core_hours"), MOST_RESERVED_SHARE)
    byte_ns = sum(float(row["total_ns"]) * requested[row["group"]] for row in before)
    memory_share = byte_ns / (total(before, "total_ns") * GENEROUS_BYTES)
    card.at_most("memory reserved", memory_share, MOST_RESERVED_SHARE)


def run(settings: Settings, card: Scorecard) -> None:
    for language in "python", "cwl":
        folder = settings.cache.resolve() / "tune" / f"toil-{language}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        if language == "cwl":
            write_cwl(folder)
            copy_cwltool_sources(folder)
        judge(settings, card, language, folder)
