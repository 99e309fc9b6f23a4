"""Vectors in the ranker: they propose passages that share no word with the query, and add to every passage's score."""

from typing import TYPE_CHECKING

from youju.errors import YoujuError
from youju.language import say
from youju.search.matching import Match
from youju.search.terms import Terms
from youju.store.store import View

if TYPE_CHECKING:
    from youju.models.caller import Caller
    from youju.store.vectors import Matrix

_NEAREST = 10
# Closeness runs from 0, as near as the collection's passages are on average, to 1.
_CLOSE_ENOUGH = 0.2
# What closeness is worth where words have found nearly all of the query, and what more where they have found none.
_WEIGHT, _WEIGHT_WITHOUT_WORDS = 1.0, 30.0
_WORDS_SUFFICE = 0.1


def query_vector(text: str, view: View, caller: "Caller") -> "Matrix | None":
    """None where there is nothing to compare it with, or the embedder fails; the view then says so."""
    held = view.store.vectors.embedder()
    if held is None or caller.offline:
        return None
    try:
        if (name := caller.models("embed")[0].name) != held.name:
            raise YoujuError(
                f"They are {held.name}'s, and the embedder is {name}.", f"向量来自 {held.name}，而设置的是 {name}。"
            )
        vector: Matrix = caller.embed([text], are_queries=True)[0]
        if len(vector) != held.dimensions:
            raise YoujuError(
                "Their size is not the embedder's. Run `youju embed --replace`.",
                "向量维数不符，请运行 `youju embed --replace`。",
            )
    except YoujuError as error:
        view.notes.append(say("Searched without vectors. ", "本次检索未使用向量。") + str(error))
        return None
    return vector


def fuse(matches: list[Match], terms: Terms, view: View, vector: "Matrix") -> list[Match]:
    """The matches, with the passages nearest in meaning, each given its bonus."""
    vectors = view.store.vectors
    known = {match.passage.id for match in matches}
    nearest = [] if terms.query.phrases else [one.passage_id for one in vectors.nearest(vector, view.scope, _NEAREST)]
    added = [Match(passage, terms) for passage in view.passages.get([one for one in nearest if one not in known])]
    found = max((terms.covers(match.in_heading.union(match.counts))[1] for match in matches), default=0.0)
    weight = _WEIGHT + _WEIGHT_WITHOUT_WORDS * max(0.0, 1 - found / _WORDS_SUFFICE)
    usual = vectors.usual_similarity(vector, view.scope.collections)
    pieces = sorted(
        vectors.within(vector, [match.passage.id for match in matches + added]), key=lambda one: one.similarity
    )
    best = {piece.passage_id: piece for piece in pieces}
    closeness = {id_: (piece.similarity - usual) / max(1 - usual, 0.01) for id_, piece in best.items()}
    # A passage added since the last `embed` is not held back for it.
    neutral = max(closeness.values(), default=0.0)
    for match in matches + added:
        match.bonus = weight * (closeness.get(match.passage.id, neutral) - neutral)
        if closeness.get(match.passage.id, 0) >= _CLOSE_ENOUGH:
            match.close_piece = best[match.passage.id][1:3]
    return matches + [match for match in added if match.close_piece]
