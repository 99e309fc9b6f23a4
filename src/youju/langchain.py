"""A LangChain retriever. It needs the extra `langchain`."""

from dataclasses import asdict
from typing import Any

from youju import extras
from youju.library import Library

extras.require("langchain")

from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import run_in_executor


class YoujuRetriever(BaseRetriever):
    """Each document is a search hit: its content is the exact quote, and its metadata says where that stands."""

    library: Library
    k: int = 4
    collection: str | list[str] | None = None

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        return self._search(query, **options)

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        return await run_in_executor(None, self._search, query, **options)

    def _search(self, query: str, *, k: int | None = None, **_: Any) -> list[Document]:
        hits = self.library.search(query, self.k if k is None else k, collection=self.collection)
        documents = []
        for hit in hits:
            metadata = asdict(hit) | {"place": hit.place} | ({"note": hits.note} if hits.note else {})
            documents.append(Document(metadata.pop("quote"), metadata=metadata))
        return documents
