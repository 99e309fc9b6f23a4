"""Tell whether a place in a sentence speaks of the person asked about, by the last subject named before it."""

import re

from youju.answer.frame import NAME
from youju.answer.selection import Candidate
from youju.text.fold import HAN, fold
from youju.text.terms import BAR, is_word, placed_words, tokens_of
from youju.text.words import words

_SENTENCES_BACK = 6
_RELATIVE = (
    "父亲?|母亲?|儿子|[长次幼独]?[子女]|妻子?|丈夫|夫人|兄长?|哥哥|弟弟?|姐姐?|妹妹?|祖[父母]|孙|叔|伯父|侄"
    "|徒弟?|学生|门人|法嗣|老师|师|朋友|好友"
    r"|(?:(?:grand|step)?(?:father|mother|son|daughter)|parent|child|brother|sister|wife|husband|uncle|aunt|nephew"
    r"|niece|cousin|pupil|student|disciple|teacher|master|friend|successor|predecessor)s?\b"
)
_HAS_RELATIVE = rf"{NAME}(?:法师|大师|禅师)?(?:[的之].?|['’]s (?:\w+ )?|(?=[父母弟兄妻]))(?:{_RELATIVE})"
_OPENS_WITH_RELATIVE = (
    rf"\W*(?:(?:and |but )?(?:其|[他她]的?|(?:his|her|their) (?:\w+ )?|[^的为是]{{2,4}}的(?=.{{4}}))(?:{_RELATIVE})"
    "|[父母妻]|弟子|儿子|女儿|丈夫|弟弟|哥哥)"
)
_AS_OBJECT = rf"(?:师[从事承]于?|受业于|[拜随从依]|\b(?:of|under|with|to|by|for|met|taught|succeeded) (?:\w+ )?){NAME}"
# 生于泉州的X, "the death of X"
_NAMED_AFTER = f"[^,。;]*的[^,。;的]{{0,6}}{NAME}(?![的之])|(?:birth|death) of {NAME}"
_GIVES_ANOTHER_NAME = r"\W*(?:[原本俗又别法全笔][名姓号]|[字号名姓讳]|[他她其])"
_ENGLISH_NAME = (
    r"\W*(?:(?:and|but|[Tt]he \w+) )?"
    r"(?!(?:In|On|At|After|Before|The|An?|Later|Then|Born|It|This|S?[Hh]e|His|Her|Early|Life|Death)\b|\w+(?:ed|ing) )"
    r"[A-Z][a-zā-ž]"
)
_WHEN = r"[^,]{0,6}?[\d〇零一二三四五六七八九十廿元同次翌]+ ?[年月日岁]"


