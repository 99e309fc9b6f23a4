"""Whatever is stored or asked, there is no crash, and every span is its source's own words."""

import random
from contextlib import suppress

from conftest import EXAMPLES

from youju.errors import InvalidInput

MARKS = [
    *"《》「」（）()[]*#|\"'?？。，、：\n\r\t \0\u200b\u0301İß𠀀",
    "[[",
    "]]",
    "\n\n",
    "又名",
    "翻译了",
    " was born in ",
]


def scraps(chance, most):
    texts = [path.read_text(encoding="utf-8") for path in sorted((EXAMPLES / "translators").glob("*.md"))]
    while True:
        pieces = []
        for _ in range(chance.randint(1, most)):
            text = chance.choice(texts)
            at = chance.randrange(len(text))
            pieces += [text[at : at + chance.randint(1, 25)], *chance.choices(MARKS, k=chance.randint(0, 2))]
        yield "".join(pieces)


def test_scrambled_sources_and_queries(library, write):
    chance = random.Random(0)
    long, short = scraps(chance, 150), scraps(chance, 2)
    texts = {str(number): "文" + next(long) for number in range(60)}
    library.add(write({"a.jsonl": [{"id": key, "title": next(short), "text": text} for key, text in texts.items()]}))
    spans = [mention for key in texts for mention in library.graph.mentions(key)]
    spans += [evidence for relation in library.graph.relations() for evidence in relation.evidence]
    for _ in range(150):
        query = next(short)
        with suppress(InvalidInput):
            answer = library.ask(query, history=[next(short) + "?"])
            spans += [evidence for sentence in answer.sentences for evidence in sentence.evidence]
            spans += [*answer.leads, *library.search(query), *library.locate(query)]
            spans += library.concordance(query).occurrences
            spans += [finding.evidence for finding in library.graph.deep(query).findings]
            spans += [one.relation.evidence[0] for one in library.graph.neighbours(query, hops=2).neighbours]
    assert len(spans) > 2000
    assert [span for span in spans if texts[span.source][span.start : span.end] != span.quote] == []
