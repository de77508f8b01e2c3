"""Tests `analyzer --watch` on logs that grow. Usage: ANALYZER=PROGRAM watch_test.py [TEST...]

The tests mostly wait for the watch's next look at its log, so they all run at once.
"""

import csv
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import Watch, ordinary, wait_until
from logs import ToilStore, append, spark_end, spark_start, task_end, task_start, tasks

JOBLOG = "Seq\tHost\tStarttime\tJobRuntime\tSend\tReceive\tExitval\tSignal\tCommand\n"


def zstd(text: str) -> bytes:
    return subprocess.check_output(["zstd", "-c"], input=text.encode())


def test_a_terminal_follows_spark_until_its_log_is_renamed(folder: Path) -> None:
    log = folder / "app.inprogress"
    log.write_text(spark_start(4) + tasks(0) + task_start(1) + task_end(1)[:40])
    with Watch(folder, log.name, lines=40) as watch:
        watch.expect("1 task has finished, 1 is running and 2 are to come")
        assert re.search(r"0\.0 +count +1 of 4 +██░{8} +1 +2\.00 s", watch.frame)
        append(log, task_end(1)[40:] + tasks(2, 3))
        watch.expect("4 tasks have finished")
        append(log, spark_end(4))
        log.rename(folder / "app")
        assert watch.exit_code() == 0
        assert watch.last_words == ordinary(folder, "app")
        assert "warning:" not in watch.output.removesuffix(watch.last_words)


def test_a_straggler_ages_while_the_log_is_silent(folder: Path) -> None:
    (folder / "app").write_text(spark_start(2) + tasks(0) + task_start(1))
    with Watch(folder, "app", lines=40) as watch:
        row = r"1\.0 in stage 0\.0 +executor 1 .* 2\.00 s +([\d.]+)×"
        watch.expect(row)
        first = float(re.findall(row, watch.frame)[0])
        assert first >= 30  # the task began a minute ago, and its peer took 2 s
        watch.wait_until(lambda: float(re.findall(row, watch.frame)[0]) > first)


def test_the_tasks_of_an_abandoned_log_do_not_age(folder: Path) -> None:
    (folder / "app").write_text(spark_start(2) + tasks(0) + task_start(1))
    os.utime(folder / "app", (1e9, 1e9))
    with Watch(folder, "app", lines=40) as watch:
        watch.expect(r"The records span 2\.00 s")
        assert "so the job may have died" in watch.frame
        assert re.search(r"executor 1 +2\.00 s +2\.00 s +1\.0×", watch.frame)


def test_a_rolling_log_grows_by_unfinished_frames_and_new_parts(folder: Path) -> None:
    log = folder / "eventlog_v2_app-1"
    log.mkdir()
    (log / "appstatus_app-1.inprogress").touch()
    (log / "events_1_app-1.zstd").touch()
    with Watch(folder, log.name) as watch:
        watch.expect("No run has begun")
        second_frame = zstd(tasks(1))
        append(log / "events_1_app-1.zstd", zstd(spark_start(3) + tasks(0)) + second_frame[:20])
        watch.expect("1 task has finished")
        append(log / "events_1_app-1.zstd", second_frame[20:])
        append(log / "events_2_app-1.zstd", zstd(tasks(2) + spark_end(3)))
        (log / "appstatus_app-1.inprogress").rename(log / "appstatus_app-1")
        assert watch.exit_code() == 0
        assert watch.output.endswith("\n\n" + ordinary(folder, log.name))
        assert "analyzer: warning" not in watch.output
        assert "\x1b" not in watch.output


def test_damage_in_the_middle_is_reported_and_fails_strict(folder: Path) -> None:
    log = folder / "app"
    log.write_text(spark_start(2) + tasks(0) + '{"Event":"SparkListenerTask\n' + tasks(1))
    with Watch(folder, "app", "--strict") as watch:
        watch.expect("warning: app: line 6, .*skipped a damaged line")
        append(log, spark_end(2))
        os.utime(log, (1e9, 1e9))
        assert watch.exit_code() == 1


def test_a_corrupt_frame_is_reported(folder: Path) -> None:
    (folder / "app.zstd").write_bytes(zstd(spark_start(9) + tasks(0, 1, 2)) + b"not a frame" * 9)
    with Watch(folder, "app.zstd") as watch:
        watch.expect("warning: app.zstd: the zstd stream is corrupt")


def test_a_gate_judges_the_final_result(folder: Path) -> None:
    log = folder / "app"
    log.write_text(spark_start(9) + tasks(*range(8)) + task_start(8))
    with Watch(folder, "app", "--fail-on=warning", "--format=csv") as watch:
        watch.expect("The result follows when the job has ended")
        append(log, task_end(8, seconds=58) + spark_end(9))
        assert watch.exit_code() == 3
        assert watch.output.count("group,key,label") == 1


