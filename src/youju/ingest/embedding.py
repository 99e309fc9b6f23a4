"""Give vectors to the passages that have none."""

from collections.abc import Iterator
from dataclasses import dataclass

from youju.errors import InvalidInput
from youju.ingest.report import Progress
from youju.models.caller import Caller
from youju.models.usage import Usage
from youju.store.records import Passage, Scope
from youju.store.store import Store
from youju.store.vectors import Embedder
from youju.text.lines import unwrapped
from youju.text.sentences import Range, sentences

# Small embedders read about this much and ignore the rest.
_PIECE_BYTES = 500
_LONGEST_TITLE = 60
_PASSAGES_AT_ONCE = 64


@dataclass(frozen=True)
class EmbedReport:
    model: str
    embedded: int  # Passages, in this run.
    total: int
    usage: Usage


def embed_passages(
    store: Store, scope: Scope, caller: Caller, *, replace: bool, progress: Progress | None
) -> EmbedReport:
    model = caller.models("embed")[0]
    if replace:
        caller.embed(["有据"])  # The old vectors go only once the new model is known to work.
        store.vectors.clear()
    if (held := store.vectors.embedder()) and held.name != model.name:
        raise _other_model(held.name, model.name)
    if held and (size := caller.embed(["有据"]).shape[1]) != held.dimensions:
        raise _other_model(f"{held.name} ({held.dimensions})", f"{model.name} ({size})")
    done = store.vectors.embedded()
    wanted = [id_ for id_ in store.passages.ids(scope) if id_ not in done]
    size = model.provider.embed_batch
    for at in range(0, len(wanted), _PASSAGES_AT_ONCE):
        passages = store.passages.get(wanted[at : at + _PASSAGES_AT_ONCE])
        pieces = [(passage, piece) for passage in passages for piece in _pieces(passage.text)]
        texts = [_text(passage, *piece) for passage, piece in pieces]
        if batches := [caller.embed(texts[first : first + size]) for first in range(0, len(texts), size)]:
            import numpy

            # A passage's pieces are stored together, so that none is taken for done while half is missing.
            places = [(passage.id, *piece) for passage, piece in pieces]
            dimensions = {batch.shape[1] for batch in batches}
            embedder = Embedder(model.name, min(dimensions))
            if len(dimensions) > 1 or not store.vectors.add(embedder, places, numpy.vstack(batches)):
                raise _other_model(
                    f"{model.name} ({(held or embedder).dimensions})", f"{model.name} ({max(dimensions)})"
                )
        if progress:
            progress(at + len(wanted[at : at + _PASSAGES_AT_ONCE]), len(wanted))
    if store.vectors.embedder():
        store.vectors.index.update()
    return EmbedReport(model.name, len(wanted), store.vectors.count(scope), caller.usage)


def _other_model(held: str, configured: str) -> InvalidInput:
    return InvalidInput(
        f"The library's vectors come from {held}, and the settings name {configured}. Switch back, or run "
        "`youju embed --replace`.",
        f"文库中的向量来自 {held}，而设置中是 {configured}。请改回原模型，或运行 `youju embed --replace`。",
    )


def _pieces(text: str) -> Iterator[Range]:
    found = sentences(text) or [(0, len(text))]
    start, end = found[0]
    for first, last in found[1:]:
        if len(text[start:last].encode()) > _PIECE_BYTES:
            yield start, end
            start = first
        end = last
    yield start, end


def _text(passage: Passage, start: int, end: int) -> str:
    return f"{passage.title[:_LONGEST_TITLE]}: {unwrapped(passage.text[start:end])}"
