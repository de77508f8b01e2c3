"""Gives an executor's Python a JVM with the job's Hadoop classes, settings and credentials.

PySpark lets only the driver call into its JVM, and hands files to an executor's Python only whole
and up to 2 GB. So each Python worker starts a small JVM like the executor's, which ends with it.
That JVM runs FileServer.java, and the analyzer reads from it directly.
"""

import functools
import os
import secrets
import socket
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any, NamedTuple

from pyspark import SparkFiles  # type: ignore[import]

SERVER_SOURCE = "FileServer.java"
REPLY_HEAD_BYTES = 16
# A server that has run out of memory must end, so that the task fails instead of losing files.
JAVA_OPTIONS = ["-Xmx256m", "-XX:+ExitOnOutOfMemoryError"]


class HadoopAccess(NamedTuple):
    """The driver's Hadoop user, settings and credentials, which the executors need too."""

    user: str
    settings: bytes
    tokens: bytes


def access_of(spark: Any) -> HadoopAccess:
    def serialised(writable: Any) -> bytes:
        out = spark._jvm.java.io.ByteArrayOutputStream()
        writable.write(spark._jvm.java.io.DataOutputStream(out))
        return bytes(out.toByteArray())

    user = spark._jvm.org.apache.hadoop.security.UserGroupInformation.getCurrentUser()
    settings = serialised(spark._jsc.hadoopConfiguration())
    return HadoopAccess(spark.sparkUser(), settings, serialised(user.getCredentials()))


def executor_process() -> Path:
    """Return the /proc folder of the nearest ancestor process that is a JVM."""
    process = Path("/proc/self")
    while (process / "exe").resolve().name != "java":
        parent = (process / "stat").read_text().rpartition(")")[2].split()[1]
        if parent == "0":
            raise RuntimeError("this Python worker was not started by an executor's JVM")
        process = Path("/proc", parent)
    return process


def java_command() -> list[str]:
    executor = executor_process()
    words = os.fsdecode((executor / "cmdline").read_bytes()).split("\0")
    given = [words[i + 1] for i, word in enumerate(words) if word in ("-cp", "-classpath")]
    # Spark downloads --jars and --packages to its root directory or to the working folder.
    fetched = [f"{SparkFiles.getRootDirectory()}/*", "./*"]
    classes = ":".join([*(given or [os.environ.get("CLASSPATH", ".")]), *fetched])
    options = [word for word in words if word.startswith(("-D", "--add-"))]
    return [str((executor / "exe").resolve()), *JAVA_OPTIONS, *options, "-cp", classes]


class FileServer:
    """The process that runs FileServer.java, which describes the protocol."""

    def __init__(self, access: HadoopAccess) -> None:
        compiler = ["org.codehaus.janino.SimpleCompiler", SparkFiles.get(SERVER_SOURCE)]
        self.java = subprocess.Popen(
            [*java_command(), *compiler, "FileServer"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"HADOOP_USER_NAME": access.user, **os.environ},
        )
        assert self.java.stdin and self.java.stdout
        self.secret = secrets.token_hex(16)
        self.java.stdin.write(self.secret.encode() + access.settings + access.tokens)
        self.java.stdin.flush()
        # The JVM may log to standard output, and would block if the pipe filled up.
        log = (line.decode(errors="replace") for line in self.java.stdout)
        greeting = next((line for line in log if line.startswith("port ")), None)
        if not greeting:
            raise RuntimeError("the JVM for Hadoop did not start; the executor's log says why")
        threading.Thread(target=sys.stderr.writelines, args=[log], daemon=True).start()
        self.port = int(greeting.split()[1])
        self.environment = {**os.environ, "ANALYZER_FILE_SERVER": f"{self.port}:{self.secret}"}

    def take_transient_failure(self) -> str:
        """Return a failure since the last call that a retry may avoid. Raise if the JVM ended."""
        try:
            with socket.create_connection(("127.0.0.1", self.port)) as connection:
                connection.sendall(f"{self.secret}failure 0 0 0\n".encode())
                connection.shutdown(socket.SHUT_WR)
                reply = connection.makefile("rb").read()
        except ConnectionError:
            reply = b""
        if not reply.startswith(b"+"):
            file_server.cache_clear()
            raise RuntimeError("the JVM for Hadoop has ended; the executor's log says why")
        return reply[REPLY_HEAD_BYTES:].decode(errors="replace")


@functools.lru_cache(maxsize=1)
def file_server(access: HadoopAccess) -> FileServer:
    """Start this worker's server, which all its tasks use in turn."""
    return FileServer(access)