def test_a_replaced_log_is_read_anew(folder: Path) -> None:
    (folder / "app").write_text(spark_start(9) + tasks(0, 1, 2))
    with Watch(folder, "app") as watch:
        watch.expect("3 tasks have finished")
        (folder / "app").write_text(spark_start(9, "second") + tasks(0))
        watch.expect("second: app .*\n.* 1 task has finished")


def test_a_folder_is_followed_from_before_its_run(folder: Path) -> None:
    (folder / "logs").mkdir()
    with Watch(folder, "logs") as watch:
        watch.expect("No run has begun in logs yet")
        (folder / "logs/old").write_text(spark_start(1, "old") + tasks(0) + spark_end(1))
        assert watch.exit_code() == 0
        assert watch.output.endswith(ordinary(folder, "logs"))


def test_only_the_unfinished_runs_of_a_folder_are_shown(folder: Path) -> None:
    (folder / "old").write_text(spark_start(1, "earlier") + tasks(0) + spark_end(1))
    (folder / "new").write_text(spark_start(1))
    with Watch(folder, ".") as watch:
        watch.expect("No task has finished yet; 1 is to come")
        assert "earlier" not in watch.output
        append(folder / "new", tasks(0) + spark_end(1))
        assert watch.exit_code() == 0
        assert watch.output.endswith(ordinary(folder, "."))


def test_a_dead_log_neither_hides_a_live_job_nor_outlasts_it(folder: Path) -> None:
    (folder / "a.inprogress").write_text(spark_start(1, "killed"))
    os.utime(folder / "a.inprogress", (1e9, 1e9))
    (folder / "b").write_text(spark_start(1))
    with Watch(folder, ".", lines=24) as watch:
        watch.expect("nightly")
        assert "killed" not in watch.output
        append(folder / "b", tasks(0) + spark_end(1))
        assert watch.exit_code() == 0
        assert "Succeeded in 59.0 s" in watch.last_words


def test_a_log_that_is_named_by_a_uri_is_followed_to_its_final_name(folder: Path) -> None:
    log = folder / "app.inprogress"
    log.write_text(spark_start(2) + tasks(0))
    with Watch(folder, log.as_uri()) as watch:
        watch.expect("1 task has finished")
        append(log, tasks(1) + spark_end(2))
        log.rename(folder / "app")
        assert watch.exit_code() == 0
        assert watch.output.endswith(ordinary(folder, (folder / "app").as_uri()))


def test_half_of_an_indented_document_is_waited_for(folder: Path) -> None:
    event = {"ph": "X", "name": "f", "ts": 0, "dur": 5}
    text = json.dumps({"otherData": {}, "traceEvents": [event]}, indent=1)
    (folder / "trace.json").write_text(text[:10])
    with Watch(folder, "trace.json") as watch:
        watch.expect("No run has begun")
        append(folder / "trace.json", text[10:])
        assert watch.exit_code() == 0


def test_a_table_leaves_out_its_half_written_row(folder: Path) -> None:
    log = folder / "job.log"
    log.write_text(JOBLOG + "1\t:\t1700000000\t2\t0\t0\t0\t0\tgzip a\n2\t:\t17000")
    with Watch(folder, log.name, lines=24) as watch:
        watch.expect("1 job has finished")
        assert "does not say whether the job has ended" in watch.frame
        append(log, "00001\t2\t0\t0\t1\t0\tgzip b\n")
        watch.expect("1 job has finished and 1 has failed")
        assert "skipped" not in watch.output


def test_json_lines_leave_out_their_half_written_document(folder: Path) -> None:
    span = {"name": "get", "spanId": "1", "startTimeUnixNano": "5", "endTimeUnixNano": "9"}
    line = json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]})
    (folder / "spans.jsonl").write_text(f"{line}\n{line[:30]}")
    with Watch(folder, "spans.jsonl") as watch:
        watch.expect("1 span has finished")
        assert "warning" not in watch.output


def test_a_trace_ends_with_its_json(folder: Path) -> None:
    trace = folder / "trace.json"
    trace.write_text('{"traceEvents": [{"ph": "X", "name": "f", "ts": 0, "dur": 5}, {"ph": ')
    with Watch(folder, trace.name) as watch:
        watch.expect("1 call has finished")
        append(trace, '"X", "name": "g", "ts": 5, "dur": 5}]}')
        assert watch.exit_code() == 0
        assert "warning" not in watch.output


