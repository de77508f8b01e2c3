"""A Toil workflow whose jobs ask for far more than they use, for the section `tune`.

Usage: python toil_workflow.py python TOIL_OPTION...   uses tuned.py, if the current folder has one
       python toil_workflow.py cwl RUNNER_ARGUMENT...  stands in for toil-cwl-runner
       python toil_workflow.py work                    does one job's work
"""

import contextlib
import hashlib
import os
import runpy
import sys
from typing import Any

GENEROUS = {"cores": 2, "memory": "8Gi", "disk": "1Gi"}
SAMPLES = 5


def work() -> str:
    """Keep one core busy for over 10 s, with 300 MiB in memory."""
    reads = b"ACGT" * (75 << 20)
    digest = hashlib.sha256()
    while sum(os.times()[:2]) < 12:
        digest.update(reads)
    return digest.hexdigest()


def align(_job: Any) -> None:
    work()


def index(job: Any, requests: dict[str, Any]) -> None:
    work()
    for _ in range(SAMPLES):
        job.addChildJobFn(align, **requests.get("align", GENEROUS))


def run_toil(language: str, arguments: list[str]) -> int:
    import toil.common  # type: ignore[import]
    from toil.job import Job  # type: ignore[import]

    # Toil's leader listens for log messages on every interface, and no option turns that off.
    toil.common.RealtimeLogger = lambda *_, **__: contextlib.nullcontext()
    if language == "cwl":
        from toil.cwl import cwltoil  # type: ignore[import]

        return int(cwltoil.main(arguments))
    requests = runpy.run_path("tuned.py")["REQUESTS"] if os.path.exists("tuned.py") else {}
    with toil.common.Toil(Job.Runner.getDefaultArgumentParser().parse_args(arguments)) as leader:
        leader.start(Job.wrapJobFn(index, requests, **requests.get("index", GENEROUS)))
    return 0


if __name__ == "__main__":
    if sys.argv[1] == "work":
        print(work())
    else:
        sys.exit(run_toil(sys.argv[1], sys.argv[2:]))
