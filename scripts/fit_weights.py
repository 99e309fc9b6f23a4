"""Fit src/youju/search/weights.json to question sets. docs/ranking.md describes the method.

    python scripts/fit_weights.py SET... --background CORPUS.jsonl.gz

A set is a folder with docs.jsonl ({id, title, text}) and questions.jsonl ({question, doc, answers}), where `doc` is
null for a question that the documents do not answer.
"""

import argparse
import json
import random
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from youju import Library
from youju.answer.from_text import CANDIDATES_FOR_A_QUESTION, ENOUGH_CONFIDENCE
from youju.answer.question import Question
from youju.answer.selection import SentenceFeatures, candidates
from youju.answer.verdict import VerdictFeatures, verdict_features
from youju.evidence.checker import LIKELY_ENOUGH, alignments, objections
from youju.evidence.likeness import ClaimFeatures, claim_features
from youju.memory.relevance import RELEVANT_ENOUGH
from youju.search.hops import CHOSEN, HopFeatures, Journey
from youju.search.matching import Match
from youju.search.query import parse_query
from youju.search.ranking import CANDIDATES, PassageFeatures, may_hop, passage_features, rank, rescore
from youju.search.terms import Terms
from youju.search.weights import MODELS, WEIGHTS_FILE, Model
from youju.store.records import Scope
from youju.store.store import Store
from youju.text.sentences import passages

SMALL_LIBRARY_TITLES = 12
PENALTY = 3e-4
FOLDS = 4
PASSAGES_KEPT = 12
THRESHOLDS = {"verdict": ENOUGH_CONFIDENCE, "claim": LIKELY_ENOUGH, "relevance": RELEVANT_ENOUGH}


@dataclass
class Case:
    group: str  # The set and its setting.
    fold: int
    question: Question | None
    matches: list[Match]
    doc: str | None
    answers: list[str]


@dataclass
class Example:
    case: Case
    rows: list[tuple[float, ...]]
    right: list[bool]


def read_rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def cases_in(group: str, docs: list[dict], questions: list[dict], background: list[Path]) -> Iterator[Case]:
    titles = {doc["id"]: doc["title"] for doc in docs}
    with tempfile.TemporaryDirectory() as scratch:
        rows = Path(scratch, "docs.jsonl")
        rows.write_text("".join(json.dumps(doc) + "\n" for doc in docs), encoding="utf-8")
        with Library(Path(scratch, "library")) as library:
            library.add(rows, *background, graph=False)
        view = Store(library.path).view(Scope())
        for row in questions:
            terms = Terms(parse_query(row["question"], is_question=True), view)
            # Questions about one article stay in one fold, so that held-out figures are on unseen articles.
            fold = zlib.crc32(titles.get(row["doc"], row["question"]).encode()) % FOLDS
            matches = rank(terms, view, CANDIDATES_FOR_A_QUESTION)[:PASSAGES_KEPT]
            yield Case(group, fold, Question(terms), matches, row["doc"], row["answers"])


