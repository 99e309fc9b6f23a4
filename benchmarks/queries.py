"""Queries drawn from the corpus itself: short words, clauses and questions, in equal shares."""

import random
import re
from collections.abc import Sequence

import rjieba
from corpus import HAN, Document

# Whole clauses only: 6 to 20 Chinese characters, or 4 to 10 English words.
_CHINESE_CLAUSE = re.compile(f"(?<![{HAN}])[{HAN}]{{6,20}}(?![{HAN}])")
_ENGLISH_CLAUSE = re.compile(r"(?<=[,.;:] )[A-Za-z]+(?: [A-Za-z]+){3,9}(?=[,.;:?!])")
_CHINESE_QUESTIONS = ("{}是什么意思？", "为什么说{}？", "谁说过{}？", "哪里提到{}？")
_ENGLISH_QUESTIONS = ("What is meant by {}?", "Why is it said that {}?", "Who wrote that {}?")
_TRIES_PER_QUERY = 100
_WINDOW = 1000


def draw_queries(corpus: Sequence[Document], number: int, seed: int) -> list[str]:
    """Distinct queries, each from a place of its own. A document is drawn in proportion to its length."""
    chance = random.Random(seed)
    shapes = (_word, _clause, _question)
    queries: list[str] = []
    lengths = [len(document.text) for document in corpus]
    for _, text in chance.choices(corpus, lengths, k=number * _TRIES_PER_QUERY) if any(lengths) else ():
        start = chance.randrange(len(text))
        clauses = [
            clause
            for form in (_CHINESE_CLAUSE, _ENGLISH_CLAUSE)
            for clause in form.findall(text, start, start + _WINDOW)
        ]
        query = shapes[len(queries) % len(shapes)](chance.choice(clauses), chance) if clauses else ""
        if query and query not in queries:
            queries.append(query)
        if len(queries) == number:
            return queries
    raise SystemExit(f"The corpus gave only {len(queries)} of {number} queries. Lower --queries, or pass --questions.")


def _word(clause: str, chance: random.Random) -> str:
    words = [word for word in rjieba.cut(clause) if len(word) >= (4 if word.isascii() else 2)]
    return chance.choice(words) if words else ""


def _clause(clause: str, chance: random.Random) -> str:
    return clause


def _question(clause: str, chance: random.Random) -> str:
    return chance.choice(_ENGLISH_QUESTIONS if clause.isascii() else _CHINESE_QUESTIONS).format(clause)