class Telling:
    """A sentence, folded and with NAME in place of the person asked about."""

    def __init__(self, name: str, candidate: Candidate) -> None:
        self._match, self._number = candidate.match, candidate.number
        self._is_titled = name in self._match.heading_key.replace(BAR, "")
        self._name = name
        self._written, self.text = self._sentence(self._number)

    @property
    def is_their_row(self) -> bool:
        """A table's row is about the first name in it."""
        return self._is_titled or bool(re.match(rf"\|(?:[^|]*\d \|)?[^|]*{NAME}", self.text))

    @property
    def following(self) -> str:
        return self._sentence(self._number + 1)[1] if self._number + 1 < len(self._match.sentences) else ""

    def is_theirs(self, at: int) -> bool:
        text = self.text
        if re.match(_NAMED_AFTER, text[at:]):
            return True
        # "Born in Kucha, X was…"
        subject = re.match(
            rf"[^,]*(?:,[^,]*?)??, ?(?:({NAME})(?![的之'’])|(?:[A-Z]\S+ )+[a-z])", self._written.replace("，", ",")
        )
        if subject and not text[:at].strip("-*# "):
            return bool(subject[1])
        # An article opens with its subject, under any of its names.
        is_opening = self._is_titled and not self._number and not self._match.passage.start
        owner = _owner(self._written[:at], text[:at], heeds_names=not is_opening)
        for number in reversed(range(max(self._number - _SENTENCES_BACK, 0), self._number)):
            if owner is None:
                written, earlier = self._sentence(number)
                # In the person's own article, only another's heading takes the subject away.
                if not self._is_titled or re.fullmatch(r"[# ]*(?:Master .*|.{2,4}(?:法师|大师|禅师))", written):
                    owner = _owner(written, earlier, heeds_names=True)
                    # After "her son X", a pronoun may be either.
                    if owner and re.search(f"(?:{_RELATIVE}) ?{NAME}", earlier.replace("master", "")):
                        return False
        return self._is_titled if owner is None else owner

    def place_of(self, key: str, at: int) -> int:
        """The offset in the text of a place in its key."""
        count = len([token for token in tokens_of(key[:at]) if token not in (BAR, " ")])
        starts = [start for _, start, _ in placed_words(self.text)]
        starts = sorted(starts + [found.start() for found in re.finditer(f"[{HAN}{NAME}]", self.text)])
        return starts[min(count, len(starts) - 1)] if starts else 0

    def _sentence(self, number: int) -> tuple[str, str]:
        """As written, and folded. The two are of one length."""
        written = re.sub(r"\s", " ", self._match.passage.text[slice(*self._match.sentences[number])])
        text = fold(written)
        for start, end in reversed(self._mentions(text)):
            written, text = (one[:start] + NAME + one[end:] for one in (written, text))
        return written, text

    def _mentions(self, text: str) -> list[tuple[int, int]]:
        tokens = tokens_of(self._name)
        if not is_word(tokens[0]):
            return [found.span() for found in re.finditer("[·・‧. ]?".join(map(re.escape, tokens)), text)] or [
                # An article goes on with the last part of its subject's name.
                found.span()
                for found in re.finditer(re.escape(self._name[-2:]), text)
                if self._is_titled
            ]
        placed, spans = list(placed_words(text)), list[tuple[int, int]]()
        for at, (token, start, end) in enumerate(placed):
            first = at - len(tokens) + 1
            if first >= 0 and [one[0] for one in placed[first : at + 1]] == tokens:
                spans.append((placed[first][1], end))
            elif token == tokens[-1] and (self._is_titled or self._name in self._match.key):
                is_alone = not at or not self._match.passage.text.count(text[placed[at - 1][1] : end].title())
                spans += [(start, end)] * is_alone
        return spans


def _owner(written: str, text: str, *, heeds_names: bool) -> bool | None:
    """Whether the last subject that these words name is the one asked about. None if they name none."""
    for clause in reversed(list(re.finditer("[^,;。!?]+", text))):
        said, as_written = clause[0], written[slice(*clause.span())]
        if NAME in said and not re.search(_AS_OBJECT, said):
            is_passed_on = re.search(rf"{NAME}.*\b(?:and|but|when|after) (?:[A-Z]|h(?:is|er) )", as_written)
            return not (re.search(_HAS_RELATIVE, said) or is_passed_on)
        if re.match(_OPENS_WITH_RELATIVE, said):
            return False
        if heeds_names and _opens_with_name(as_written, is_last=clause.end() == len(text)):
            return False
    return None


def _opens_with_name(clause: str, *, is_last: bool) -> bool:
    if not re.search(f"[{HAN}]", clause):
        return bool(re.match(_ENGLISH_NAME, clause))
    text = re.sub(f"^[^{HAN}\\d]+", "", fold(clause))
    head = re.split(rf"[于在\d(]|{NAME}", re.sub(f"^(?:{_WHEN})+", "", text) if text[:1].isdigit() else text)[0]
    found = words(head)
    if not found or re.match(_GIVES_ANOTHER_NAME, head) or re.search("人[也氏]?$", text) or re.match(_WHEN, head):
        return False
    if found[0].tag.startswith("nr"):
        return True
    # The segmenter knows few names, so two or three characters that it cannot place count as one.
    is_unplaced = not any(word.tag.startswith(("ns", "t", "p", "d", "c", "r", "f", "m", "u")) for word in found)
    return len(head) in (2, 3) and is_unplaced and (is_last or len(found) > 1 or not found[0].in_dictionary)
