"""A stand-in for HDFS's web interface, on loopback, which serves this machine's files."""

import contextlib
import json
import string
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, quote, unquote, urlsplit

PREFIX = "/webhdfs/v1"
# HDFS lists 1,000 entries at a time. With fewer, a small folder has several pages too.
PAGE_ENTRIES = 40
# Is called with each file that is opened, and may return a Java exception to fail with.
OnOpen = Callable[[Path], str | None]


def status_of(path: Path, name: str) -> dict[str, object]:
    return {
        "pathSuffix": name,
        "type": "DIRECTORY" if path.is_dir() else "FILE",
        "length": 0 if path.is_dir() else path.stat().st_size,
        "modificationTime": path.stat().st_mtime_ns // 10**6,
        "permission": "755",
        **dict.fromkeys(["owner", "group"], "test"),
        **dict.fromkeys(["accessTime", "blockSize", "replication"], 1),
    }


def page_of(folder: Path, after: str) -> dict[str, object]:
    rest = sorted(each for each in folder.iterdir() if each.name > after)
    page = [status_of(each, each.name) for each in rest[:PAGE_ENTRIES]]
    return {
        "partialListing": {"FileStatuses": {"FileStatus": page}},
        "remainingEntries": len(rest) - len(page),
    }


class Server(ThreadingHTTPServer):
    root: Path
    on_open: OnOpen


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        # Hadoop does not percent-encode characters beyond ASCII.
        target = quote(self.path.encode("latin-1"), safe=string.punctuation)
        address = urlsplit(target)
        query = {key: values[0] for key, values in parse_qs(address.query).items()}
        path = Path(unquote(address.path.removeprefix(PREFIX)))
        if not (path.resolve().is_relative_to(self.server.root) and path.exists()):
            self.fail(404, "java.io.FileNotFoundException")
        elif query["op"] == "GETFILESTATUS":
            self.send_json(200, {"FileStatus": status_of(path, "")})
        elif query["op"] == "LISTSTATUS":
            listing = [status_of(each, each.name) for each in path.iterdir()]
            self.send_json(200, {"FileStatuses": {"FileStatus": listing}})
        elif query["op"] == "LISTSTATUS_BATCH":
            self.send_json(200, {"DirectoryListing": page_of(path, query.get("startafter", ""))})
        elif "datanode" in query:
            self.send(200, path.read_bytes()[int(query.get("offset", 0)) :], {})
        elif exception := self.server.on_open(path):
            self.fail(403, exception)
        else:
            self.send(307, b"", {"Location": f"http://{self.headers['Host']}{target}&datanode=1"})

    def fail(self, code: int, exception: str) -> None:
        name = exception.rpartition(".")[2]
        cause = {"exception": name, "javaClassName": exception, "message": "as the test wishes"}
        self.send_json(code, {"RemoteException": cause})

    def send_json(self, code: int, value: object) -> None:
        self.send(code, json.dumps(value).encode(), {"Content-Type": "application/json"})

    def send(self, code: int, body: bytes, headers: dict[str, str]) -> None:
        self.send_response_only(code)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            self.send_header(name, value)
        # A probe hangs up after the start of a file.
        with contextlib.suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)


@contextlib.contextmanager
def serving(root: Path, on_open: OnOpen) -> Iterator[str]:
    """Yield the address under which Hadoop finds `root`."""
    with Server(("127.0.0.1", 0), Handler) as server:
        server.root, server.on_open = root, on_open
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"webhdfs://127.0.0.1:{server.server_port}{root}"
        finally:
            server.shutdown()
