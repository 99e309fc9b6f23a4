"""Learn from recalls: a sure hit strengthens its memory, and three weak ones bridge a wording to the memory's own."""

from itertools import product

from youju.errors import InvalidInput
from youju.memory.ranking import units_held
from youju.memory.recall import Recalled
from youju.search.query import FUNCTION_TOKENS
from youju.store.memories import MemoryRow, Sight
from youju.store.store import Store
from youju.text.terms import BAR, is_word, key_of
from youju.text.words import words

_SURE_SHARE = 0.7
_WEAK_HITS = 3
# The relevance test: the memory has a rare piece of the query, and no other memory comes close.
_RARE, _LEAD = 0.5, 1.0
_LONGEST_WORDING = 4
_IDLE = FUNCTION_TOKENS.union("我你他她们吗呢吧啊要得过去来还又")


def learn_from(store: Store, found: Recalled) -> None:
    asking, best = found.asking, found.matches[0]
    if best.features.share >= _SURE_SHARE:
        store.memories.note_use(best.row.id, asking.view.sight.now)
        return
    leads = not found.matches[1:] or best.score - found.matches[1].score >= _LEAD
    is_relevant = leads and any(asking.rarity[unit] >= _RARE for unit in units_held(best, asking))
    if is_relevant and len(unknown := _unknown_wordings(found)) == 1:
        place, ref = best.row.place, best.row.ref
        if store.memory_notes.count_wording(place, unknown[0], ref) == _WEAK_HITS:
            store.memory_notes.bridge(place, unknown[0], ref, _standard(unknown[0], best.row, found))


def _unknown_wordings(found: Recalled) -> list[str]:
    """Words, and short runs of characters, that no memory has."""
    asking, key = found.asking, found.matches[0].row.key
    frequency = asking.terms.frequency
    known = {token for pair in asking.query.pairs if "".join(pair) in key for token in pair}
    runs = [""]
    for token in asking.query.sequence:
        if token == BAR or token in _IDLE or token in known or is_word(token):
            runs += [token, ""] if is_word(token) and token not in _IDLE and not frequency[token] else [""]
        else:
            runs[-1] += token
    return [
        run
        for run in runs
        if run and (is_word(run) or (1 < len(run) <= _LONGEST_WORDING and not frequency.get(run[:2])))
    ]


def _standard(wording: str, row: MemoryRow, found: Recalled) -> str:
    """The memory's word that is likest to the wording, or else its first that was not asked for."""
    asked = "".join(found.asking.query.sequence)
    own = [word for word in words(f"{row.title}。{row.text}") if len(word.key) > 1 and not word.is_number]
    keys = [
        word.key
        for word in own
        if word.key not in asked and word.key not in _IDLE and word.tag[:1] in ("n", "v", "x", "")
    ]
    return max(keys, key=lambda key: 0 if is_word(key) else len(set(key) & set(wording)), default="")


def unbridge(store: Store, sight: Sight, wording: str) -> None:
    learnt = [
        one for one in store.memory_notes.bridges(sight.places) if one.wording in (key_of(wording), f" {wording} ")
    ]
    if not learnt:
        raise InvalidInput(
            f"{wording!r} is not a learnt wording. `youju memory status` lists them.",
            f"{wording!r} 不是学到的说法。可用 `youju memory status` 查看。",
        )
    for one, place in product(learnt, sight.places):
        store.memory_notes.bridge(place, one.wording, one.ref, "")
