"""The peer that youju is timed against: bm25s over rjieba words, on 500-character passages.

python benchmarks/peer.py build FOLDER INDEX
python benchmarks/peer.py search INDEX QUERY
"""

import argparse
from pathlib import Path

import bm25s
import rjieba

PASSAGE_LENGTH = 500


def words(text: str) -> list[str]:
    return [word for word in rjieba.cut(text.lower()) if word[0].isalnum()]


def build(folder: Path, index: Path) -> None:
    from corpus import documents  # Imported here so that a cold search does not pay for it.

    passages: list[dict[str, str]] = []
    # Ids, as bm25s's own tokenizer gives them: a string for each token would take far more memory.
    vocabulary: dict[str, int] = {}
    ids: list[list[int]] = []
    for name, text in documents(folder):
        for start in range(0, len(text), PASSAGE_LENGTH):
            passage = text[start : start + PASSAGE_LENGTH]
            passages.append({"source": name, "text": passage})
            ids.append([vocabulary.setdefault(word, len(vocabulary)) for word in words(passage)])
    retriever = bm25s.BM25(csc_backend="scipy")
    retriever.index(bm25s.tokenization.Tokenized(ids=ids, vocab=vocabulary), show_progress=False)
    retriever.save(index, corpus=passages, show_progress=False)


class Peer:
    """A saved index, with its scores and texts mapped into memory."""

    def __init__(self, index: Path) -> None:
        self._retriever = bm25s.BM25.load(index, mmap=True, load_corpus=True, show_progress=False)

    def search(self, query: str, limit: int = 10) -> list[dict[str, str]]:
        """The best passages, each with its source and text."""
        # bm25s refuses to return more passages than it holds.
        limit = min(limit, len(self._retriever.corpus))
        passages, scores = self._retriever.retrieve([words(query)], k=limit, show_progress=False)
        return [passage for passage, score in zip(passages[0], scores[0], strict=True) if score > 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    building = commands.add_parser("build", help="index a folder of text files")
    building.add_argument("folder", type=Path)
    building.add_argument("index", type=Path)
    searching = commands.add_parser("search", help="print the ten best passages")
    searching.add_argument("index", type=Path)
    searching.add_argument("query")
    arguments = parser.parse_args()
    if arguments.command == "build":
        build(arguments.folder, arguments.index)
    else:
        for passage in Peer(arguments.index).search(arguments.query):
            print(passage["source"], passage["text"], sep="\n", end="\n\n")


if __name__ == "__main__":
    main()
