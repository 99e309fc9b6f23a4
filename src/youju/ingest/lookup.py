"""Find stored sources by the names that people give them: a label, the end of one, or a path."""

import os

from youju.errors import UnknownSource
from youju.paths import absolute, is_within
from youju.store.records import Scope
from youju.store.store import Store


def find_source(store: Store, name: str, scope: Scope) -> int:
    found = _labelled(store, name, scope) or store.catalogue.located(scope._replace(within=absolute(name)))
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
        path = absolute(name)
        if not catalogue.files(scope._replace(within=path)):
            path = next((root.path for root in known if root.label == name.rstrip("/")), path)
        below = catalogue.files(scope._replace(within=path))
        inside = [root for root in known if is_within(root.path, path)]
        # A label wins over a path, so that a row's id never removes a folder of the same name.
        if _labelled(store, name, scope) or not (below or inside):
            sources.append(find_source(store, name, scope))
            inside = [root for root in inside if os.path.isfile(root.path)]
        else:
            files += below
        roots += inside
    with store.indexing():
        return sum(map(catalogue.remove_source, sources)) + catalogue.remove_files(files, roots)


def _labelled(store: Store, name: str, scope: Scope) -> list[tuple[int, str, str]]:
    absolute(name)  # Refuses what cannot be a name.
    found = store.catalogue.named(name, scope)
    file, _, row_id = name.partition("#")
    if not found and file and row_id:
        found = store.catalogue.named(row_id, scope._replace(within=absolute(file)))
    return found or ([] if os.sep == "/" else store.catalogue.named(name.replace(os.sep, "/"), scope))


def _unknown(name: str) -> UnknownSource:
    return UnknownSource(
        f"The library has no source called {name}. `youju list` shows their names.",
        f"文库中没有名为 {name} 的资料。可用 `youju list` 查看名称。",
    )
