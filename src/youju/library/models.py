"""The library's models, and the passes that they make over it. It wires the parts and holds no logic."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from youju.governance.people import Person
from youju.models.caller import Caller
from youju.search.options import checked_range, scope_of
from youju.store.model_work import UsageRow
from youju.store.store import Store

if TYPE_CHECKING:
    from youju.ingest.embedding import EmbedReport
    from youju.ingest.model_extraction import Estimate, ExtractReport
    from youju.ingest.report import Progress
    from youju.library import Collections
    from youju.models.choices import Choices
    from youju.models.probe import Probe
    from youju.models.setup import Role


class Models:
    def __init__(self, store: Store, person: Person, *, offline: bool) -> None:
        self._store = store
        self._person = person
        self._offline = offline

    def roles(self) -> dict[str, list[str]]:
        """Each role's model and fallbacks; none while offline."""
        caller = self._caller()
        return {role: [str(one) for one in models if caller.has(role)] for role, models in caller.setup.roles.items()}

    def settings(self) -> Choices:
        from youju.models.choices import choices

        self._person.require("administrator")
        return choices(self._caller().setup, started_offline=self._offline)

    def configure(self, *, offline: bool | None = None, roles: Mapping[Role, Sequence[str]] | None = None) -> None:
        """Write these choices to the settings file, and keep the rest of it."""
        from youju.models.choices import choose

        self._person.require("administrator")
        choose(offline, roles or {})

    def probe(self) -> list[Probe]:
        from youju.models.probe import probe

        self._person.require("administrator")
        return probe(self._caller())

    def usage(self) -> list[UsageRow]:
        """All calls and tokens so far, by role and model."""
        self._person.require("administrator")
        return self._store.model_work.usage()

    def embed(
        self, *, collection: Collections = None, replace: bool = False, progress: Progress | None = None
    ) -> EmbedReport:
        """Embed the passages that have no vectors. `replace` first drops all vectors, for a change of model."""
        from youju.ingest.embedding import embed_passages

        self._person.require_all()
        scope = scope_of(self._store, collection)
        return embed_passages(self._store, scope, self._caller(), replace=replace, progress=progress)

    def estimate(self, *, collection: Collections = None, retry: bool = False) -> Estimate:
        """What `extract` would read and spend. It calls nothing."""
        from youju.ingest.model_extraction import estimate

        self._person.require_all()
        return estimate(self._store, scope_of(self._store, collection), retry=retry)

    def extract(
        self,
        *,
        collection: Collections = None,
        max_tokens: int = 200_000,
        workers: int = 4,
        retry: bool = False,
        progress: Progress | None = None,
    ) -> ExtractReport:
        """Have a model read passages for relations and claims. `retry` includes those refused or failed before."""
        from youju.ingest.model_extraction import Limits, extract

        self._person.require_all()
        limits = Limits(
            checked_range("--max-tokens", max_tokens, 10**10), checked_range("--workers", workers, 64), retry
        )
        return extract(self._store, scope_of(self._store, collection), self._caller(), limits, progress)

    def _caller(self) -> Caller:
        return Caller(self._store, offline=self._offline)
