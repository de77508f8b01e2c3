"""Serves files to the analyzer over a Unix socket, whose path is in $ANALYZER_FILE_SERVER.

A request is the line "VERB OFFSET LENGTH SIZE" and then a path of SIZE bytes. A reply is a status
character, a size in 15 digits, and a body of that size. The status is "+" for success, "-" if there
is no such file, or "!" for a failure, whose cause is the body.

stat  returns "BYTES/MILLISECONDS/NAME", where a folder has -1 bytes
list  returns the same for each entry of a folder, separated by zero bytes
read  returns LENGTH bytes from OFFSET, or fewer at the end of the file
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
    """Each of the analyzer's workers has its own connection, thread and HadoopFiles."""

    request_queue_size = 1024

    def __init__(self, address: str, new_files: Callable[[], HadoopFiles]) -> None:
        super().__init__(address, Connection)
        self.new_files = new_files
        self.environment = {**os.environ, "ANALYZER_FILE_SERVER": address}
        # Failures of the file system that may not happen again on another attempt.
        self.transient_errors: list[FileError] = []
        # Failures of this server, after which the analyzer's output cannot be trusted.
        self.fatal_errors: list[Exception] = []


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
            self.server.fatal_errors.append(error)

    def reply(
        self, files: HadoopFiles, verb: bytes, path: str, offset: int, length: int
    ) -> tuple[bytes, bytes]:
        try:
            return b"+", answer(files, verb, path, offset, length)
        except FileNotFoundError:
            return b"-", b""
        except FileError as error:
            if not error.is_permanent:
                self.server.transient_errors.append(error)
            return b"!", str(error).encode()


@contextlib.contextmanager
def serving(new_files: Callable[[], HadoopFiles]) -> Iterator[FileServer]:
    # Avoid $TMPDIR, whose path in a container may be too long for a socket's address.
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as folder,
        FileServer(f"{folder}/files", new_files) as server,
    ):
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
    if server.fatal_errors:
        raise server.fatal_errors[0]
