"""A model server on loopback that says what a test tells it to."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

# What each role's instructions begin with.
OPENINGS = {
    "route": "Say what a reader",
    "write": "Answer the question",
    "review": "For each numbered sentence",
    "translate": "Translate",
    "extract": "List up to",
    "card": "Draft a knowledge card",
    "distil": "Pick up to",
    "describe": "Describe the entity",
    "plan": "Plan the task",
    "think": "Think as this dimension",
    "metaprompt": "Write one short Chinese",
    "gateway": "Choose the dimension",
    "probe": "Say whether",
}


class Raw(NamedTuple):
    status: int
    body: object
    headers: tuple = ()
    seconds: float = 0  # How long the body takes to trickle out.


class Call(NamedTuple):
    task: str
    headers: dict
    body: dict

    @property
    def data(self):
        return json.loads(self.body["messages"][-1]["content"])


def said(content, finish="stop", prompt_tokens=None):
    text = content if isinstance(content, str) or content is None else json.dumps(content, ensure_ascii=False)
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 7}
    return Raw(200, {"choices": [{"message": {"content": text}, "finish_reason": finish}], "usage": usage})


def error(status, code=None, message="No.", **fields):
    return Raw(status, {"error": {"code": code, "message": message, **fields}})


def written(*sentences):
    """Each is a text, which cites the first evidence, or a text and the numbers that it cites."""
    pairs = [(one, [1]) if isinstance(one, str) else one for one in sentences]
    return {"sentences": [{"text": text, "evidence": numbers} for text, numbers in pairs]}


def approving(call):
    return {"verdicts": [{"sentence": one["number"], "supported": True} for one in call.data["sentences"]]}


class Server:
    """`script[task]` lists the replies in turn, and the last one repeats. A reply may be a function of the call."""

    def __init__(self):
        self.calls = []
        self.script = {"route": [{"intent": "text"}], "review": [approving], "probe": [{"ready": True}]}
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["content-length"])))
                reply = server._reply(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
                data = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
                self.send_response(reply.status)
                for header in (("content-type", "application/json"), ("content-length", len(data)), *reply.headers):
                    self.send_header(*header)
                self.end_headers()
                for part in [data[at : at + 1] for at in range(len(data))] if reply.seconds else [data]:
                    time.sleep(reply.seconds / len(data))
                    self.wfile.write(part)

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._http.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def _reply(self, path, headers, body):
        system = body["messages"][0]["content"] if path.endswith("/chat/completions") else ""
        task = next((task for task, opening in OPENINGS.items() if system.startswith(opening)), "embed")
        self.calls.append(call := Call(task, headers, body))
        replies = self.script.get(task, [error(404)])
        reply = replies.pop(0) if replies[1:] else replies[0]
        reply = reply(call) if callable(reply) else reply
        if task == "embed" and isinstance(reply, list):
            return Raw(200, {"data": [{"index": at, "embedding": one} for at, one in enumerate(reply)][::-1]})
        return reply if isinstance(reply, Raw) else said(reply)

    def asked(self, task):
        return [call for call in self.calls if call.task == task]

    def close(self):
        self._http.shutdown()
        self._http.server_close()
