"""The few calls of Trilium's ETAPI that the sync needs."""

import re
import time
from typing import Any

import httpx2

from youju.errors import InvalidInput, YoujuError

Note = dict[str, Any]

_PAUSES = (0.3, 1.0)


class TriliumUnavailable(YoujuError):
    """Trilium did not answer, or refused."""


class Etapi:
    def __init__(self, url: str, token: str) -> None:
        if not re.fullmatch(r"https?://[^\s@?#]+", url) or not re.fullmatch("[!-~]+", token):
            raise InvalidInput(
                "Give Trilium's address, such as http://localhost:8080, and put an ETAPI token in TRILIUM_TOKEN.",
                "请给出 Trilium 的地址（如 http://localhost:8080），并把 ETAPI 令牌放入 TRILIUM_TOKEN。",
            )
        self.url = url.rstrip("/").removesuffix("/etapi")
        is_local = bool(re.match(r"https?://(?:localhost|127\.|\[::1\])", url))
        self._http = httpx2.Client(
            base_url=f"{self.url}/etapi", headers={"authorization": token}, timeout=60, trust_env=not is_local
        )

    def close(self) -> None:
        self._http.close()

    def note(self, note_id: str) -> Note | None:
        if not re.fullmatch("[A-Za-z0-9_]{4,32}", note_id):
            raise InvalidInput(
                f"{note_id!r} is not a note's id. Copy it from Note Info.",
                f"{note_id!r} 不是笔记 ID。请从“笔记信息”中复制。",
            )
        response = self._call("GET", f"/notes/{note_id}", may_be_absent=True)
        return None if response.status_code == 404 else self._json(response)

    def labelled(self, label: str) -> list[Note]:
        found: list[Note] = self._json(
            self._call("GET", "/notes", params={"search": f"#{label}", "includeArchivedNotes": "true"})
        )["results"]
        return found

    def content(self, note_id: str) -> str:
        return self._call("GET", f"/notes/{note_id}/content").text

    def create(self, note_id: str, parent: str, title: str) -> Note:
        body = {"noteId": note_id, "parentNoteId": parent, "title": title, "type": "text", "content": ""}
        note: Note = self._json(self._call("POST", "/create-note", json=body))["note"]
        return note

    def retitle(self, note_id: str, title: str) -> None:
        self._call("PATCH", f"/notes/{note_id}", json={"title": title})

    def write(self, note_id: str, html: str) -> None:
        # Trilium takes even HTML only as text/plain.
        self._call(
            "PUT",
            f"/notes/{note_id}/content",
            content=html.encode(),
            headers={"content-type": "text/plain; charset=utf-8"},
        )

    def add_attribute(self, note_id: str, kind: str, name: str, value: str) -> Note:
        return self._json(
            self._call("POST", "/attributes", json={"noteId": note_id, "type": kind, "name": name, "value": value})
        )

    def relabel(self, attribute_id: str, value: str) -> None:
        self._call("PATCH", f"/attributes/{attribute_id}", json={"value": value})

    def delete(self, kind: str, id_: str) -> None:
        self._call("DELETE", f"/{kind}/{id_}")

    def _call(self, method: str, path: str, *, may_be_absent: bool = False, **options: Any) -> httpx2.Response:
        # A POST that failed may have been carried out. The next run looks before it tries again.
        for pause in (*_PAUSES * (method != "POST"), None):
            try:
                response = self._http.request(method, path, **options)
                if response.is_success or (may_be_absent and response.status_code == 404):
                    return response
                cause, may_pass = f"{method} {path}: {response.status_code}", response.status_code >= 500
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                cause, may_pass = type(error).__name__, True
            if pause is None or not may_pass:
                break
            time.sleep(pause)
        raise self._failed(cause)

    def _json(self, response: httpx2.Response) -> Note:
        try:
            body: Note = response.json()
        except ValueError:
            raise self._failed("not ETAPI") from None
        return body

    def _failed(self, cause: str) -> TriliumUnavailable:
        return TriliumUnavailable(
            f"Trilium at {self.url} failed ({cause}). Check the address and the token; the next run goes on from here.",
            f"{self.url} 的 Trilium 出错（{cause}）。请检查地址和令牌；再次运行会从中断处继续。",
        )
