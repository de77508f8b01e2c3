"""Runs the tarball's job on real Spark, with two executors on loopback.

The result must equal that of one machine, also when an executor is killed and reads fail. The tests
read file://, and viewfs:// over webhdfs:// with Hadoop's own clients against the stand-in server in
webhdfs.py. They do not cover hdfs://, s3a://, YARN, Kubernetes, Kerberos or several machines.

usage: cluster_test.py BUILD_FOLDER
"""

import contextlib
import csv
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tarfile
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


def file_server_in_use() -> tuple[int, int, bytes]:
    """Return the process, port and secret of the file server from which `fleet find` reads now."""
    for worker in reversed(descendants(os.getpid())):
        below = descendants(worker)
        servers = [each for each in below if runs(each, b"FileServer.java")]
        clients = [each for each in below if runs(each, b"fleet\0find")]
        if servers and clients:
            environment = Path(f"/proc/{clients[0]}/environ").read_bytes()
            (address,) = re.findall(rb"ANALYZER_FILE_SERVER=(\d+):(\w+)", environment)
            return servers[0], int(address[0]), address[1]
    raise LookupError("no task is searching")


def reply_to(request: bytes, port: int) -> bytes:
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(request)
        return connection.recv(1)


def write_spark_parts(log: bytes, application: str, folder: Path, parts: int) -> None:
    """Write the log under another id, as the parts of a rolling log."""
    lines = log.replace(b'"App ID":"', f'"App ID":"{application}'.encode(), 1).splitlines(True)
    folder.mkdir(exist_ok=True)
    for part in range(parts):
        own = lines[part * len(lines) // parts : (part + 1) * len(lines) // parts]
        (folder / f"events_{part + 1}_{application}").write_bytes(b"".join(own))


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
        self.grow("fleet", "--runs", RUNS, self.logs)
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

    def grow(self, kind: str, *arguments: object) -> None:
        self.run_(sys.executable, SOURCE / f"tests/bench/grow_{kind}.py", *arguments)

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
        self.grow("spark", "--events=2000", self.logs / "large")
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

    def fill_flat_folder(self, flat: Path) -> None:
        """Write runs of each shape. Many consist of several entries, which tasks must not split."""
        self.grow("fleet", "--runs=40", "--flat", flat)
        log = (flat / "spark-5").read_bytes()
        for number in range(3):
            rolling = flat / f"eventlog_v2_app-{number}"
            write_spark_parts(log, f"app-{number}", rolling, parts=2)
            (rolling / f"appstatus_app-{number}").touch()
        write_spark_parts(log, "loose", flat, parts=30)
        self.grow("pytorch", "--ranks=20", "--steps=2", "--layers=20", self.folder / "ranks")
        shutil.copytree(self.folder / "ranks", flat, dirs_exist_ok=True)
        # A DUCC job's history file sorts far from its folder.
        shutil.copytree(self.logs / "ducc/logs/4021", flat / "4021")
        shutil.copytree(self.logs / "ducc/ducc_home", flat / "the home of DUCC")
        shutil.copytree(SOURCE / "plugins/snakemake/sample/benchmarks", flat / "benchmarks")
        self.run_(self.analyzer, flat / "spark-5", "--format=trace", "-o", flat / "exported.json")
        shutil.copy(self.logs / "café 100% #1.zip", flat / "café 100% #1.zip")
        shutil.copy(self.logs / "slurm/sacct.txt", flat / "password=100%41 é.txt")
        (flat / ".hidden").write_bytes(log)

    def test_many_tasks_search_one_flat_folder_and_split_no_run(self) -> None:
        flat = self.folder / "flat"
        self.fill_flat_folder(flat)
        (self.folder / "events").mkdir()
        with webhdfs.serving(flat, lambda file: None) as address:
            settings = {
                "spark.hadoop.fs.viewfs.mounttable.test.link." + str(flat): address,
                "spark.hadoop.fs.defaultFS": "viewfs://test/",
                "spark.eventLog.enabled": "true",
                "spark.eventLog.dir": (self.folder / "events").as_uri(),
            }
            self.submit(settings, f"{flat}/", "--summaries=kept.jsonl", code=0)

        # The lines hold each unit's id, which depends on all its entries.
        kept = (self.folder / "kept.jsonl").read_text().splitlines()
        alone = self.run_(self.analyzer, "fleet", "map", flat)
        self.assertEqual(sorted(kept), sorted(alone.splitlines()))
        self.assertIn("it is a trace that analyzer exported", alone)
        units = map(json.loads, self.run_(self.analyzer, "fleet", "find", flat).splitlines())
        joined = {each["plugin"] for each in units if len(each.get("entries", [])) > 1}
        self.assertEqual(joined, {"ducc", "hccl", "pytorch", "snakemake", "spark"})
        report = ["events", "--report=groups", "--order-by=start_ns", "--format=csv"]
        stages = list(csv.DictReader(self.run_(self.analyzer, *report).splitlines()))
        self.assertEqual([int(each["count"]) for each in stages[:2]], [1, 8])

    def test_a_file_server_needs_its_secret_and_is_replaced_if_it_dies(self) -> None:
        replies: list[bytes] = []

        def on_open(file: Path) -> None:
            if not replies:
                process, port, secret = file_server_in_use()
                request = b"stat 0 0 6\nfile:/"
                replies.extend(reply_to(each + request, port) for each in [secret, b"x" * 32])
                os.kill(process, signal.SIGKILL)

        folder = self.logs / "bigslice"
        with webhdfs.serving(folder, on_open) as address:
            result = self.submit({}, address, "--format=csv", code=0)
        self.assertEqual(replies, [b"+", b""])
        alone = self.run_(self.analyzer, "fleet", folder, "--format=csv")
        self.assertEqual(result.replace(address, str(folder)), alone)

    def test_a_tarball_of_another_version_is_refused(self) -> None:
        with tarfile.open(self.tarball, "w:gz") as other:
            other.add(self.analyzer, "analyzer-0.0.1-linux-x86_64/bin/analyzer")
        self.assertIn("does not hold analyzer-", self.submit({}, self.logs, code=2))

    def test_a_wrong_option_is_refused_before_spark_starts(self) -> None:
        self.submit({}, self.logs, "--report=wast", code=2)

    def test_a_tarball_that_lies_elsewhere_must_be_named(self) -> None:
        moved = self.tarball.rename(self.folder / "kept elsewhere.tar.gz")
        self.submit({}, self.logs / "toil", code=2)
        result = self.submit({}, self.logs / "toil", f"--tarball={moved}", code=0)
        self.assertEqual(result, self.run_(self.analyzer, "fleet", self.logs / "toil"))


if __name__ == "__main__":
    unittest.main()
