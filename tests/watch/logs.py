"""Writes the pieces of a Spark log and of a Toil store, as a running job would."""

import json
import pickle
import time
import uuid
from pathlib import Path
from typing import Any

START_MS = int(time.time() * 1000) - 60_000


def append(path: Path, text: str | bytes) -> None:
    with path.open("ab") as file:
        file.write(text.encode() if isinstance(text, str) else text)


def event(name: str, fields: dict[str, Any]) -> str:
    return json.dumps({"Event": f"SparkListener{name}"} | fields, separators=(",", ":")) + "\n"


def stage(tasks: int) -> dict[str, Any]:
    return {"Stage ID": 0, "Stage Name": "count", "Number of Tasks": tasks}


def spark_start(tasks: int, name: str = "nightly") -> str:
    job = {"Job ID": 0, "Submission Time": START_MS, "Stage Infos": [stage(tasks)]}
    return (
        event("LogStart", {"Spark Version": "4.0.0"})
        + event("ApplicationStart", {"App Name": name, "App ID": "app-1", "Timestamp": START_MS})
        + event("JobStart", job | {"Stage IDs": [0]})
    )


def task_start(index: int) -> str:
    info = {"Task ID": index, "Index": index, "Launch Time": START_MS, "Executor ID": "1"}
    return event("TaskStart", {"Stage ID": 0, "Task Info": info})


def task_end(index: int, seconds: int = 2) -> str:
    info = json.loads(task_start(index))["Task Info"] | {"Finish Time": START_MS + seconds * 1000}
    reason = {"Reason": "Success"}
    return event("TaskEnd", {"Stage ID": 0, "Task End Reason": reason, "Task Info": info})


def tasks(*indexes: int) -> str:
    return "".join(task_start(index) + task_end(index) for index in indexes)


def spark_end(tasks: int) -> str:
    end_ms = START_MS + 59_000
    times = {"Submission Time": START_MS, "Completion Time": end_ms}
    result = {"Result": "JobSucceeded"}
    return (
        event("StageCompleted", {"Stage Info": stage(tasks) | times})
        + event("JobEnd", {"Job ID": 0, "Completion Time": end_ms, "Job Result": result})
        + event("ApplicationEnd", {"Timestamp": end_ms})
    )


class PythonObject:
    def __init__(self, **attributes: Any) -> None:
        self.__dict__.update(attributes)


class ToilStore:
    def __init__(self, top: Path, restarts: int = 0) -> None:
        self.top = top
        config = PythonObject(defaultCores=1, workflowAttemptNumber=restarts)
        self.write("files/shared/config.pickle", pickle.dumps(config))
        self.write("files/shared/rootJobStoreID", b"kind-index/instance-0")
        self.write("files/shared/pid.log", b"1")
        (top / "stats/inbox").mkdir(parents=True)

    def write(self, name: str, content: bytes) -> None:
        """Write a file in one step, as Toil does."""
        path = self.top / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".new").write_bytes(content)
        path.with_suffix(".new").rename(path)

    def describe(
        self, function: str, number: int, phases: list[set[str]] | None = None, ran: bool = False
    ) -> str:
        """Write the description of a job, and return its id."""
        job_id = f"kind-{function}/instance-{number}"
        description = PythonObject(
            jobName=function,
            unitName=f"{function}{number}",
            displayName="JobFunctionWrappingJob",
            _body=None if ran else ("file", "module"),
            successor_phases=phases or [],
        )
        self.write(f"jobs/{job_id}/job", pickle.dumps(description))
        return job_id

    def record(self, content: dict[str, Any]) -> None:
        self.write(f"stats/inbox/stats{uuid.uuid4().hex}", json.dumps(content).encode())

    def finish_job(self, function: str, seconds: int) -> None:
        job = {"class_name": f"JobFunctionWrappingJob.flow.{function}", "time": seconds}
        self.record({"jobs": [job | {"start": START_MS / 1000}], "workers": {"time": seconds}})

    def finish(self, outcome: str) -> None:
        self.record({"total_time": 59, "total_clock": 1})
        self.write(f"files/shared/{outcome}.log", b"")
