"""Runs the tarball's job on real Spark, with two executors on loopback.

The result must equal that of one machine, also when an executor is killed and reads fail. The tests
read file://, and viewfs:// over webhdfs:// with Hadoop's own clients against the stand-in server in
webhdfs.py. They do not cover hdfs://, s3a://, YARN, Kubernetes, Kerberos or several machines.

usage: cluster_test.py BUILD_FOLDER
"""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import webhdfs

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1)).resolve()
RUNS = 105
ON_LOOPBACK = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.master.rest.enabled": "false",
    "spark.log.level": "WARN",
}


def descendants(process: int) -> list[int]:
    found: list[int] = []
    # A process or thread may end while it is being listed.
    with contextlib.suppress(OSError):
        for thread in Path(f"/proc/{process}/task").iterdir():
            with contextlib.suppress(OSError):
                found += map(int, (thread / "children").read_text().split())
    return found + [below for child in found for below in descendants(child)]


def runs(process: int, words: bytes) -> bool:
    with contextlib.suppress(OSError):
        return words in Path(f"/proc/{process}/cmdline").read_bytes()
    return False


def mapping_executors() -> list[int]:
    """Return the executors that this test started, and that are running `fleet map` now."""
    return [
        each
        for each in descendants(os.getpid())
        if runs(each, b"CoarseGrainedExecutorBackend")
        and any(runs(below, b"fleet\0map") for below in descendants(each))
    ]


class Mishaps:
    """Injects failures once the executors have begun to read."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.opened = 0
        self.killed = False
        self.flaked = False

    def on_open(self, file: Path) -> str | None:
        if file.name == "denied.json":
            return "org.apache.hadoop.security.AccessControlException"
        with self.lock:
            executors = [] if self.killed else mapping_executors()
            if not executors and not self.killed:
                return None
            self.opened += 1
            if self.opened > 60 and executors:
                os.kill(executors[0], signal.SIGKILL)
                self.killed = True
            if file.name == "bigslice-96.json" and not self.flaked:
                self.flaked = True
                return "java.io.IOException"
        return "java.io.IOException" if file.name == "lost.json" else None


class Cluster(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.folder)
        self.logs = self.folder / "logs"
        # The job finds the tarball beside the folder that it was unpacked into.
        tarball = shutil.copy(max(BUILD.glob("*.tar.gz"), key=os.path.getmtime), self.folder)
        (self.folder / "prefix").mkdir()
        self.run_("tar", "-xf", tarball, "-C", "prefix", "--strip-components=1")
        self.tarball = Path(tarball)
        self.analyzer = self.folder / "prefix/bin/analyzer"
        self.run_(sys.executable, SOURCE / "tests/bench/grow_fleet.py", "--runs", RUNS, self.logs)
        for plugin in ["bigslice", "ducc", "hccl", "slurm", "spark", "toil"]:
            shutil.copytree(SOURCE / "plugins" / plugin / "sample", self.logs / plugin)
        shutil.make_archive(str(self.logs / "café 100% #1"), "zip", self.logs / "ducc")
        (self.logs / "notes.txt").write_text("no log")
        (self.logs / "empty").touch()

    def run_(self, *words: object, code: int = 0) -> str:
        done = subprocess.run(
            list(map(str, words)),
            cwd=self.folder,
            env=os.environ
            | {"SPARK_LOCAL_IP": "127.0.0.1", "LC_ALL": "C.UTF-8", "DEFECT": "parse crash"},
            capture_output=True,
            text=True,
            timeout=600,
        )
        self.assertEqual(done.returncode, code, done.stderr[-6000:])
        return done.stdout

    def submit(self, settings: dict[str, str], *arguments: object, code: int) -> str:
        options = [f"--conf={name}={value}" for name, value in (ON_LOOPBACK | settings).items()]
        job = "prefix/share/analyzer/cluster/fleet_job.py"
        return self.run_(
            "spark-submit", "--master=local-cluster[2,1,1024]", *options, job, *arguments, code=code
        )

    def test_the_result_is_that_of_one_machine_with_a_vendors_plugin_too(self) -> None:
        for name in ["good", "bad"]:
            (self.logs / name).write_text("faulty\n1234567890\n")
        # This log is larger than a block of the file server.
        self.run_(
            sys.executable,
            SOURCE / "tests/bench/grow_spark.py",
            "--events=2000",
            self.logs / "large",
        )
        options = ["--plugin-dir", BUILD / "tests/plugins/faulty", self.logs, "--price", 2]
        result = self.submit({}, *options, "--format=json", "--summaries=kept.jsonl", code=1)

        alone = self.run_(self.analyzer, "fleet", *options, "--format=json", code=1)
        self.assertEqual(result, alone)
        self.assertEqual(len(json.loads(alone)["reports"]["runs"]["rows"]), RUNS + 7)
        self.assertIn("ducc/logs/4021: it is a copy of the run in", alone)
        self.assertIn("bad: the plugin faulty crashed", alone)
        merged = self.run_(
            self.analyzer, "fleet", "merge", "kept.jsonl", "--price=2", "--format=json", code=1
        )
        self.assertEqual(merged, alone)

    def test_a_killed_executor_and_a_failing_file_system_change_nothing(self) -> None:
        # One of the synthetic logs is cut in its first record, which is an error.
        fleet = [self.analyzer, "fleet", *self.logs.iterdir(), "--format=json"]
        alone = json.loads(self.run_(*fleet, code=1))
        for name in ["denied.json", "lost.json"]:
            shutil.copy(self.logs / "bigslice/trace.json", self.logs / name)
        (self.folder / "events").mkdir()
        mishaps = Mishaps()
        with webhdfs.serving(self.logs, mishaps.on_open) as address:
            # Only the job's own settings say what this path means.
            settings = {
                "spark.hadoop.fs.viewfs.mounttable.test.link./logs": address,
                "spark.eventLog.enabled": "true",
                "spark.eventLog.dir": str(self.folder / "events"),
            }
            self.submit(settings, "viewfs://test/logs/*", "--output=cluster.json", code=1)

        failures = self.run_(self.analyzer, "events", "--report=failures", "--format=csv")
        self.assertIn("ExecutorLostFailure", failures)
        self.assertTrue(mishaps.flaked)
        text = (self.folder / "cluster.json").read_text()
        result = json.loads(text.replace("viewfs://test/logs", str(self.logs)))
        errors = result["reports"]["errors"]["rows"]
        for name, cause in [("denied", "AccessControlException"), ("lost", "as the test wishes")]:
            row = next(each for each in errors if each[0].endswith(f"/{name}.json"))
            self.assertRegex(row[-1], f"{name}.json: .*{cause}")
            errors.remove(row)
        self.assertEqual(result, alone)

    def test_a_wrong_option_is_refused_before_spark_starts(self) -> None:
        self.submit({}, self.logs, "--report=wast", code=2)

    def test_a_tarball_that_lies_elsewhere_must_be_named(self) -> None:
        moved = self.tarball.rename(self.folder / "kept elsewhere.tar.gz")
        self.submit({}, self.logs / "toil", code=2)
        result = self.submit({}, self.logs / "toil", f"--tarball={moved}", code=0)
        self.assertEqual(result, self.run_(self.analyzer, "fleet", self.logs / "toil"))


if __name__ == "__main__":
    unittest.main()
