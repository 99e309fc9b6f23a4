"""The organisation's key on the audit log. It and the note of the log's end are kept outside the library."""

import hmac
import json
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from youju.errors import LibraryUnavailable
from youju.governance.edition import agent_settings
from youju.language import say
from youju.saving import save
from youju.settings_file import settings_path
from youju.store.review import AuditRow

_NOTES_KEPT = 32
_NOTE = re.compile(rb"\[[^][]*\]")


class Seals:
    def __init__(self, identity: str) -> None:
        self._folder = Path(settings_path()).with_name("audit")
        self._key = self._folder / "key"
        self._ends = self._folder / f"{identity}.json"

    def is_on(self) -> bool:
        """Once a log is keyed it stays so, whatever the edition."""
        return self._ends.exists() or agent_settings().is_organisation

    def seal(self, chain_hash: str) -> str:
        key = self._key
        try:
            if not key.exists():
                self._folder.mkdir(0o700, parents=True, exist_ok=True)
                (partial := key.with_name(os.urandom(4).hex())).touch(0o600)
                partial.write_text(os.urandom(32).hex(), encoding="ascii")
                with suppress(FileExistsError):  # Another process made one first.
                    os.link(partial, key)
                partial.unlink()
            return hmac.digest(key.read_bytes().strip(), chain_hash.encode(), "sha256").hex()
        except OSError as error:
            raise LibraryUnavailable(
                f"Cannot use the audit key {key} ({error.strerror}), so nothing was done. Mend its permissions.",
                f"无法使用审计密钥 {key}（{error.strerror}），操作未执行。请检查其权限。",
            ) from error

    def require_key_of(self, chain_hash: str, seal: str) -> None:
        """Among several hosts, one with a key of its own would make the others' entries look forged."""
        key = self._key
        if not (key.exists() and hmac.compare_digest(seal, self.seal(chain_hash))):
            raise LibraryUnavailable(
                f"The log is sealed with another host's key, so nothing was done. Copy that key to {key}.",
                f"日志由另一台主机的密钥签章，操作未执行。请把那个密钥复制到 {key}。",
            )

    def note_end(self, entry: AuditRow) -> None:
        """After the entry is committed. The note never moves back, so a log that was cut stays found out."""
        first, last, _ = self._noted() or (entry.id, 0, "")
        if entry.id > last:
            line = json.dumps([first, entry.id, entry.hash]) + "\n"
            with suppress(OSError):
                # Replacing a file waits for the disk, so the notes are appended, and the last one counts.
                if last and entry.id % _NOTES_KEPT:
                    with self._ends.open("a", encoding="ascii") as notes:
                        notes.write(line)
                else:
                    save(self._ends, line)

    def was_cut(self, hash_at: Callable[[int], str | None]) -> bool:
        noted = self._noted()
        return noted is not None and hash_at(noted[1]) != noted[2]

    def problems(self, entries: Sequence[AuditRow]) -> list[str]:
        first = min([one.id for one in entries if one.seal] + [*(self._noted() or ())[:1]], default=0)
        if not first:
            return []
        if not self._key.exists():
            return [
                say(
                    f"The log is keyed, and {self._folder} has no key.",
                    f"日志带有密钥签章，但 {self._folder} 中没有密钥。",
                )
            ]
        forged = [
            one.id for one in entries if one.id >= first and not hmac.compare_digest(one.seal, self.seal(one.hash))
        ]
        cut = self.was_cut({one.id: one.hash for one in entries}.get)
        return [
            say(f"Entry {id_} does not bear the key's seal.", f"第 {id_} 条没有有效的签章。") for id_ in forged[:5]
        ] + [say("The log has been cut short, or restored from a backup.", "日志被截断，或是从备份恢复的。")] * cut

    def _noted(self) -> tuple[int, int, str] | None:
        with suppress(FileNotFoundError):
            # A full disk may have cut the last line short.
            first, last, chain_hash = json.loads(_NOTE.findall(self._ends.read_bytes())[-1])
            return first, last, chain_hash
        return None