def all_cases(sets: list[Path], background: Path | None) -> Iterator[Case]:
    """Each set alone, among a large unrelated corpus, and cut into small libraries."""
    for folder in sets:
        docs, questions = read_rows(folder / "docs.jsonl"), read_rows(folder / "questions.jsonl")
        yield from cases_in(folder.name, docs, questions, [])
        if background:
            yield from cases_in(f"{folder.name}, buried", docs, questions, [background])
        chance = random.Random(0)
        titles = list(dict.fromkeys(doc["title"] for doc in docs))
        unanswered = [row for row in questions if row["doc"] is None]
        for at in range(0, len(titles), SMALL_LIBRARY_TITLES):
            few = {doc["id"]: doc for doc in docs if doc["title"] in titles[at : at + SMALL_LIBRARY_TITLES]}
            asked = [row for row in questions if row["doc"] in few][::2]
            asked += chance.sample(unanswered, min(len(unanswered), len(asked) // 2))
            yield from cases_in(f"{folder.name}, small", list(few.values()), asked, [])


def fit(examples: list[Example], names: tuple[str, ...], hinges: int, *, choose_one: bool) -> Model:
    """With `choose_one`, a softmax over each example's rows; else a logistic fit to its single row."""
    x = np.array([row for example in examples for row in example.rows], dtype=float)
    right = np.array([flag for example in examples for flag in example.right])
    sizes = np.array([len(example.rows) for example in examples])
    starts = np.cumsum(sizes) - sizes
    # Square-root weights keep a large set, or a set's share of unanswerable questions, from ruling the fit.
    kinds = [(example.case.group, choose_one or example.right[0]) for example in examples]
    counts = Counter(kinds)
    weight = np.array([counts[kind] ** -0.5 for kind in kinds])
    weight /= weight.sum()
    mean, spread = x.mean(axis=0), x.std(axis=0) + 1e-9
    z = np.c_[(x - mean) / spread, np.ones(len(x))]

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        layers = flat[hinges:].reshape(hinges + 1, -1)
        return layers[0], layers[1:], flat[:hinges]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        linear, inner, outer = unpack(flat)
        bent = np.maximum(z @ inner.T, 0)
        score = z @ linear + bent @ outer
        if choose_one:
            odds = np.exp(score - np.repeat(np.maximum.reduceat(score, starts), sizes)) + 1e-30
            every, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
            value = weight @ np.log(every / good)
            slope = np.repeat(weight, sizes) * odds * (1 / np.repeat(every, sizes) - right / np.repeat(good, sizes))
        else:
            value = weight @ np.logaddexp(0, np.where(right, -score, score))
            slope = weight * (expit(score) - right)
        gradient = np.r_[bent.T @ slope, z.T @ slope, (((bent > 0) * slope[:, None] * outer).T @ z).ravel()]
        penalty = PENALTY * np.r_[np.full(hinges, 5), np.ones(z.shape[1]), np.full(inner.size, 5)]
        return value + penalty @ flat**2, gradient + 2 * penalty * flat

    start = np.random.default_rng(0).normal(0, 0.2, hinges + (hinges + 1) * z.shape[1])
    linear, inner, outer = unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 300}).x)

    def unscaled(layer: np.ndarray) -> tuple[list[float], float]:
        return np.round(layer[:-1] / spread, 4).tolist(), round(float(layer[-1] - layer[:-1] @ (mean / spread)), 4)

    used = [
        (*unscaled(layer), round(float(own), 4)) for layer, own in zip(inner, outer, strict=True) if abs(own) > 0.01
    ]
    return Model(list(names), *unscaled(linear), used)


def passage_example(case: Case) -> Example:
    rows = [passage_features(match) for match in case.matches]
    return Example(case, rows, [match.passage.source == case.doc for match in case.matches])


def sentence_example(case: Case) -> Example:
    rescore(case.matches)
    found = candidates(case.question, case.matches)
    spans = [one.match.passage.span(*one.match.sentences[one.number]) for one in found]
    right = [span["source"] == case.doc and any(answer in span["quote"] for answer in case.answers) for span in spans]
    return Example(case, [one.features for one in found], right)


def verdict_example(case: Case) -> Example:
    best = candidates(case.question, case.matches)[:1]
    rows = [verdict_features(case.question, one) for one in best]
    return Example(case, rows, [one.match.passage.source == case.doc for one in best])


