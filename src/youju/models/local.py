"""An embedder that runs in this process, from a model hub or a folder."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

from youju.models.failures import CallFailed


@cache
def _loaded(name: str, may_download: bool) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    if not may_download:
        disable_progress_bar()
    try:
        return SentenceTransformer(os.path.expanduser(name), local_files_only=not may_download)
    except (OSError, ValueError) as error:
        raise CallFailed("request", type(error).__name__) from None


def embed_locally(name: str, texts: Sequence[str], *, are_queries: bool) -> Any:
    """A search never starts a download: the model came when the passages were embedded."""
    model = _loaded(name, not are_queries)
    return (model.encode_query if are_queries else model.encode_document)(list(texts), show_progress_bar=False)