def test_a_frame_fits_the_terminal_and_an_interrupt_prints_all(folder: Path) -> None:
    (folder / "app").write_text(spark_start(9, "a\x1b]0;b\x07") + tasks(0, 1) + task_start(2))
    with Watch(folder, "app", lines=10) as watch:
        watch.expect(r"  \.\.\.\nCtrl-C ends the watch")
        assert watch.frame.count("\n") == 9
        watch.resize(50, 60)
        watch.expect("Stages by task time")
        assert max(map(len, watch.frame.splitlines())) <= 60
        watch.resize(10, 80)
        watch.expect(r"  \.\.\.\n")
        watch.process.send_signal(signal.SIGTERM)
        assert watch.exit_code() == -signal.SIGTERM
        assert watch.last_words.startswith(r"a\x1b]0;b\x07: app (spark)")
        assert "Stages by task time" in watch.last_words
        assert "\x1b]" not in watch.output


def rewrite_until_the_end(folder: Path, name: str, tasks_in: Callable[[Path], int]) -> None:
    log, output = folder / "app", folder / name
    log.write_text(spark_start(2) + tasks(0))
    with Watch(folder, "app", "-o", name) as watch:
        wait_until(output.exists)
        assert tasks_in(output) == 1
        with output.open("rb") as first:
            append(log, tasks(1) + spark_end(2))
            assert watch.exit_code() == 0
            assert os.fstat(first.fileno()).st_nlink == 0, "it was changed in place"
        assert tasks_in(output) == 2


def test_json_is_rewritten(folder: Path) -> None:
    def tasks_in(path: Path) -> int:
        run = json.loads(path.read_text())["runs"][0]
        assert ("progress" in run["reports"]) != run["complete"]
        overview = ordinary(folder, path.name, "--report=overview", "--format=csv")
        return int(next(csv.DictReader(overview.splitlines()))["tasks"])

    rewrite_until_the_end(folder, "out.json", tasks_in)
    assert (folder / "out.json").read_text() == ordinary(folder, "app", "--format=json")


def test_a_database_is_rewritten(folder: Path) -> None:
    def tasks_in(path: Path) -> int:
        return int(sqlite3.connect(path).execute("SELECT tasks FROM runs").fetchone()[0])

    rewrite_until_the_end(folder, "out.db", tasks_in)


def test_a_page_reloads_itself_until_the_end(folder: Path) -> None:
    def tasks_in(path: Path) -> int:
        page = path.read_text()
        assert (re.search('"reloads": ?true', page) is not None) == ("1 task has finished" in page)
        return int(re.findall(r"(\d) tasks? on 1 executor", page)[0])

    rewrite_until_the_end(folder, "out.html", tasks_in)


def test_a_toil_store_shows_the_jobs_that_are_ready(folder: Path) -> None:
    store = ToilStore(folder / "store")
    children = {store.describe("align", 1), "kind-align/instance-2"}
    store.describe("index", 0, [{store.describe("merge", 0)}, children], ran=True)
    store.finish_job("align", 2)
    with Watch(folder, "file:store", lines=40) as watch:
        watch.expect("1 job has finished, 1 is running or queued and 1 is to")
        assert re.search(r"align +1 of 2 +█{5}░{5} +1 +2\.00 s", watch.frame)
        assert re.search(r"\n  align1 .* 2\.00 s .*×", watch.frame)
        store.finish_job("align", 3)
        shutil.rmtree(store.top / "jobs/kind-align/instance-1")
        watch.expect(r"\n  merge0 ")
        store.finish("failed")
        assert watch.exit_code() == 0
        assert watch.last_words == ordinary(folder, "file:store")
        assert watch.last_words.startswith("Failed after 59.0 s")


def test_a_restarted_toil_workflow_has_not_failed_yet(folder: Path) -> None:
    store = ToilStore(folder / "store", restarts=1)
    store.finish_job("align", 2)
    store.finish("failed")
    for path in store.top.rglob("*"):
        if path.name != "pid.log":
            os.utime(path, (1e9, 1e9))
    with Watch(folder, "store") as watch:
        watch.expect("1 job has finished")
        store.finish("succeeded")
        assert watch.exit_code() == 0
        assert "Succeeded in" in watch.output


def test_a_deleted_store_leaves_what_was_last_read(folder: Path) -> None:
    store = ToilStore(folder / "store")
    store.finish_job("align", 2)
    with Watch(folder, "store", lines=40) as watch:
        watch.expect("1 job has finished")
        shutil.rmtree(store.top)
        assert watch.exit_code() == 0
        assert "1 job on 1 worker took 2.00 s" in watch.last_words
        assert "warning: store: it was deleted" in watch.last_words


def failure_of(name: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        try:
            globals()[name](Path(folder))
        except Exception:
            return f"{name} failed:\n{traceback.format_exc()}\n"
    return ""


if __name__ == "__main__":
    names = sys.argv[1:] or [name for name in globals() if name.startswith("test_")]
    with ThreadPoolExecutor(len(names)) as pool:
        sys.exit("".join(pool.map(failure_of, names)) or None)
