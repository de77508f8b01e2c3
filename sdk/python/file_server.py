"""Serves files to the analyzer over a Unix socket, which $ANALYZER_FILE_SERVER names to it.

A request is the line "VERB OFFSET LENGTH SIZE" and then a path of SIZE bytes. A reply is a mark, a
size in 15 digits and so many bytes. The mark is "+", "-" if there is no such file, or "!" before
the cause of a failure.

stat  gives "BYTES/MILLISECONDS/NAME", where a folder has -1 bytes
list  gives that of each entry of a folder, with a zero byte between them
read  gives LENGTH bytes from OFFSET, or what there is of them
"""

import contextlib
import os
import socketserver
import tempfile
import threading
from collections.abc import Callable, Iterator

from hadoop_files import FileError, HadoopFiles


def answer(files: HadoopFiles, verb: bytes, path: str, offset: int, length: int) -> bytes:
    if verb == b"read":
        return files.read(path, offset, length)
    statuses = files.list(path) if verb == b"list" else [files.stat(path)]
    return "\0".join("/".join(map(str, each)) for each in statuses).encode()


class FileServer(socketserver.ThreadingUnixStreamServer):
    """Each of the analyzer's workers has a connection, and so a thread and files of its own."""

    request_queue_size = 1024

    def __init__(self, address: str, new_files: Callable[[], HadoopFiles]) -> None:
        super().__init__(address, Connection)
        self.new_files = new_files
        self.environment = {**os.environ, "ANALYZER_FILE_SERVER": address}
        # Of the file system, and so perhaps gone on another attempt.
        self.outages: list[FileError] = []
        # Of the server, which leave the analyzer's output worthless.
        self.breakdowns: list[Exception] = []


class Connection(socketserver.StreamRequestHandler):
    server: FileServer

    def handle(self) -> None:
        try:
            with contextlib.closing(self.server.new_files()) as files:
                while line := self.rfile.readline():
                    verb, offset, length, size = line.split()
                    path = self.rfile.read(int(size)).decode(errors="replace")
                    mark, body = self.reply(files, verb, path, int(offset), int(length))
                    self.wfile.write(b"%s%015d%s" % (mark, len(body), body))
        except (BrokenPipeError, ConnectionResetError):
            pass  # A plugin has crashed, which the analyzer reports.
        except Exception as error:
            self.server.breakdowns.append(error)

    def reply(
        self, files: HadoopFiles, verb: bytes, path: str, offset: int, length: int
    ) -> tuple[bytes, bytes]:
        try:
            return b"+", answer(files, verb, path, offset, length)
        except FileNotFoundError:
            return b"-", b""
        except FileError as error:
            if not error.is_lasting:
                self.server.outages.append(error)
            return b"!", str(error).encode()


@contextlib.contextmanager
def serving(new_files: Callable[[], HadoopFiles]) -> Iterator[FileServer]:
    # Not $TMPDIR, which in a container may be too long for a socket's address.
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as folder,
        FileServer(f"{folder}/files", new_files) as server,
    ):
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
    if server.breakdowns:
        raise server.breakdowns[0]
