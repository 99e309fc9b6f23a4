"""The answer pipeline: read the question in context, route it, gather evidence, and say what it covers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from youju.answer import wording
from youju.answer.conversation import Reading, read_in_context
from youju.answer.from_graph import (
    GraphAnswer,
    answer_from_graph,
    answer_of_namesakes,
    fuller_titles,
    in_this_passage,
    sentence_of,
)
from youju.answer.from_text import answer_from_text
from youju.answer.mentions import mentioning
from youju.answer.namesakes import told_apart
from youju.answer.question import Question
from youju.answer.routing import Routing, advised, route
from youju.answer.types import Answer, Coverage, Sentence, Status, Step
from youju.evidence.curated import of_question
from youju.governance.queue import propose
from youju.graph.curation import CORRECTION
from youju.graph.model import Entity
from youju.graph.network import Network
from youju.graph.resolve import names_within
from youju.language import current_language, say, speaking
from youju.search.query import checked, language_of, parse_query
from youju.search.terms import Terms
from youju.store.store import View
from youju.text.fold import fold

if TYPE_CHECKING:
    from youju.models.caller import Caller

# An earlier answer, an earlier question, or a chat message with `role` and `content`.
Turn = Answer | str | Mapping[str, str]
_TURNS_REMEMBERED = 4
_MOST_CHOICES = 10
_TITLE = re.compile("《[^《》]*》")


def ask(
    text: str, view: View, history: Sequence[Turn] = (), *, caller: "Caller | None" = None, may_propose: bool = True
) -> Answer:
    earlier: list[Answer] = []
    for turn in history[-2 * _TURNS_REMEMBERED :]:
        if isinstance(turn, Answer):
            earlier.append(turn)
            continue
        asked = turn if isinstance(turn, str) else turn.get("content") if turn.get("role") == "user" else None
        if isinstance(asked, str) and asked.strip():
            earlier.append(ask(asked, view, earlier, may_propose=False))
    reading = read_in_context(checked(text), earlier[-_TURNS_REMEMBERED:])
    with speaking(language_of(reading.question)):
        with view.store.reading():
            pipeline = _Pipeline(text.strip(), reading, view)
        if caller and caller.has("route") and not pipeline.routing.is_sure:
            pipeline.consult(caller)
        with view.store.reading():
            answer = pipeline.run()
        if caller and caller.has("write") and answer.status == "answered" and answer.route != "graph_analytics":
            from youju.answer.writing import write

            answer = write(answer, view.store, caller)
        if caller and caller.usage.calls:
            spent = Step("tokens", f"{caller.usage.prompt_tokens:,} + {caller.usage.reply_tokens:,}")
            answer = replace(answer, usage=caller.usage, trace=(*answer.trace, spent))
    if may_propose and pipeline.routing.intent == "correction":
        disputed = [id_ for one in earlier[-1:] for sentence in one.sentences for id_ in sentence.relation.split()]
        propose(
            view.store, CORRECTION, {"text": answer.question, "relation": disputed[0] if len(disputed) == 1 else ""}
        )
    return answer


class _Pipeline:
    def __init__(self, asked: str, reading: Reading, view: View) -> None:
        self._asked = asked
        self._view = view
        self._query = parse_query(reading.question, is_question=True)
        self._question = Question(Terms(self._query, view))
        self._network = Network(view.store, view.scope)
        # A choice carries the label that it was offered with, which is no part of the entity.
        chosen = {name: self._network.identities.get(one.id) or one for name, one in reading.chosen.items()}
        self._reading = reading._replace(chosen=chosen)
        self.routing: Routing = route(
            self._query, self._question.kind, self._network, view, has_dangling_pronoun=bool(reading.dangling)
        )
        self._trace = [Step("route", f"{self.routing.route}: {self.routing.intent}")]

    def consult(self, caller: "Caller") -> None:
        from youju.answer.prompts import routing
        from youju.models.failures import ModelUnavailable

        try:
            reply, model = caller.ask("route", routing(self._query.text))
        except ModelUnavailable as error:
            self._trace.append(Step("classify", str(error)))
            return
        self.routing = advised(self.routing, reply["intent"], self._query.text)
        self._trace.append(
            Step("classify", f"{model}: {reply['intent']} ⇒ {self.routing.route}: {self.routing.intent}")
        )

    def run(self) -> Answer:
        routing = self.routing
        if self._reading.choices and (routing.intent == "no_subject" or not self._reading.dangling):
            return self._asking_which(self._reading.choices)
        if routing.route == "llm_direct":
            note = say("This is help, and comes from no source.", "这是使用说明，并非出自资料。")
            return self._answer("general", note, [Sentence(wording.help_text(), ())])
        if routing.route == "clarify_or_refuse":
            return self._answer("clarify", wording.declined(routing.intent, self._reading.dangling))
        if routing.route == "graph_analytics":
            from youju.answer.analytics import analyse

            if sentences := analyse(routing.intent, fold(self._query.text), self._network):
                note = say(
                    "Counted from the graph, which is not the whole collection.", "依据图谱统计，图谱并不涵盖全部资料。"
                )
                return self._answer("answered", note, sentences)
        return self._from_evidence()

    def _from_evidence(self) -> Answer:
        routing = self.routing
        question = self._question
        graph = GraphAnswer(entities=self._named())
        if routing.route in ("graph_direct", "graph_retrieve"):
            graph = self._from_graph()
            self._trace.append(
                Step("graph", say(f"{len(graph.relations)} relations", f"关系 {len(graph.relations)} 条"))
            )
        if graph.choices and routing.frame.is_plain:
            return self._asking_which(graph.choices)
        text = answer_from_text(question, routing.frame, self._view)
        self._trace += text.steps
        stated, leads = list(map(sentence_of, graph.relations)), text.leads
        mentions = mentioning(self._query.text, self._view) if routing.intent == "mentions" else []
        quoted = mentions or self._beside_graph(self._without_repeats(text.sentences), graph)
        # The graph knows nothing of a question's further conditions, so there it only adds to what the text answers.
        leading = routing.frame.is_plain or routing.intent == "compare"
        if routing.intent in ("explain", "compare") and quoted:
            # Asked only who someone is, the sentence that says so comes first.
            is_defined = bool(graph.relations) and graph.relations[0].predicate == "is_a"
            leading = routing.intent == "explain" and routing.frame.is_plain and is_defined
        if not routing.frame.is_plain and routing.intent in ("explain", "relations"):
            stated = [one for one in stated if any(one.evidence[0].overlaps(other.evidence[0]) for other in quoted)]
        sentences = _merged(stated, quoted) if leading else _merged(quoted, stated) if quoted else []
        entities = [*graph.entities, *(end for one in graph.relations for end in (one.subject, one.object))]
        is_weighed = not (mentions or (leading and stated))
        missing = text.missing if is_weighed else ()
        if sentences:
            note = wording.about_sentences(
                sentences, missing, fell_through=routing.route != "corpus_retrieve" and not stated
            )
        elif routing.intent in ("connect", "relations") and len(graph.entities) > 1:
            note = wording.none_found(graph.entities)
        else:
            note = wording.not_here(missing, has_leads=bool(leads))
        if stated and (ruled := of_question(self._query.text, self._network)) and ruled.status != "supported":
            note = wording.joined(ruled.reason, note)
        if not stated:
            note = wording.joined(note, wording.similar_titles(fuller_titles(routing, self._network, question.kind)))
        answer = self._answer(
            "answered" if sentences else "no_evidence",
            wording.joined(note, "" if stated else self._view.caveat, *dict.fromkeys(self._view.notes)),
            sentences,
        )
        return replace(
            answer,
            coverage=Coverage(answer.coverage.note, missing, round(text.confidence, 3) if is_weighed else None),
            leads=() if sentences else tuple(leads),
            entities=tuple(entity for entity in dict.fromkeys(entities) if entity.type != "value"),
        )

    def _from_graph(self) -> GraphAnswer:
        asked, chosen = (self.routing, self._network, self._question.kind), self._reading.chosen
        graph = answer_from_graph(*asked, chosen)
        if self._reading.is_presumed and not (graph.relations or graph.choices):
            wider = answer_of_namesakes(*asked, next(iter(chosen.values())))
            return wider if wider.relations or wider.choices else graph
        return graph

    def _without_repeats(self, quoted: list[Sentence]) -> list[Sentence]:
        """Asked who, a source that names the same people again adds nothing. Another source corroborates."""
        if self.routing.intent != "relations" or self._question.kind != "person":
            return quoted
        identities = self._network.identities
        kept, seen = [], set[tuple[str, str, str]]()
        for sentence in quoted:
            said, evidence = fold(_TITLE.sub(" ", sentence.text)), sentence.evidence[0]
            names = {said[start:end] for start, end in names_within(said, identities)} - set(self.routing.frame.names)
            people = {
                (evidence.path, evidence.source, name)
                for name in names
                if any(one.type in ("person", "name") for one in identities.named(name))
            }
            if not people or people - seen:
                kept.append(sentence)
            seen |= people
        return kept

    def _asking_which(self, entities: Sequence[Entity]) -> Answer:
        known = [self._network.identities.get(one.id) or one for one in entities[:_MOST_CHOICES]]
        choices = told_apart(known, self._network)
        return replace(self._answer("clarify", wording.which_one(choices)), route="clarify_or_refuse", choices=choices)

    def _beside_graph(self, quoted: list[Sentence], graph: GraphAnswer) -> list[Sentence]:
        """Those of the text's sentences that are still worth showing."""
        if graph.relations and any("#" in entity.id for entity in graph.entities):
            return []  # The text cannot tell which namesake it speaks of.
        if not self.routing.frame.is_plain:
            return quoted
        quoted = [one for one in quoted if not any(map(one.evidence[0].overlaps, graph.opposite))]
        if self.routing.intent in ("connect", "relations") and len(self.routing.frame.names) > 1:
            quoted = [one for one in quoted if all(self._names(one, entity) for entity in graph.entities)]
        return quoted[:1] if graph.relations else quoted

    def _named(self) -> list[Entity]:
        chosen, named = self._reading.chosen, self._network.identities.named
        return [
            entity
            for name in self.routing.frame.names
            for entity in ([chosen[name]] if name in chosen else named(name)[:1])
        ]

    @staticmethod
    def _names(sentence: Sentence, entity: Entity) -> bool:
        said = fold(f"{sentence.text} {sentence.evidence[0].title}")
        return any(fold(name) in said for name in (entity.name, *entity.aliases))

    def _answer(self, status: Status, note: str, sentences: Sequence[Sentence] = ()) -> Answer:
        return Answer(
            question=self._asked,
            understood=self._reading.question,
            language=current_language(),
            status=status,
            route=self.routing.route,
            sentences=tuple(sentences),
            coverage=Coverage(note, (), None),
            leads=(),
            trace=tuple(self._trace),
        )


def _is_repeat(one: Sentence, other: Sentence) -> bool:
    """The same place, or the same words in a copy of the source."""
    is_part = not (one.reading and other.reading) and (one.text in other.text or other.text in one.text)
    return is_part or one.text == other.text or one.evidence[0].overlaps(other.evidence[0])


def _merged(first: list[Sentence], then: list[Sentence]) -> list[Sentence]:
    """A sentence is quoted once, with every relation that it states, and at its strongest tier."""
    merged: list[Sentence] = []
    for sentence in first + then:
        at = next((at for at, kept in enumerate(merged) if _is_repeat(kept, sentence)), None)
        if at is None:
            merged.append(sentence)
        elif sentence.reading and merged[at].evidence[0].tier == sentence.evidence[0].tier:
            stated = sentence.reading.removeprefix(in_this_passage())
            merged[at] = replace(
                merged[at],
                reading=f"{merged[at].reading}; {stated}",
                relation=f"{merged[at].relation} {sentence.relation}".strip(),
            )
        elif sentence.evidence[0].tier < merged[at].evidence[0].tier:
            merged[at] = sentence
    return merged
