"""Make English claims from a QA folder: python scripts/make_claims.py QA_FOLDER OUT_FOLDER

Rules turn a question into a statement with a gap; questions that fit no rule are skipped. The gap takes the answer
(`true`), or an answer of the same sort to a question on another passage (`foreign`) or on the same one (`swapped`).
A `denial` is a negative sentence of a passage, verbatim. `negated` adds "not" to a true statement or drops it from
a denial. There is no parser, so a few statements are awkward and a few labels wrong. The output is seeded.
"""

import json
import random
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from youju.text.sentences import sentences

BE = "is|are|was|were"
AUX = f"{BE}|can|could|will|would|should|may|might|must"
PREP = "in|on|at|to|for|from|by|with|of|as|into|after|during|between|through|about|over|under|against|near|before"
WH = r"(?i:\b(?:what|which|who|whom|whose|when|where|why|how)\b)"
FORMS = """win won have had make made take took give gave begin began become became write wrote build built find found
leave left lose lost hold held run ran go went come came lead led get got sell sold send sent meet met occur occurred"""
IRREGULAR = dict(zip(FORMS.split()[::2], FORMS.split()[1::2], strict=True))
REGULAR = """use die play receive create publish join enter defeat call describe develop introduce establish adopt enact
sign move happen start end open launch produce provide contain include represent measure cause return arrive live serve
pass announce invade attack discover propose rule require allow reach flow visit gain attend agree release replace"""
VERB = "|".join([*IRREGULAR, *REGULAR.split()])
PAST = r"[a-z]{2,}[a-df-z]ed|led|won|lost|made|took|gave|wrote|built|found|held|ran|sang|sent|began|became|fled|sold"
DONE = rf"{PAST}|known|shown|given|taken|written|born|seen|done|chosen|kept|spoken|thought"
NOUN = rf"(?:(?!(?:{AUX}|{PAST}|do|does|did|has|have|had|that|the|an?)\b)[\w-]+ )"
THING = rf"(?:who|(?:what|which) {NOUN}{{0,4}}?)\s?"
MANY = rf"how many (?P<n>{NOUN}{{1,4}}?)"
WHEN = r"(?:when|where|(?:in )?(?:what|which) (?:year|decade|century|city|country)) "
SUBJECT = rf"(?P<s>(?:(?!(?:{AUX}|{DONE}|to|that)\b)\S+ ){{1,8}}?)"
DO = rf"(?P<a>did|does|do|can|could|would|will) {SUBJECT}(?<!the )(?<!'s )(?P<v>(?-i:{VERB}))"
PASSIVE = rf"(?P<a>{BE}) {SUBJECT}(?<!the )(?P<v>(?-i:{DONE}))"
REST, STRANDED, ADJUNCT = r"(?P<r> .+)?", rf"(?P<r>(?: .+)? (?:{PREP}))", rf"(?P<r> (?:{PREP}) .+)?"
# The first match wins. "@" is the gap, "^" a preposition of time or place, and "~" the place for "not".
RULES = [
    (rf"{WHEN}(?:{DO}){STRANDED}", "{s} {a} ~ {v} {r} @"),
    (rf"{WHEN}(?:{PASSIVE}){STRANDED}", "{s} {a} ~ {v} {r} @"),
    (rf"{WHEN}{DO}{REST}", "{s} {a} ~ {v} {r} ^ @"),
    (rf"{WHEN}{PASSIVE}{REST}", "{s} {a} ~ {v} {r} ^ @"),
    (rf"{MANY}{DO}{ADJUNCT}", "{s} {a} ~ {v} @ {n} {r}"),
    (rf"{MANY}(?P<a>{BE}) there{REST}", "there {a} ~ @ {n} {r}"),
    (rf"{MANY}(?P<a>{AUX}) (?P<r>(?:{DONE}|{PREP}|be)\b.*)", "@ {n} {a} ~ {r}"),
    (rf"{MANY}(?P<r>(?:{PAST}) .+)", "@ {n} {r}"),
    (rf"{THING}{DO}{STRANDED}", "{s} {a} ~ {v} {r} @"),
    (rf"{THING}{DO}{ADJUNCT}", "{s} {a} ~ {v} @ {r}"),
    (rf"(?P<p>{PREP}) {THING}{DO}{REST}", "{s} {a} ~ {v} {r} {p} @"),
    (rf"(?P<p>{PREP}) {THING}{PASSIVE}{REST}", "{s} {a} ~ {v} {r} {p} @"),
    (
        rf"{THING}(?P<a>{AUX}|has|have) (?P<r>(?:\w+ly |also )?(?-i:{DONE}|{PREP}|be|been|responsible) .+)",
        "@ {a} ~ {r}",
    ),
    (rf"{THING}{PASSIVE}{STRANDED}", "{s} {a} ~ {v} {r} @"),
    (rf"what (?P<a>{BE}) (?P<s>.+) (?P<v>called|named|known as)", "{s} {a} ~ {v} @"),
    (rf"(?:what|who) (?P<a>{BE}) (?P<s>(?!.* (?:{AUX}|{DONE}) )(?:the|an?|one|another|\S+'s) .+)", "{s} {a} ~ @"),
    (rf"{THING}(?P<a>{BE}) (?P<r>(?:the \w+est|the most|one of|an? \w+ of) .+)", "@ {a} ~ {r}"),
    (rf"{THING}(?P<r>(?:\w+ly |first )?(?-i:{PAST}|has|had|(?:{VERB})s) (?!(?:{AUX}|of|did|does|do)\b).+)", "@ {r}"),
    (rf"(?P<s>.+?) (?P<a>{AUX}) (?P<r>(?:.+ )?)(?:what|whom?|which)(?: {NOUN}{{0,2}}\w+)?", "{s} {a} ~ {r} @"),
    (rf"(?P<s>.+ (?:{PREP})) (?:what|whom?|which)(?: {NOUN}{{0,2}}\w+)?", "{s} @"),
]
# Signs that the gap was misplaced: a stranded preposition, a leftover auxiliary or a split noun phrase.
BROKEN = rf"\b({PREP}|called|do|using|{BE})( ({BE}|\^)( |$)|$)|^(?i:{PREP}|an? ({BE})) |\bbe$|called (that|near)|help "
NEGATION = re.compile(r"(?<=\w) (?:not|never)\b(?! only| just| until| yet)|(?<=\bcan)not\b")
NUMBER = r"\d|(?i:\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|half|hundreds?)\b)"
SORTS = {"year": r"^(1\d|20)\d\d$", "date": r"\b(1\d|20)\d\ds?\b|century", "share": "%", "number": NUMBER}


