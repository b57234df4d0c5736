"""Starts the application, sends it the request in recording.json, and expects the answer recorded there.

Run it with python3, from the root of the repository.
"""
import contextlib
import http.client
import http.server
import json
import os
import pathlib
import signal
import socket
import subprocess
import tempfile
import textwrap
import threading
import time
import unittest

RECORDING = json.loads(pathlib.Path(__file__).with_name("recording.json").read_text("utf-8"))
ANY = "<any>"
START_SECONDS = 60


class Collector(http.server.BaseHTTPRequestHandler):
    """An application that reports its errors rather than printing them reports them here."""

    stacks = []

    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.stacks += [event["error"].get("stack") or "" for event in (sent if isinstance(sent, list) else [sent])]
        self.send_response_only(202)
        self.end_headers()


def send(app, port):
    request = RECORDING["request"]
    body = None if request["body"] is None else request["body"].encode()
    deadline = time.monotonic() + START_SECONDS
    while not app.poll() and time.monotonic() < deadline:
        with contextlib.closing(http.client.HTTPConnection("localhost", port, timeout=30)) as connection:
            try:
                connection.connect()
            except OSError:
                time.sleep(0.02)
                continue
            try:
                connection.request(request["method"], request["path"], body, request["headers"])
                response = connection.getresponse()
                text = response.read().decode(errors="replace")
            except (OSError, http.client.HTTPException) as error:
                return {"status": None, "body": str(error)}
            return {"status": response.status, "location": response.getheader("location"), "body": text}
    return {"status": None, "body": "it did not listen on PORT"}


def replay():
    collector = http.server.HTTPServer(("127.0.0.1", 0), Collector)
    threading.Thread(target=collector.serve_forever, daemon=True).start()
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    env = {
        **os.environ,
        "PORT": str(port),
        "DARN_URL": f"http://127.0.0.1:{collector.server_port}",
        "DARN_KEY": "replay",
        "PYTHONUNBUFFERED": "1",
    }
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        app = subprocess.Popen(RECORDING["start"], shell=True, env=env, stdout=log, stderr=log, start_new_session=True)
        answer = send(app, port)
        if not answer["status"] or answer["status"] >= 500:
            time.sleep(0.3)  # The stack often follows the answer.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(app.pid, signal.SIGKILL)
        app.wait()
        log.seek(0)
        print(textwrap.indent("\n".join([log.read(), *Collector.stacks]), "  "))
    print("answer:", json.dumps(answer), flush=True)
    return answer


def in_shape_of(wanted, actual):
    """The parts of `actual` that `wanted` asks about."""
    if wanted == ANY:
        return ANY
    if isinstance(wanted, list) and isinstance(actual, list) and len(wanted) == len(actual):
        return [in_shape_of(*pair) for pair in zip(wanted, actual)]
    if isinstance(wanted, dict) and isinstance(actual, dict):
        return {key: in_shape_of(wanted[key], actual[key]) for key in wanted if key in actual}
    return actual


class Replay(unittest.TestCase):
    def test_the_recorded_request_is_answered_as_it_was_before_the_error(self):
        answer = replay()
        self.assertLess(answer["status"] or 599, 500, "the application failed")
        expected = RECORDING.get("expected")
        if expected:
            actual = {**answer, "lines": answer["body"].split("\n")}
            if "json" in expected:
                actual["json"] = json.loads(answer["body"])
            self.assertEqual(in_shape_of(expected, actual), expected)


if __name__ == "__main__":
    unittest.main()
