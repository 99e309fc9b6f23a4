"""A scope as a condition in SQL."""

import os

from youju.store.database import marks
from youju.store.records import Scope


def scope_clause(scope: Scope) -> tuple[str, list[str]]:
    """A condition on `files f`."""
    clauses = ["1 = 1"]
    parameters: list[str] = []
    if scope.collections:
        clauses.append(f"f.collection IN ({marks(scope.collections)})")
        parameters += scope.collections
    if scope.within:
        folder = scope.within.rstrip(os.sep)
        clauses.append("(f.path = ? OR (f.path > ? AND f.path < ?))")
        parameters += [scope.within, folder + os.sep, folder + chr(ord(os.sep) + 1)]
    return " AND ".join(clauses), parameters
