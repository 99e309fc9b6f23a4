"""A strict stand-in for Trilium's ETAPI, on loopback, built from its published behaviour."""

import hashlib
import itertools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "etapi-token"


class Refusal(Exception):
    pass


def require(condition, status, code):
    if not condition:
        raise Refusal(status, code)


class Trilium:
    def __init__(self):
        self.notes, self.attributes, self.writes = {}, {}, []
        self.fail_from = None  # The number of the write from which every write fails.
        self._ids = itertools.count()
        self.add("root", None, "root")
        fake = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def respond(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                try:
                    require(self.headers.get("authorization") == TOKEN, 401, "NOT_AUTHENTICATED")
                    status, reply = fake._handle(
                        self.command, urlsplit(self.path), self.headers.get("content-type", ""), body
                    )
                except Refusal as refusal:
                    status, reply = refusal.args[0], {"code": refusal.args[1]}
                data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
                self.send_response(status)
                self.send_header("content-length", len(data))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def add(self, id_, parent, title, content=""):
        # Like older versions, it overwrites a note whose id is taken.
        self.notes[id_] = {"title": title, "content": content, "parent": parent}

    def titled(self, title):
        (id_,) = [id_ for id_, note in self.notes.items() if note["title"] == title]
        return id_

    def of(self, id_):
        return [one for one in self.attributes.values() if one["noteId"] == id_]

    def _shown(self, id_):
        require(id_ in self.notes, 404, "NOTE_NOT_FOUND")
        note = self.notes[id_]
        return {
            "noteId": id_,
            "title": note["title"],
            "type": "text",
            "isProtected": False,
            "blobId": hashlib.sha1(note["content"].encode()).hexdigest()[:20],
            "parentNoteIds": [note["parent"]],
            "childNoteIds": [child for child, one in self.notes.items() if one["parent"] == id_],
            "attributes": self.of(id_) + [one for one in self.of(note["parent"]) if one.get("isInheritable")],
        }

    def _attribute(self, fields):
        require(fields["noteId"] in self.notes, 404, "NOTE_NOT_FOUND")
        require(fields["type"] == "label" or fields["value"] in self.notes, 404, "NOTE_NOT_FOUND")
        id_ = f"attr{next(self._ids)}"
        self.attributes[id_] = fields | {"attributeId": id_, "name": re.sub(r"[^\w:]", "_", fields["name"])}
        return self.attributes[id_]

    def _delete(self, id_):
        for child in [child for child, one in self.notes.items() if one["parent"] == id_]:
            self._delete(child)
        self.notes.pop(id_, None)
        self.attributes = {key: one for key, one in self.attributes.items() if id_ not in (one["noteId"], one["value"])}

    def _handle(self, method, url, content_type, body):
        kind, id_, part = [*url.path.removeprefix("/etapi/").split("/"), "", ""][:3]
        if method == "GET":
            if id_:
                return 200, self._shown(id_) and self.notes[id_]["content"] if part else self._shown(id_)
            label = parse_qs(url.query)["search"][0].removeprefix("#")
            return 200, {
                "results": [
                    self._shown(one)
                    for one in self.notes
                    if any(each["name"] == label for each in self._shown(one)["attributes"])
                ]
            }
        require(self.fail_from is None or len(self.writes) < self.fail_from, 400, "GENERIC")
        self.writes.append((method, url.path))
        if method == "DELETE":
            self._delete(id_) if kind == "notes" else self.attributes.pop(id_, None)
        elif method == "PUT":
            require(content_type.startswith("text/plain"), 500, "GENERIC")
            # The server rewrites the HTML, and adds a relation for each link.
            self.notes[id_]["content"] = html = body.decode().replace("\n", "")
            for target in set(re.findall(r'href="#root/(\w+)"', html)) & self.notes.keys():
                self._attribute({"noteId": id_, "type": "relation", "name": "internalLink", "value": target})
        else:
            return self._change(method, kind, id_, json.loads(body))
        return 204, ""

    def _change(self, method, kind, id_, fields):
        allowed = {
            ("POST", "create-note"): {"noteId", "parentNoteId", "title", "type", "content"},
            ("POST", "attributes"): {"noteId", "type", "name", "value"},
            ("PATCH", "notes"): {"title"},
            ("PATCH", "attributes"): {"value"} if self.attributes.get(id_, {}).get("type") == "label" else set(),
        }[method, kind]
        require(fields.keys() == allowed, 400, "PROPERTY_NOT_ALLOWED")
        if kind == "create-note":
            require(
                fields["parentNoteId"] in self.notes and re.fullmatch(r"\w{4,32}", fields["noteId"]),
                400,
                "PROPERTY_VALIDATION_ERROR",
            )
            self.add(fields["noteId"], fields["parentNoteId"], fields["title"], fields["content"])
            return 201, {"note": self._shown(fields["noteId"])}
        if method == "POST":
            return 201, self._attribute(fields)
        (self.notes if kind == "notes" else self.attributes)[id_].update(fields)
        return 200, {}
