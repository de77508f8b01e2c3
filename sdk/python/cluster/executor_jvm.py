"""Gives an executor's Python a JVM with the job's Hadoop classes, settings and credentials.

PySpark lets only the driver call into its JVM, and hands files to an executor's Python only whole
and up to 2 GB. So each Python worker starts a small JVM like the executor's, which ends with it.
"""

import functools
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any, NamedTuple

from py4j.java_gateway import GatewayParameters, JavaGateway  # type: ignore[import]
from pyspark import SparkFiles  # type: ignore[import]

HEAP = "-Xmx256m"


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
    return [str((executor / "exe").resolve()), HEAP, *options, "-cp", classes]


@functools.lru_cache(maxsize=1)
def start_hadoop(access: HadoopAccess) -> tuple[Any, Any]:
    """Start this worker's JVM, and return its gateway and the job's Hadoop configuration."""
    command = [*java_command(), "py4j.GatewayServer", "--die-on-broken-pipe", "--enable-auth", "0"]
    environment = {"HADOOP_USER_NAME": access.user, **os.environ}
    pipe = subprocess.PIPE
    java = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, text=True)
    assert java.stdout
    port, token = java.stdout.readline(), java.stdout.readline().strip()
    if not token:
        raise RuntimeError("the JVM for Hadoop did not start; the executor's log says why")
    # The JVM may log to standard output, and would block if the pipe filled up.
    threading.Thread(target=sys.stderr.writelines, args=[java.stdout], daemon=True).start()
    # The gateway listens only on loopback.
    parameters = GatewayParameters(port=int(port), auth_token=token)
    gateway = JavaGateway(gateway_parameters=parameters, java_process=java)

    def filled(writable: Any, data: bytes) -> Any:
        io = gateway.jvm.java.io
        writable.readFields(io.DataInputStream(io.ByteArrayInputStream(data)))
        return writable

    hadoop = gateway.jvm.org.apache.hadoop
    configuration = filled(hadoop.conf.Configuration(), access.settings)
    users = hadoop.security.UserGroupInformation
    users.setConfiguration(configuration)
    users.getCurrentUser().addCredentials(filled(hadoop.security.Credentials(), access.tokens))
    return gateway, configuration
