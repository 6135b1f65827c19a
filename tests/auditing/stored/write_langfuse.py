"""Writes langfuse.json with the real Langfuse SDK, from a mock server on this machine.

It needs langfuse, and runs the manual's own lines. Each kind of score has a score of that name.
"""

import json
import os
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qs, urlsplit

HERE = Path(__file__).resolve().parent
TIMES = dict.fromkeys(("timestamp", "createdAt", "updatedAt"), "2027-01-04T10:00:00Z")
VALUES = {"CATEGORICAL": ("incorrect", "correct"), "BOOLEAN": (False, True), "NUMERIC": (0, 1)}
# What was scored, whether the judge passed it, and whether each person did.
SCORED = [
    ({"kind": "trace", "id": "t1"}, 0, [0]),
    ({"kind": "observation", "id": "o1", "traceId": "t2"}, 0, [1]),
    ({"kind": "observation", "id": "o2", "traceId": "t2"}, 1, [1, 1, 0]),
    ({"kind": "observation", "id": "o1", "traceId": "t3"}, 1, [0]),
    ({"kind": "trace", "id": "t3"}, 1, []),
]
SCORES = [
    {
        "id": f"{kind}-{n}-{who}",
        "projectId": "p",
        "environment": "default",
        "name": "correctness" if kind == "CATEGORICAL" else kind.lower(),
        "dataType": kind,
        "value": values[passed],
        "source": "ANNOTATION" if who else "EVAL",
        "authorUserId": f"user{who}" if who else None,
        "subject": subject,
        **TIMES,
    }
    for kind, values in VALUES.items()
    for n, (subject, judge, people) in enumerate(SCORED)
    for who, passed in enumerate([judge, *people])
]


class Mock(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = parse_qs(urlsplit(self.path).query)
        assert asked["fields"] == ["subject,annotation"]
        start = int(asked.get("cursor", [0])[0])
        more = {"cursor": str(start + 20)} if start + 20 < len(SCORES) else {}
        self.send_response(200)
        self.end_headers()
        page = {"data": SCORES[start : start + 20], "meta": {"limit": 20, **more}}
        self.wfile.write(json.dumps(page).encode())


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", 0), Mock)
    Thread(target=server.serve_forever, daemon=True).start()
    os.environ |= {
        "LANGFUSE_BASE_URL": f"http://127.0.0.1:{server.server_port}",
        "LANGFUSE_PUBLIC_KEY": "mock",
        "LANGFUSE_SECRET_KEY": "mock",
    }
    os.chdir(HERE)
    manual = (HERE.parents[2] / "book" / "files.md").read_text(encoding="utf-8")
    exec(
        re.search(r"from langfuse import .*?(?=```)", manual, re.DOTALL)[0],
        {"json": json, "Path": Path},
    )
