"""How often `Library.locate` puts the true source of a misremembered quotation first.

A quotation is 20 Chinese characters that run on in a source, typed in simplified, with no punctuation and with two
characters wrong.
"""

import argparse
import json
import random
import re
import tempfile
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean, median

from corpus import HAN, Document, add_corpus_arguments, corpus_folder, documents, positive
from measure import note
from opencc import OpenCC

from youju import Library

LENGTH = 20
WRONG = 2
WARM_UPS = 5

# Punctuation and white space go. Letters and digits stay, and so break a run of Chinese characters.
_PUNCTUATION = re.compile(r"[\W_]+")
_RUN = re.compile(f"[{HAN}]{{{LENGTH},}}")


@dataclass(frozen=True)
class Quotation:
    source: str
    original: str
    typed: str


@dataclass(frozen=True)
class Trial(Quotation):
    found: str | None
    strict: bool
    any_holder: bool  # Stock passages recur, and then nothing in a quotation says which copy was meant.
    seconds: float


def draw_quotations(bare: dict[str, str], number: int, seed: int) -> list[Quotation]:
    """Every place in the corpus where a quotation could start is equally likely."""
    chance = random.Random(seed)
    simplify = OpenCC("t2s").convert
    runs = [Document(name, run) for name, text in bare.items() for run in _RUN.findall(text)]
    if not runs:
        raise SystemExit(f"The corpus has no run of {LENGTH} Chinese characters to quote.")
    starts = [len(run.text) - LENGTH + 1 for run in runs]
    # Wrong characters come from the corpus, at its frequencies: people slip into common characters, not rare ones.
    slips = simplify("".join(chance.choice(run.text) for run in chance.choices(runs, starts, k=10_000)))
    quotations = []
    for name, run in chance.choices(runs, starts, k=number):
        start = chance.randrange(len(run) - LENGTH + 1)
        original = run[start : start + LENGTH]
        typed = list(simplify(original))
        for place in chance.sample(range(len(typed)), WRONG):
            typed[place] = chance.choice(slips.replace(typed[place], ""))
        quotations.append(Quotation(name, original, "".join(typed)))
    return quotations


def attempt(library: Library, quotation: Quotation, bare: dict[str, str]) -> Trial:
    started = time.perf_counter()
    locations = library.locate(quotation.typed)
    seconds = time.perf_counter() - started
    found = locations[0].source if locations else None
    name = _name_of(found or "", bare)
    holds = quotation.original in bare.get(name, "")
    return Trial(**asdict(quotation), found=found, strict=name == quotation.source, any_holder=holds, seconds=seconds)


def _name_of(label: str, bare: dict[str, str]) -> str:
    """The longest path in the corpus that a source's label ends with."""
    while label and label not in bare:
        label = label.partition("/")[2]
    return label


def report(trials: Sequence[Trial], *, as_json: bool, with_misses: bool) -> str:
    figures = {
        "quotations": len(trials),
        "strict_percent": round(100 * fmean(trial.strict for trial in trials), 1),
        "any_holder_percent": round(100 * fmean(trial.any_holder for trial in trials), 1),
        "mean_ms": round(1000 * fmean(trial.seconds for trial in trials), 1),
        "median_ms": round(1000 * median(trial.seconds for trial in trials), 1),
    }
    misses = [trial for trial in trials if with_misses and not trial.strict]
    if as_json:
        listed = {"misses": list(map(asdict, misses))} if with_misses else {}
        return json.dumps({**figures, **listed}, ensure_ascii=False, indent=2)
    lines = [
        "| Quotations | True source first | A source with the same characters first | Mean | Median |",
        "|--:|--:|--:|--:|--:|",
        "| {quotations} | {strict_percent}% | {any_holder_percent}% | {mean_ms} ms | {median_ms} ms |".format(
            **figures
        ),
    ]
    if misses:
        lines += ["", "| Typed | Original | True source | Found | Holds the original |", "|---|---|---|---|---|"]
    for miss in misses:
        cells = [miss.typed, miss.original, miss.source, miss.found or "nothing", "yes" if miss.any_holder else "no"]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_corpus_arguments(parser)
    parser.add_argument("-n", "--quotations", type=positive, default=500, help="how many to try (default: %(default)s)")
    parser.add_argument(
        "--library", type=Path, metavar="DIR", help="reuse this library; the corpus is added if it is empty"
    )
    parser.add_argument("--misses", action="store_true", help="list the quotations whose true source was not first")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    with corpus_folder(arguments.corpus) as folder, tempfile.TemporaryDirectory(prefix="youju-locate-") as scratch:
        bare = {name: _PUNCTUATION.sub("", text) for name, text in documents(folder)}
        quotations = draw_quotations(bare, WARM_UPS + arguments.quotations, arguments.seed)
        with Library(arguments.library or Path(scratch, "library")) as library:
            if not library.sources():
                note("Adding the corpus")
                library.add(folder)
            trials = [attempt(library, quotation, bare) for quotation in quotations]
    print(report(trials[WARM_UPS:], as_json=arguments.json, with_misses=arguments.misses))


if __name__ == "__main__":
    main()
