"""Work out what a sync must read and remove. Nothing is written here, so a refusal loses nothing."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from youju.errors import MissingFolder
from youju.ingest.discover import Listing, discover
from youju.ingest.report import Skipped
from youju.paths import is_within, on_disk
from youju.settings import DEFAULT_COLLECTION
from youju.store.records import FileState, Root, Scope
from youju.store.store import Store


@dataclass
class Plan:
    """For one path in one collection."""

    root: Root
    scope: Scope
    listing: Listing
    to_read: list[tuple[FileState, int]] = field(default_factory=list)  # Each with its size.
    to_remove: list[FileState] = field(default_factory=list)
    as_before: list[FileState] = field(default_factory=list)  # Unchanged, and with problems to report again.
    has_files: bool = False
    roots_to_forget: list[Root] = field(default_factory=list)


def plan_sync(store: Store, paths: Sequence[str], collection: str | None, *, prune: bool, signature: str) -> list[Plan]:
    """With no paths, plans every root that the library knows."""
    roots = store.catalogue.roots()
    plans = []
    for name, path in _outermost(list(_targets(roots, paths, collection))):
        root = next((root for root in roots if root.collection == name and is_within(path, root.path)), None)
        if root is None:
            roots.append(root := Root(name, path, _label(path, roots)))
        try:
            plan = _compare(store, root, path, signature, prune=prune)
        except MissingFolder as error:
            # A drive that is unplugged must not keep all the others from syncing.
            if paths:
                raise
            plans.append(Plan(root, Scope((name,), path), Listing(skipped=[Skipped(path, str(error))])))
            continue
        gone = not plan.has_files and not os.path.exists(on_disk(path))
        inside = [other for other in roots if other.collection == name and is_within(other.path, path)]
        plan.roots_to_forget = [other for other in inside if gone or other != root]
        plans.append(plan)
    return plans


def _targets(roots: list[Root], paths: Sequence[str], collection: str | None) -> Iterator[tuple[str, str]]:
    if not paths:
        yield from ((root.collection, root.path) for root in roots if collection in (None, root.collection))
    for path in paths:
        # Syncing a known folder again needs no --collection, and makes no second copy.
        known = [root.collection for root in roots if is_within(path, root.path)]
        for name in [collection] if collection else known or [DEFAULT_COLLECTION]:
            yield name, path


def _outermost(targets: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    named = set(targets)
    for name, path in dict.fromkeys(targets):
        if not any((name, str(parent)) in named for parent in PurePath(path).parents):
            yield name, path


def _label(path: str, roots: list[Root]) -> str:
    """The shortest end of the path that no other root goes by."""
    taken = {root.label for root in roots if root.path != path}
    parts = PurePath(path).parts[1:]
    endings = ("/".join(parts[-count:]) for count in range(1, len(parts) + 1))
    return next((ending for ending in endings if ending not in taken), PurePath(path).as_posix())


def _compare(store: Store, root: Root, path: str, signature: str, *, prune: bool) -> Plan:
    scope = Scope((root.collection,), path)
    stored = {file.path: file for file in store.catalogue.files(scope) if file.kind == "synced"}
    try:
        listing = discover(path, excluding=store.place)
    except OSError as error:
        if not (prune and (stored or root in store.catalogue.roots())):
            raise _missing(path, error.strerror, error.strerror, len(stored)) from error
        listing = Listing()
    if not listing.files and not prune and (held := store.catalogue.count(scope, only_synced=True)):
        raise _missing(path, "it holds no documents now", "其中已没有任何文档", held)
    plan = Plan(root, scope, listing, has_files=bool(listing.files))
    prefix = len(root.path.rstrip(os.sep))
    listing.files.reverse()
    while listing.files:  # Each is let go in turn, as there may be millions.
        found = listing.files.pop()
        label = root.label + found.path[prefix:].replace(os.sep, "/")
        before = stored.pop(found.path, None)
        # Without a graph the signature is empty, so a file that has one already is left as it is.
        stamp = f"{found.stamp}:{signature}"
        if before and before.stamp.startswith(stamp) and before.label == label:
            plan.as_before += [before] if before.problems else []
        else:
            plan.to_read.append((FileState(root.collection, found.path, "synced", label, stamp), found.size))
    kept = [] if prune else listing.unreadable
    plan.to_remove = [file for file in stored.values() if not any(is_within(file.path, path) for path in kept)]
    return plan


def _missing(path: str, cause: str | None, cause_in_chinese: str | None, held: int) -> MissingFolder:
    if not held:
        return MissingFolder(
            f"Cannot read {path}: {cause}. Check the path and its permissions.",
            f"无法读取 {path}：{cause_in_chinese}。请检查路径和权限。",
        )
    return MissingFolder(
        f"Cannot sync {path}: {cause}. Nothing was removed. Bring it back, or add --prune to drop what came from it.",
        f"无法同步 {path}：{cause_in_chinese}。未删除任何内容。请恢复它，或加上 --prune 以移除来自它的资料。",
    )
