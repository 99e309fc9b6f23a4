"""Soft clusters of memories, from the rare terms that they share, and the links that bridge them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from math import log, sqrt

from youju.errors import InvalidInput
from youju.graph.metrics import propagated_labels
from youju.memory.links import linked
from youju.memory.ranking import units_of
from youju.store.memories import MemoryRow, Sight
from youju.store.store import Store
from youju.text.words import words

_MOST_MEMORIES = 5000
_MOST_SHARING = 40
_MOST_UNITS = 80
# At resolution 1, two memories are neighbours from this cosine up.
_LEAST_LIKENESS = 0.06
_LEAST_MEMBERSHIP = 0.25
_NEIGHBOURS = 8


@dataclass(frozen=True)
class Cluster:
    number: int
    terms: tuple[str, ...]
    members: dict[int, float]  # How much of each memory's likeness lies in this cluster. One may be in several.


@dataclass(frozen=True)
class Bridge:
    origin: int
    kind: str
    target: int
    clusters: tuple[int, int]


@dataclass(frozen=True)
class Clusters:
    clusters: tuple[Cluster, ...]
    bridges: tuple[Bridge, ...]


def clusters(store: Store, sight: Sight, resolution: float) -> Clusters:
    """A higher resolution gives more and smaller clusters."""
    if not 0 < resolution <= 20:
        raise InvalidInput(
            "The resolution must be above 0 and at most 20. Try 1.", "分辨率须大于 0 且不超过 20。可先试 1。"
        )
    rows = store.memories.listed(sight, "active", _MOST_MEMORIES)
    likeness = _likeness(rows, _LEAST_LIKENESS * resolution)
    labels = propagated_labels([sorted(near) for near in likeness])
    members: dict[int, dict[int, float]] = defaultdict(dict)
    for at, near in enumerate(likeness):
        shares: dict[int, float] = defaultdict(float)
        for other, weight in near.items():
            shares[labels[other]] += weight / sum(near.values())
        for label, share in shares.items():
            if share >= _LEAST_MEMBERSHIP or label == labels[at]:
                members[label][at] = round(share, 2)
    found = [
        Cluster(label, _terms([rows[at] for at in some]), {rows[at].ref: share for at, share in some.items()})
        for label, some in sorted(members.items())
    ]
    label_of = {row.ref: label for row, label in zip(rows, labels, strict=True) if label in members}
    ends = [(link, label_of.get(link.origin.ref), label_of.get(link.target.ref)) for link in linked(store, rows, sight)]
    bridges = [
        Bridge(link.origin.ref, link.kind, link.target.ref, (one, other))
        for link, one, other in ends
        if one and other and one != other
    ]
    return Clusters(tuple(found), tuple(bridges))


def _likeness(rows: list[MemoryRow], least: float) -> list[dict[int, float]]:
    """Each memory's nearest others, by the cosine of their terms weighted by rarity."""
    holders = defaultdict(list)
    for at, row in enumerate(rows):
        for unit in units_of(row.key)[:_MOST_UNITS]:
            holders[unit].append(at)
    sizes, shared = [0.0] * len(rows), defaultdict[tuple[int, int], float](float)
    for some in holders.values():
        weight = log(1 + len(rows) / len(some))
        for at in some:
            sizes[at] += weight
        for pair in combinations(some, 2) if len(some) <= _MOST_SHARING else ():
            shared[pair] += weight
    near: list[dict[int, float]] = [{} for _ in rows]
    cosines = sorted(((weight / sqrt(sizes[a] * sizes[b]), a, b) for (a, b), weight in shared.items()), reverse=True)
    for cosine, a, b in cosines:
        if cosine >= least and min(len(near[a]), len(near[b])) < _NEIGHBOURS:
            near[a][b] = near[b][a] = cosine
    return near


def _terms(rows: list[MemoryRow]) -> tuple[str, ...]:
    found = [
        {word.key: word.text for word in words(f"{row.title}。{row.text[:300]}") if units_of(word.key)}
        for row in rows[:50]
    ]
    counts, texts = (
        Counter(key for one in found for key in one),
        {key: text for one in found for key, text in one.items()},
    )
    return tuple(texts[key] for key, _ in counts.most_common(3))
