"""A loopback file server that can misbehave the way real ones do."""

import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Call:
    path: str
    query: dict
    headers: dict


@dataclass
class Answer:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class FileServer:
    """`with FileServer({"a/b.csv": b"..."}) as server:` serves `server.url + "/a/b.csv"`.

    A value is bytes, a dict or list (sent as JSON), a status, an Answer, or a function from a Call to one of
    those. `fallback` is such a value for every other path. `cuts` lists after how many bytes to hang up on
    the next replies. `calls` records every request.
    """

    def __init__(self, files=None, *, fallback=404, ranges=True, cuts=()):
        self.files, self.fallback, self.ranges, self.cuts = dict(files or {}), fallback, ranges, list(cuts)
        self.calls = []
        self.bytes_sent = 0
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def answer(self, call):
        self.calls.append(call)
        value = self.files.get(call.path, self.fallback)
        match value(call) if callable(value) else value:
            case Answer() as answer:
                return answer
            case int() as status:
                return Answer(status=status)
            case bytes() as body:
                return self._file(body, call.headers)
            case document:
                return Answer(json.dumps(document).encode(), headers={"Content-Type": "application/json"})

    def _file(self, body, asked):
        tag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        wanted = re.fullmatch(r"bytes=(\d+)-", asked.get("Range", ""))
        if not (self.ranges and wanted and asked.get("If-Range", tag) == tag):
            return Answer(body, headers={"ETag": tag})
        start = int(wanted[1])
        if start >= len(body):
            return Answer(status=416)
        span = f"bytes {start}-{len(body) - 1}/{len(body)}"
        return Answer(body[start:], 206, {"ETag": tag, "Content-Range": span})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        owner, address = self.server.owner, urlsplit(self.path)
        answer = owner.answer(
            Call(unquote(address.path[1:]), dict(parse_qsl(address.query)), dict(self.headers))
        )
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(answer.body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        body = answer.body[: owner.cuts.pop(0)] if owner.cuts else answer.body
        owner.bytes_sent += len(body)
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def dead_address():
    """The address of a server that has just stopped, to stand for having no network."""
    with FileServer() as server:
        return server.url
