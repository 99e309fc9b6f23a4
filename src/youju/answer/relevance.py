"""Rule out sentences that only share a name with the question.

The fitted verdict learnt from long questions about articles that are titled with their subject. A short question put to
a large collection meets many passages that merely name the subject, so there the sentence must hold what is asked.
"""

import re
from itertools import pairwise

from youju.answer.frame import Frame
from youju.answer.question import Question, held_share
from youju.answer.selection import Candidate
from youju.evidence.titles import is_only_in_other_titles
from youju.text.fold import HAN, fold
from youju.text.terms import BAR, is_word
from youju.text.words import Word, words

_SHORT = 3  # Words, with the parts of a known name counted as one.
_ONLY_ASKING = ("原因", "缘故", "具体")
# In text with no punctuation a sentence is a page, and only nearness shows what belongs together.
_RUN_ON = re.compile(f"[{HAN}]{{60}}")
_NEAR = 24


class _Asked:
    """The question's words, as they bear on one sentence."""

    def __init__(self, question: Question, frame: Frame, candidate: Candidate) -> None:
        match, number = candidate.match, candidate.number
        self.key = match.keys[number]
        self.near = BAR.join(match.keys[max(number - 1, 0) : number + 2])
        self.text = fold(match.passage.text[slice(*match.sentences[number])])
        self.has_kind = bool(candidate.features.has_kind)
        self.words = [word for word in question.words if word.key not in _ONLY_ASKING]
        known = [word for word in self.words if any(word.key in name for name in frame.names)]
        self.names = [word for word in self.words if word.is_name or word in known]
        self.rest = [word for word in self.words if word not in self.names]
        self.beyond_title = [word for word in self.rest if word.key not in match.heading_key]
        opening = match.keys[0] * (match.passage.start == 0)
        self.is_titled = any(word.key in match.heading_key for word in self.words)
        self.is_about_name = any(word.key in match.heading_key or opening.startswith(word.key) for word in self.names)
        self.is_short = len(question.words) - max(len(known) - len(frame.names), 0) <= _SHORT


def speaks_to(question: Question, frame: Frame, candidate: Candidate) -> bool:
    asked, in_chinese = _Asked(question, frame, candidate), question.terms.query.in_chinese
    if asked.is_short and _RUN_ON.search(asked.text) and not _stand_together(question, asked):
        return False
    if question.kind == "reason":
        return _gives_reason(asked, is_strict=asked.is_short and in_chinese)
    if not (asked.is_short and in_chinese):
        return True
    if frame.relations and any(is_only_in_other_titles(name, asked.text) for name in frame.names):
        return False
    said = [word for word in asked.beyond_title if _is_said(word, asked, is_verb=bool(frame.relations))]
    if frame.relations and frame.is_plain and question.kind == "person" and not said:
        from youju.evidence.lexicon import DEEDS, wordings  # Slow to load, and seldom needed.

        if deeds := DEEDS.intersection(frame.key[one.at : one.end] for one in frame.relations):
            return any(len(other) > 1 and other in asked.key for deed in deeds for other in wordings(deed))
    if asked.is_titled or asked.is_about_name:
        # An article says "footballer" for "occupation". Only a false likeness counts against its sentence.
        return bool(said) or not any(word.key in asked.key for word in asked.beyond_title)
    # The segmenter takes some common words for names, so only the rarest is demanded.
    rarest = max(asked.names, key=lambda word: question.weights[word.key], default=None)
    may_be_implied = candidate.features.refers_back or not (frame.relations and frame.is_plain)
    if rarest and not _is_named(rarest.key, asked.near if may_be_implied else asked.key):
        return False
    is_of_kind = asked.has_kind and not frame.relations and all(len(word.key) > 1 for word in asked.beyond_title)
    return bool(said) or is_of_kind or not asked.beyond_title


def _gives_reason(asked: _Asked, *, is_strict: bool) -> bool:
    if is_strict and asked.names and not asked.is_about_name:
        return asked.has_kind and all(_is_named(word.key, asked.near) for word in asked.words)
    held = asked.key if is_strict else asked.near
    return asked.has_kind or not asked.beyond_title or any(word.key in held for word in asked.beyond_title)


def _stand_together(question: Question, asked: _Asked) -> bool:
    wanted = [word.key for word in (asked.rest if asked.is_about_name else asked.words)]
    windows = (question.terms.reworded(asked.text[at : at + _NEAR]) for at in range(0, len(asked.text), _NEAR // 6))
    return any(all(word in window for word in wanted) for window in windows)


def _is_named(name: str, key: str) -> bool:
    """The segmenter may run a neighbouring character into a name, so two of its characters are enough."""
    return name in key or (not is_word(name) and any(one + other in key for one, other in pairwise(name)))


def _is_said(word: Word, asked: _Asked, *, is_verb: bool) -> bool:
    if len(word.key) > 1 or not is_verb:
        return held_share(word.key, asked.key) > 0
    # 建康 says nothing of building.
    return any(word.key in one.key and not (one.is_name and one.key.startswith(word.key)) for one in words(asked.text))
