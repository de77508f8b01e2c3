"""Reads through Hadoop's file systems, in a JVM that Py4J reaches.

The analyzer asks for listings and for blocks of a few megabytes, so no log is copied or held whole.
"""

import contextlib
import tempfile
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from py4j.java_gateway import JavaClass  # type: ignore[import]
from py4j.protocol import Py4JJavaError  # type: ignore[import]

MAX_OPEN_STREAMS = 8
# A retry will not help if the name of a Java exception contains one of these words.
PERMANENT = ("AccessControl", "AccessDenied", "IllegalArgument", "UnsupportedFileSystem")


class Status(NamedTuple):
    size: int  # -1 for a folder
    modified_ms: int
    name: str


class FileError(Exception):
    def __init__(self, message: str, is_permanent: bool) -> None:
        super().__init__(message)
        self.is_permanent = is_permanent


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except Py4JJavaError as error:
        text = str(error.java_exception.toString())
        kind = text.partition(":")[0]
        # Java also throws FileNotFoundException for a local file that may not be opened.
        is_denied = text.endswith("(Permission denied)")
        if kind.endswith(("FileNotFoundException", "NotDirectoryException")) and not is_denied:
            raise FileNotFoundError(text) from None
        raise FileError(text, is_denied or any(each in kind for each in PERMANENT)) from None


def status_of(status: Any) -> Status:
    size = -1 if status.isDirectory() else status.getLen()
    return Status(size, status.getModificationTime(), status.getPath().getName())


class HadoopFiles:
    """One thread's access to files. It makes few calls into the JVM, as each is a round trip."""

    def __init__(self, gateway: Any, configuration: Any) -> None:
        client = gateway._gateway_client
        self.configuration = configuration
        self.new_path = JavaClass("org.apache.hadoop.fs.Path", client)
        self.copy = JavaClass("org.apache.commons.io.IOUtils", client).copyLarge
        self.systems: dict[tuple[str, str], Any] = {}
        self.streams: dict[str, Any] = {}
        # Py4J is slow to transfer bytes, which it decodes one by one, so blocks go through a file.
        self.block = tempfile.NamedTemporaryFile(buffering=0)  # noqa: SIM115 - until close()
        self.to_block = JavaClass("java.io.FileOutputStream", client)(self.block.name, True)

    def close(self) -> None:
        self.block.close()
        for stream in [self.to_block, *self.streams.values()]:
            with contextlib.suppress(Py4JJavaError):
                stream.close()

    def locate(self, path: str) -> tuple[Any, Any]:
        """Return the file system and Hadoop's form of the path."""
        own = self.new_path(path)
        place = urlsplit(path)[:2]
        if place not in self.systems:
            system = own.getFileSystem(self.configuration)
            # Skip checksums: the local file system refuses a file changed since Hadoop wrote it.
            is_checked = "getRawFileSystem" in dir(system)
            self.systems[place] = system.getRawFileSystem() if is_checked else system
        return self.systems[place], own

    def stat(self, path: str) -> Status:
        with plain_errors():
            system, own = self.locate(path)
            return status_of(system.getFileStatus(own))

    def list(self, path: str) -> list[Status]:
        with plain_errors():
            system, own = self.locate(path)
            statuses = system.listStatus(own)
            return [status_of(statuses[i]) for i in range(len(statuses))]

    def read(self, path: str, offset: int, length: int) -> bytes:
        with plain_errors():
            stream = self.streams.pop(path, None)
            if stream is None:
                system, own = self.locate(path)
                stream = system.open(own)
            self.streams[path] = stream
            if len(self.streams) > MAX_OPEN_STREAMS:
                self.streams.pop(next(iter(self.streams))).close()
            self.block.truncate(0)
            stream.seek(offset)
            self.copy(stream, self.to_block, 0, length)
        self.block.seek(0)
        return self.block.read()
