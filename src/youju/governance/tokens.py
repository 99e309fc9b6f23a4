"""Issue, find and revoke the tokens of named people."""

import hashlib
import math
import re
import secrets
from collections.abc import Sequence

from youju.errors import InvalidInput
from youju.governance import audit
from youju.governance.people import ROLES, Person
from youju.store.store import Store
from youju.store.tokens import TokenRow


def new_token() -> str:
    return f"yj_{secrets.token_urlsafe(24)}"


def _digest(token: str) -> str:
    # A token is 192 random bits, so it needs no salt and no slow hash.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def issue(store: Store, name: str, role: str, collections: Sequence[str], per_minute: int) -> str:
    if not re.fullmatch(r"\w[\w .@'·-]{0,59}", name := " ".join(name.split())):
        raise InvalidInput("Give a name of at most 60 letters and digits.", "请给出不超过 60 个字的姓名。")
    if role not in ROLES[1:]:
        raise InvalidInput(
            "The role is reader, librarian or administrator.", "角色须是 reader、librarian 或 administrator。"
        )
    if role == "administrator" and collections:
        raise InvalidInput(
            "An administrator sees every collection. Leave out --collection.",
            "管理员可见全部文集。请去掉 --collection。",
        )
    digest = _digest(token := new_token())
    row = TokenRow(digest[:8], name, role, tuple(sorted(set(collections))), per_minute, audit.now(), "")
    with store.writing():
        store.tokens.add(digest, row)
        audit.log(store, f"token {row.id} issued", audit.digest(digest, *row))
    return token


def revoke(store: Store, id_or_name: str) -> int:
    with store.writing():
        rows = [one for one in store.tokens.all() if id_or_name in (one.id, one.person) and not one.revoked]
        for row in rows:
            store.tokens.revoke(row.id, audit.now())
            audit.log(store, f"token {row.id} revoked", "")
    if not rows:
        raise InvalidInput(
            "No valid token has that id or person. `youju tokens list` shows them.",
            "没有这个编号或姓名的有效令牌。可用 `youju tokens list` 查看。",
        )
    return len(rows)


def holder(store: Store, token: str) -> Person | None:
    if not (row := store.tokens.standing(_digest(token))):
        return None
    return Person(row.person, next(one for one in ROLES if one == row.role), row.collections, row.id, row.per_minute)


def seconds_to_wait(store: Store, person: Person) -> int:
    """0 if the request may go ahead. A token may spend a minute's requests at once, and earns them back evenly."""
    if not person.per_minute or store.engines.admit(person.token_id, 60 / person.per_minute):
        return 0
    return math.ceil(60 / person.per_minute)
