"""A bucket in memory, which answers the requests of Google's own client with no socket."""

import base64
import io
import json
import re
from urllib.parse import parse_qs, unquote, urlsplit

import google_crc32c
import requests
from google.auth.credentials import AnonymousCredentials
from google.cloud import storage
from urllib3 import HTTPResponse

_HOST = "http://127.0.0.1"


class FakeGcs(requests.adapters.BaseAdapter):
    """It has the bucket `bucket`, and refuses the kinds of request that are in `refused`."""

    def __init__(self):
        self.objects, self.refused, self.batches, self._uploads = {}, set(), 0, {}

    def client(self):
        session = requests.Session()
        session.trust_env, session.is_mtls = False, False
        session.mount("http://", self)
        session.mount("https://", self)
        return storage.Client(
            "project", AnonymousCredentials(), session, client_options={"api_endpoint": _HOST}
        )

    def send(self, request, **_):
        status, body, headers = self._answer(request.method, request.url, request.body, request.headers)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        raw = HTTPResponse(io.BytesIO(body), headers, status, preload_content=False)
        return requests.adapters.HTTPAdapter().build_response(request, raw)

    def _answer(self, method, url, body=None, headers=None):
        path, query = (
            urlsplit(url).path,
            {name: one for name, (one,) in parse_qs(urlsplit(url).query).items()},
        )
        if path.startswith("/batch"):
            return self._batch(body)
        if not (found := re.search(r"/b/bucket/o(?:/([^/]+))?(?:/copyTo/b/bucket/o/(.+))?$", path)):
            return _error(404)
        name, new_name = (unquote(part or "") for part in found.groups())
        kind = {"PUT": "write", "DELETE": "delete", "POST": "copy" if new_name else "begin"}.get(method)
        kind = kind or ("list" if not name else "read" if query.get("alt") == "media" else "describe")
        if kind in self.refused:
            return _error(403)
        if kind == "list":
            names = sorted(name for name in self.objects if name.startswith(query.get("prefix", "")))
            return 200, {"items": list(map(self._describe, names))}, {}
        if kind == "begin":
            self._uploads[location := f"{_HOST}{path}?upload={len(self._uploads)}"] = (
                json.loads(body)["name"],
                [],
            )
            return 200, {}, {"location": location}
        if kind == "write":
            return self._write(url, body, headers["content-range"])
        if name not in self.objects:
            return _error(404)
        if kind == "read":
            start, end = headers.get("range", "0-").removeprefix("bytes=").split("-")
            part = self.objects[name][int(start) : int(end) + 1 if end else None]
            return (206, part, {}) if part else _error(416)
        if kind == "delete":
            del self.objects[name]
            return 204, {}, {}
        self.objects[new_name or name] = self.objects[name]
        return 200, self._describe(new_name or name), {}

    def _write(self, url, body, span):
        name, parts = self._uploads[url]
        parts.append(body or b"")
        if span.endswith("/*"):
            return 308, b"", {"range": f"bytes=0-{sum(map(len, parts)) - 1}"}
        self.objects[name] = b"".join(parts)
        return 200, self._describe(name), {}

    def _batch(self, body):
        self.batches += 1
        text = body if isinstance(body, str) else body.decode()
        answers = [self._answer("DELETE", url) for url in re.findall(r"DELETE (\S+)", text)]
        parts = [
            f"--end\nContent-Type: application/http\n\nHTTP/1.1 {status} -\nAge: 0\n\n{json.dumps(answer)}\n"
            for status, answer, _ in answers
        ]
        return 200, "".join([*parts, "--end--"]).encode(), {"content-type": "multipart/mixed; boundary=end"}

    def _describe(self, name):
        data = self.objects[name]
        crc = base64.b64encode(google_crc32c.value(data).to_bytes(4)).decode()
        return {"name": name, "size": str(len(data)), "crc32c": crc, "updated": "2027-01-01T00:00:00.000Z"}


def _error(status):
    return status, {"error": {"code": status, "message": f"Status {status}"}}, {}
