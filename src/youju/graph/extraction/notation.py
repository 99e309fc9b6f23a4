"""Turn a pattern, as docs/patterns.md describes it, into a regular expression over a skeleton."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from youju.errors import InvalidInput
from youju.graph.extraction.pieces import (
    Piece,
    any_mark,
    choice,
    cues_of,
    glanced,
    literal,
    needs_of,
    one_of,
    sequence,
    union,
)
from youju.graph.extraction.skeleton import MARK, MARKS, PAUSES
from youju.text.fold import fold

ASIDE = r"(?: ?\([^()\n]{0,90}\))"
SEPARATOR = r"(?: ?(?:、|以及|与及|[和与及跟暨&/]|,? and |,(?= )) ?)"
# A letter of a script without spaces. The ranges of Han would take a millisecond to compile, at every use.
LETTER = r"[^\W\da-z_]"
# A comma joins a list only between bare names, and not before one that heads a new clause.
LIST_COMMA = f"(?<=[{MARKS}]),(?=[{MARKS}](?:[,。、和及与等]|以及|接壤|相邻))"
VALUES = ("date", "class")
_MOST_REPEATS = 5
_LONGEST_PATTERN = 400
_MOST_GAPS = 3
_MOST_NEEDS = 3

_TOKEN = re.compile(r"\[|\]\*?|[^\s\[\]]+")
_END = re.compile(r"[{<]([SO]):([a-z|]+)(?:/(-?\w+))?([+!@=]*)[}>]")
_PART = re.compile(r"\{\w+\}|[…^$¶]|[^{}<>…^$¶]+")
_DIGITS = "0123456789〇○零一二三四五六七八九十百千廿卅两"
_NUMBER = f"[0-9{_DIGITS[10:]}]"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY = f"(?:[闰润]?(?:{_NUMBER}{{1,2}}|[正元腊])月(?:初?{_NUMBER}{{1,3}}[日号])?)"
_CYCLE = "[甲乙丙丁戊己庚辛壬癸][子丑寅卯辰巳午未申酉戌亥]"
_DATE = (
    f"(?>(?:[公西]元)?前?{_NUMBER}{{3,4}} ?年{ASIDE}?{_DAY}?"
    f"|(?:(?![于在生卒至以])(?:{LETTER}|[{MARKS}])){{1,3}}?(?:{_NUMBER}{{1,3}}|元)年(?:{_CYCLE})?{ASIDE}?{_DAY}?"
    f"|(?:\\d\\d? )?(?:{_MONTH} (?:\\d\\d?,? )?)?\\d{{3,4}}(?![\\d年]|,\\d)(?: (?:bce?|ce|ad)\\b)?)"
)
_DATE_LAST = frozenset("年月日号)0123456789 子丑寅卯辰巳午未申酉戌亥")
# A gap never crosses a pause or a name that could be the true end.
_HOLDERS = "".join(mark for kind, mark in MARK.items() if kind not in ("place", "title", "concept"))
_GAP = f"(?:[a-z0-9'-]++ ?|[^{PAUSES}(){_HOLDERS}a-z0-9'-]){{0,10}}?"
# Words that may describe the name after them. Listing them here would make every pattern slow to compile,
# so Ends checks what was matched.
_FUNCTION_WORDS = "of|in|on|at|by|to|for|from|with|and|or|as|that|who|which|is|was|after|when|stars|[a-z]{3,}ing"
_DESCRIBING = (
    f"(?:[{MARK['place']}名时]的|(?!(?:{_FUNCTION_WORDS}|[a-z]+ed) )[a-z0-9][a-z0-9-]*+(?:(?<=[dm][rs])\\.)? "
    f"|(?<=[{MARKS}])[ -]"
    f"|[^{PAUSES}()、的了是在于与和及为由被把对从并而 a-z0-9{MARK['person']}{MARK['work']}{MARK['event']}]){{0,14}}?"
)
_WORD = f"(?:[a-z][a-z0-9'-]++|[{MARKS}])"
_UNKNOWN_NAME = f"(?:(?:(?![的了是在于])(?:{LETTER}|[{MARKS}·])){{1,14}}?|{_WORD}(?: {_WORD}){{0,3}}?)"


class End(NamedTuple):
    role: str  # "S" or "O".
    types: tuple[str, ...]
    ending: str  # The word list that the name must end with, if any; after a minus, must not.
    many: bool
    may_be_new: bool
    is_sure: bool  # A name of unknown type will not do, nor a work without its brackets.
    is_topic: bool  # The source's subject, wherever it was last named.


@dataclass(frozen=True, eq=False)
class Pattern:
    predicate: str
    expression: str
    ends: tuple[End, ...]
    actor: End | None  # The end that stands before the match, or is left unsaid.
    cues: frozenset[str]  # Every match holds one of these strings.
    starts_with_cue: bool
    spans_clauses: bool
    is_granted: bool  # It holds even in a sentence that is doubted or denied, as an address does.
    needs: tuple[frozenset[str], ...]  # Every match holds a character of each set.

    @cached_property
    def needs_name(self) -> bool:
        return any(need.issubset(MARKS) for need in self.needs)

    @cached_property
    def finders(self) -> tuple[re.Pattern[str], ...]:
        """Each finds a character of one of `needs`."""
        return tuple(re.compile(one_of(need)) for need in self.needs[:_MOST_NEEDS])

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """Matches from the cue, or else from the start of its clause. The group `all` is the match proper."""
        if self.starts_with_cue:
            return re.compile(f"(?s:.)??(?P<all>{self.expression})")
        skipped = "(?s:.){0,40}?" if self.spans_clauses else f"[^{PAUSES}]{{0,100}}?"
        return re.compile(f"{skipped}(?P<all>{self.expression})")


_BUILT_IN = {
    **{f"{{{kind}}}": any_mark([kind]) for kind in MARK},
    "{any}": any_mark(kind for kind in MARK if kind != "title"),
    "{date}": Piece(_DATE, None, _DATE_LAST),
    "{number}": Piece(f"{_NUMBER}{{1,6}}+", frozenset(_DIGITS), frozenset(_DIGITS)),
    "{letter}": Piece(LETTER),
    "{aside}": Piece(ASIDE, frozenset("( "), frozenset(")")),
    "…": Piece(_GAP),
    "^": Piece(f"(?<=[{PAUSES}( ])(?<![a-z{MARKS}] )", None, frozenset(PAUSES + "( ")),
    "$": Piece(f"(?=[{PAUSES})])", frozenset(PAUSES + ")")),
    "¶": Piece("\n{1,3}", frozenset("\n"), frozenset("\n")),
}


class Notation:
    """Compiles patterns against a set of word lists."""

    def __init__(self, lists: Mapping[str, Sequence[str]]) -> None:
        self._lists = lists
        self._pieces = dict(_BUILT_IN)
        self._open: set[str] = set()
        self._regexes: dict[str, re.Pattern[str]] = {}

    def regex(self, template: str) -> re.Pattern[str]:
        """A regular expression in which `{list}` stands for any word of that list."""
        if template not in self._regexes:
            expanded = re.sub(r"\{[a-z_]+\}", lambda match: self._part(match[0]).regex, template)
            self._regexes[template] = re.compile(expanded)
        return self._regexes[template]

    def pattern(self, predicate: str, written: str) -> Pattern:
        if len(written) > _LONGEST_PATTERN or written.count("…") > _MOST_GAPS:
            raise InvalidInput("it is too long, or has over three gaps; split it", "过长或省略号多于三个，请拆开")
        granted = written.startswith("~")
        tokens = _TOKEN.findall(written.removeprefix("~").replace("...", "…"))
        ends = [_end(match) for token in tokens if (match := _END.fullmatch(token))]
        if sorted(end.role for end in ends) != ["O", "S"]:
            raise InvalidInput(
                "it needs one {S:type} and one {O:type}, with spaces round them",
                "须有 {S:类型} 和 {O:类型} 各一个，前后留空格",
            )
        actor = ends.pop(0) if tokens[0].startswith("<") and _END.fullmatch(tokens[0]) else None
        if actor and actor.types[0] in VALUES:
            raise InvalidInput("an end in < > must be a name", "< > 中的一端须是名称")
        pieces = self._run(tokens[1:] if actor else tokens)
        before = Piece("", None, self._actor_last() if actor and not actor.is_topic else None)
        cues, leading = cues_of([before, *pieces])
        spans = any(char in ",;:。¶(" for char in fold(_END.sub("", written)))
        if not cues:
            raise InvalidInput("it needs a word that is not optional", "须有一个不可省略的词")
        expression = glanced(sequence(pieces)).regex
        return Pattern(predicate, expression, tuple(ends), actor, cues, leading, spans, granted, needs_of(pieces))

    def _run(self, tokens: Sequence[str]) -> list[Piece]:
        stack: list[list[Piece]] = [[]]
        for index, token in enumerate(tokens):
            if token == "[":
                stack.append([])
            elif token[0] == "]":
                if len(stack) == 1 or not stack[-1]:
                    raise InvalidInput("a ] has no [ or nothing before it", "] 之前没有 [ 或没有内容")
                inner = sequence(stack.pop())
                if token == "]":
                    regex = f"(?:{inner.regex})?"
                elif stack[1:] or _GAP in self._without_lists(inner.regex):
                    raise InvalidInput(
                        "a repeat cannot hold a gap or stand inside [ ]", "重复部分不能含省略号，也不能在 [ ] 内"
                    )
                else:
                    regex = f"(?:(?>{inner.regex}) ?){{0,{_MOST_REPEATS}}}"
                stack[-1].append(Piece(regex, inner.first, inner.last, optional=True))
            elif match := _END.fullmatch(token):
                if stack[1:] or token[0] == "<":
                    raise InvalidInput(
                        "an end cannot be optional, and < > must come first", "两端不能省略，< > 须在最前"
                    )
                stack[-1].append(self._slot(_end(match), tokens[:index]))
            elif token[0] == "!" and token[1:]:
                unwanted = self._words(token[1:].split("|")).regex
                stack[-1].append(Piece(f"(?![^{PAUSES}]{{0,40}}?{unwanted})", optional=True))
            else:
                stack[-1].append(self._words(token.split("|")))
        if len(stack) > 1:
            raise InvalidInput("a [ is never closed", "[ 没有闭合")
        return stack[0]

    def _without_lists(self, regex: str) -> str:
        """The built-in lists with gaps are known to be safe to repeat."""
        return regex.replace(self._part("{adverb}").regex, "").replace(self._part("{how}").regex, "")

    def _words(self, words: Sequence[str]) -> Piece:
        choices = []
        for word in words:
            parts = _PART.findall(word)
            if not parts or "".join(parts) != word:
                raise InvalidInput(f"“{word}” is not a word, a list or an end", f"“{word}”不是词、词表或关系的一端")
            choices.append(sequence([self._part(part) for part in parts], ""))
        return choices[0] if len(choices) == 1 else choice(choices)

    def _part(self, part: str) -> Piece:
        if part in self._pieces:
            return self._pieces[part]
        if part[0] != "{":
            return literal(part)
        if not self._lists.get(part[1:-1]) or part in self._open:
            raise InvalidInput(f"the list {part} is missing or includes itself", f"词表 {part} 不存在或包含自身")
        self._open.add(part)
        self._pieces[part] = self._words(self._lists[part[1:-1]])
        self._open.remove(part)
        return self._pieces[part]

    def _actor_last(self) -> frozenset[str]:
        lasts = [self._part(f"{{{name}}}").last or () for name in ("adverb", "he", "it", "this", "honorific")]
        return frozenset(MARKS + PAUSES + "()」” ").union(*lasts)

    def _slot(self, end: End, earlier: Sequence[str]) -> Piece:
        ending = self._part(f"{{{end.ending.lstrip('-')}}}") if end.ending else Piece("")
        if end.types == ("date",):
            return Piece(f"(?P<{end.role}>{_DATE})", None, _DATE_LAST)
        if end.types == ("class",):
            return Piece(f"(?P<{end.role}>[^{PAUSES}()]{{1,70}}?{ending.regex})", None, ending.last)
        marks = any_mark(end.types if end.is_sure else {*end.types, "name"})
        if end.types == ("place",):
            # Of an address, take the last part; but after another place, the nearest.
            nearest = "?" if any(":place" in token for token in earlier) else ""
            words = self._part("{place_descriptor}")
            before = Piece(f"(?:(?>{words.regex}) ?){{0,4}}{nearest}", words.first)
        else:
            before = Piece(f"{_DESCRIBING}[{MARK['place']}{MARK['organization']}]{{0,3}}")
        after = self._part("{honorific}" if "person" in end.types else "{unit}")
        if not earlier and not end.many:
            before = Piece("", frozenset())
        name = f"{before.regex}[「“]?{marks.regex}[」”]?(?: ?{after.regex})?"
        first = union([marks.first, before.first if earlier else frozenset(), frozenset("「“ ")])
        last = union([marks.last, after.last, frozenset("」”) ")])
        if end.may_be_new:
            name, first, last = f"(?:{name}|{_UNKNOWN_NAME})", None, None
        regex = f"{name}{ASIDE}?"
        if end.many:
            # Each name but the last is settled by the separator after it, which keeps matching linear.
            between = f"(?:{SEPARATOR}|(?={MARK['work']})(?<={MARK['work']})|{LIST_COMMA})"
            part = f"(?:的?{self._part('{inside}').regex}){{0,2}}" if end.types == ("place",) else ""
            if end.types == ("work",):
                part = f"{self._part('{volumes}').regex}?"
            regex = f"(?>{regex}{part}{between}|(?<=、)(?:{LETTER}|[{MARKS}·]){{1,9}}+、){{0,20}}{regex}"
        return Piece(f"(?P<{end.role}>{regex})", first, last, marks=None if end.may_be_new else marks.first)


def _end(match: re.Match[str]) -> End:
    types = tuple(kind for kind in MARK if kind != "title") if match[2] == "any" else tuple(match[2].split("|"))
    if match[2] not in VALUES and not set(types) <= set(MARK):
        known = ", ".join([*MARK, "any", *VALUES])
        raise InvalidInput(f"“{match[2]}” is not one of {known}", f"类型“{match[2]}”不在 {known} 之中")
    return End(match[1], types, match[3] or "", *(flag in match[4] for flag in "+!=@"))