def sort_of(answer: str) -> str:
    other = "name" if re.match("(the )?[A-Z]", answer) else "phrase"
    return next((sort for sort, pattern in SORTS.items() if re.search(pattern, answer)), other)


def frame(question: str, answer: str) -> str | None:
    """The question as a statement with a gap, if a rule converts it cleanly."""
    question = " ".join(question.split()).rstrip("?. ")
    if len(re.findall(WH, question)) != 1 or re.search(r"\b(not|never|no|happened)\b|n't|[@^~]", question):
        return None
    if len(answer.split()) > 10 or re.search(rf"[\[(][^)]*$|^[Tt]hat |\b({AUX})\b", answer) or answer in question:
        return None
    for pattern, template in RULES:
        if match := re.fullmatch(pattern, question, re.IGNORECASE):
            parts = match.groupdict("")
            text = " ".join(template.format(**{**parts, "p": parts.get("p", "").lower()}).split())
            misfit = "^" in text and sort_of(answer) in ("phrase", "number")
            return None if misfit or re.search(BROKEN, text) else text
    return None


def inflect(auxiliary: str, verb: str) -> str:
    if auxiliary == "did":
        return IRREGULAR.get(verb, verb.removesuffix("e") + "ed")
    return (
        verb if auxiliary == "do" else {"have": "has", "go": "goes"}.get(verb, re.sub("(ss|ch)$", r"\1e", verb) + "s")
    )


def fill(text: str, answer: str, negate: bool = False) -> str:
    preposition = "on" if re.search(r"\b\d\d? [A-Z]|[a-z] \d\d?,", answer) else "in"
    text = text.replace("^", "" if re.match(rf"(?i)({PREP}|around|since) ", answer) else preposition)
    text = " ".join(text.replace("~", "not" if negate else "").replace("@", answer).split())
    text = re.sub(r"(?i)\b([a-z]+) \1\b", r"\1", text)
    text = re.sub(rf"\b(did|does|do) ({VERB})\b", lambda match: inflect(*match.groups()), text)
    return text[0].upper() + text[1:] + "."


def claims(docs: dict[str, str], asked: list[tuple[str, str, str]]) -> Iterator[tuple[str, str, str]]:
    """(claim, doc, kind) for passages by id and their (question, doc, answer) rows."""
    rng = random.Random(0)
    for question, doc, answer in asked:
        if not (text := frame(question, answer)):
            continue
        yield fill(text, answer), doc, "true"
        if "~" in text:
            yield fill(text, answer, negate=True), doc, "negated"
        right = set(re.findall(r"\w+", answer.lower())) - {"the", "of", "and", "a"}
        alike = [(d, a) for _, d, a in asked if sort_of(a) == sort_of(answer) and frame(question, a)]
        wrong = [(d, a) for d, a in alike if right.isdisjoint(re.findall(r"\w+", a.lower()))]
        foreign = [a for d, a in wrong if d != doc and a.lower() not in docs[doc].lower()]
        for kind, pool in ("foreign", foreign), ("swapped", [a for d, a in wrong if d == doc]):
            if pool:
                yield fill(text, rng.choice(pool)), doc, kind
    for doc, passage in docs.items():
        for sentence in (passage[start:end] for start, end in sentences(passage)):
            if len(sentence) <= 250 and len(NEGATION.findall(sentence)) == 1:
                yield sentence, doc, "denial"
                yield NEGATION.sub("", sentence), doc, "negated"


def main(source: Path, out: Path) -> None:
    with (source / "docs.jsonl").open(encoding="utf-8") as file:
        docs = {row["id"]: row["text"] for row in map(json.loads, file)}
    with (source / "questions.jsonl").open(encoding="utf-8") as file:
        rows = [row for row in map(json.loads, file) if row["doc"] is not None and row["answers"]]
    asked = [(row["question"], row["doc"], row["answers"][0].strip(" .,")) for row in rows]
    out.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source / "docs.jsonl", out / "docs.jsonl")
    with (out / "claims.jsonl").open("w", encoding="utf-8") as file:
        for claim, doc, kind in dict.fromkeys(claims(docs, asked)):
            print(json.dumps({"claim": claim, "doc": doc, "kind": kind}, ensure_ascii=False), file=file)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: make_claims.py QA_FOLDER OUT_FOLDER")
    main(Path(sys.argv[1]), Path(sys.argv[2]))