def hop_examples(folder: Path) -> Iterator[Example]:
    """One for each choice on the way, as the present weights make it."""
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        library.add(folder / "docs.jsonl")
        view = Store(library.path).view(Scope())
        for number, row in enumerate(read_rows(folder / "questions.jsonl")):
            terms = Terms(parse_query(row["question"]), view)
            if not may_hop(terms, matches := rank(terms, view, CANDIDATES)):
                continue
            case = Case(folder.name, number % FOLDS, Question(terms), [], None, [])
            journey = Journey(terms, view, matches)
            while journey.open and len(journey.chosen) < CHOSEN - 1:
                wanted = set(row["docs"]) - {stop.passage.source for stop in journey.chosen}
                features = journey.features()
                right = {id_: journey.open[id_].passage.source in wanted for id_ in features}
                yield Example(case, list(features.values()), list(right.values()))
                journey.choose(max(features, key=lambda id_: MODELS["hop"](features[id_])))


def claim_examples(folder: Path) -> Iterator[Example]:
    """Only claims that no rule objects to reach the fitted weights. Each is read against its own source."""
    docs = {doc["id"]: doc for doc in read_rows(folder / "docs.jsonl")}
    for row in read_rows(folder / "claims.jsonl"):
        doc = docs[row["doc"]]
        texts = [doc["text"][start:end] for start, end in passages(doc["text"])]
        passing = [one for text in texts for one in alignments(row["claim"], text, doc["title"]) if not objections(one)]
        if passing and row["kind"] != "negated":
            case = Case(folder.name, zlib.crc32(doc["title"].encode()) % FOLDS, None, [], None, [])
            is_true = row["kind"] in ("true", "denial")
            found = sorted(map(claim_features, passing), key=lambda one: one.missing - one.in_anchor - one.in_title)
            # A true claim needs one sentence to pass, and a false one must fail on all.
            yield from (Example(case, [features], [is_true]) for features in found[: 1 if is_true else None])


def fit_stage(name: str, made: Iterable[Example], features: tuple[str, ...], hinges: int) -> None:
    choose_one = name not in THRESHOLDS
    examples = [example for example in made if (any(example.right) if choose_one else example.rows)]
    held_out = defaultdict(list)
    for fold in range(FOLDS):
        model = fit([one for one in examples if one.case.fold != fold], features, hinges, choose_one=choose_one)
        for one in (one for one in examples if one.case.fold == fold):
            scores = list(map(model, one.rows))
            if choose_one:
                held_out[one.case.group, "first is right"].append(one.right[np.argmax(scores)])
            else:
                answered = expit(scores[0]) >= THRESHOLDS[name]
                held_out[one.case.group, "answered" if one.right[0] else "refused"].append(answered == one.right[0])
    for (group, figure), outcomes in sorted(held_out.items()):
        print(f"{name}: {group}: {figure} {100 * np.mean(outcomes):.1f}% of {len(outcomes)}, held out")
    MODELS[name] = fit(examples, features, hinges, choose_one=choose_one)


def save_weights() -> None:
    lines = [f'"{name}": {json.dumps(model._asdict())}' for name, model in MODELS.items()]
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", type=Path)
    parser.add_argument("--background", type=Path, help="a large unrelated JSONL corpus to hide each set in")
    parser.add_argument("--hops", nargs="+", type=Path, default=[], help="sets whose questions list several `docs`")
    parser.add_argument(
        "--claims", nargs="+", type=Path, default=[], help="sets with claims.jsonl ({claim, doc, kind})"
    )
    options = parser.parse_args()
    if cases := list(all_cases(options.sets, options.background)):
        fit_stage("passage", map(passage_example, cases), PassageFeatures._fields, hinges=0)
        fit_stage("sentence", map(sentence_example, cases), SentenceFeatures._fields, hinges=6)
        fit_stage("verdict", map(verdict_example, cases), VerdictFeatures._fields, hinges=6)
    if options.hops:
        fit_stage("hop", chain.from_iterable(map(hop_examples, options.hops)), HopFeatures._fields, hinges=0)
    if options.claims:
        fit_stage("claim", chain.from_iterable(map(claim_examples, options.claims)), ClaimFeatures._fields, hinges=0)
    save_weights()


if __name__ == "__main__":
    main()
