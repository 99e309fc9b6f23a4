"""Find stored sources by the names that people give them: a label, the end of one, or a path."""

import os

from youju.errors import UnknownSource
from youju.paths import is_within, stored_path
from youju.store.records import Scope
from youju.store.store import Store


def find_source(store: Store, name: str, scope: Scope) -> int:
    found = _labelled(store, name, scope) or store.catalogue.located(scope._replace(within=stored_path(name)))
    if not found:
        raise _unknown(name)
    if len(found) > 1:
        places = list(dict.fromkeys(f"{path} ({collection})" for _, collection, path in found))
        shown = "; ".join(places[:5]) + ("; …" if len(places) > 5 else "")
        raise UnknownSource(
            f"{name} names {len(found)} sources, in {shown}. Give the full path, FILE#ID for a row, or --collection.",
            f"{name} 对应 {len(found)} 份资料，位于 {shown}。"
            "请给出完整路径（JSONL 的行写作 文件#ID），或加上 --collection。",
        )
    return found[0][0]


def remove(store: Store, names: list[str], scope: Scope) -> int:
    """Remove sources, or all that came from files or folders. If one name is unknown, nothing is removed."""
    catalogue = store.catalogue
    known = [root for root in catalogue.roots() if not scope.collections or root.collection in scope.collections]
    sources, files, roots = [], [], []
    for name in names:
        path = _path_called(store, name, scope)
        below = catalogue.files(scope._replace(within=path))
        inside = [root for root in known if is_within(root.path, path)]
        # A label wins over a path, so that a row's id never removes a folder of the same name.
        if _labelled(store, name, scope) or not (below or inside):
            sources.append(find_source(store, name, scope))
            paths = [path for _, _, path in _labelled(store, name, scope)]
            # A file that was added alone is forgotten with its last source.
            inside = [root for root in known if root.path in paths and catalogue.count(Scope(root[:1], root.path)) == 1]
        else:
            files += below
        roots += inside
    with store.indexing(wait=False):
        return sum(map(catalogue.remove_source, sources)) + catalogue.remove_files(files, roots)


def _path_called(store: Store, name: str, scope: Scope) -> str:
    """The path as given if anything came from it, or else the one folder or file with that label."""
    path, label = stored_path(name), name.rstrip("/")
    if store.catalogue.files(scope._replace(within=path)):
        return path
    paths = {root.path for root in store.catalogue.roots() if root.label == label}
    paths = paths or {file.path for file in store.catalogue.files(scope) if f"/{file.label}".endswith(f"/{label}")}
    return paths.pop() if len(paths) == 1 else path


def _labelled(store: Store, name: str, scope: Scope) -> list[tuple[int, str, str]]:
    stored_path(name)  # Refuses what cannot be a name.
    found = store.catalogue.named(name, scope)
    file, _, row_id = name.partition("#")
    if not found and file and row_id:
        found = store.catalogue.named(row_id, scope._replace(within=_path_called(store, file, scope)))
    return found or ([] if os.sep == "/" else store.catalogue.named(name.replace(os.sep, "/"), scope))


def _unknown(name: str) -> UnknownSource:
    return UnknownSource(
        f"The library has no source called {name}. `youju list` shows their names.",
        f"文库中没有名为 {name} 的资料。可用 `youju list` 查看名称。",
    )
