"""Where the library lives, and the limits on input."""

import os
from pathlib import Path

DEFAULT_COLLECTION = "default"

MAX_FILE_BYTES = 512 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_QUERY_CHARACTERS = 2000
MAX_DRAFT_CHARACTERS = 500_000
MAX_MEMORY_CHARACTERS = 20_000
MAX_RESULTS = 10_000

# A line near the top of the pages that youju writes. Such a file is never read back as evidence.
OWN_OUTPUT_MARK = "<!-- written by youju -->"


def default_library() -> str | Path:
    if named := os.environ.get("YOUJU_LIBRARY"):
        return named
    from platformdirs import user_data_path

    return user_data_path("youju", appauthor=False)
