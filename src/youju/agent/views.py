"""Set the dimensions' views side by side, or have the mediator blend those that clash."""

from collections.abc import Callable

from youju.agent import catalogue, citing, mediator
from youju.agent.gate import Gate
from youju.agent.record import Event, Record
from youju.agent.tools import Result
from youju.language import say

# From a metaprompt, a task and the results that it uses.
Think = Callable[[str, str, dict[int, Event]], Result]


class Views:
    """Each method takes the results of dimension steps, by the step's number."""

    def __init__(self, record: Record, gate: Gate, dimensions: dict[str, catalogue.Dimension], think: Think) -> None:
        self._record = record
        self._gate = gate
        self._dimensions = dimensions
        self._think = think

    def titled(self, views: dict[int, Event], order: list[int]) -> list[Event]:
        names = {
            number: catalogue.label(self._dimensions[self._record.steps[number - 1]["dimension"]]) for number in views
        }
        return [
            views[number] | {"text": f"【{names[number]}】\n" * (len(views) > 1) + views[number]["text"]}
            for number in order
        ]

    def mediated(self, views: dict[int, Event]) -> list[Event]:
        record, owner = self._record, self._record.row.owner
        dimensions = [record.steps[number - 1]["dimension"] for number in views]
        if not record.last("mediation"):
            situation = mediator.situation_of(record.events[0]["input"])
            options, liked = (
                mediator.offered(situation, dimensions),
                mediator.preference(record.store, owner, dimensions),
            )
            blend, by = (
                (liked.blend, "preference")
                if liked and mediator.follows(liked, situation)
                else (mediator.BLENDS[2], "default")
            )
            if by == "default":
                listed = " ".join(f"{number}. {mediator.named(one)}" for number, one in enumerate(options, 1))
                shown = "\n".join(one["text"][:400] for one in self.titled(views, list(views)))
                answer = self._gate.answer(
                    "mediation",
                    list(views),
                    shown + say("\nThe views differ. Blend them how? ", "\n各维度看法不一，如何取舍？") + listed,
                    options,
                )
                blend, by = (answer["choice"], "person") if answer["action"] == "confirm" else (blend, by)
            with record.store.writing():
                record.add(
                    "mediation", situation=situation._asdict(), options=options, blend=blend, by=by, preference=liked
                )
                if by == "person":
                    mediator.note_choice(record.store, owner, dimensions, blend)
        blend = record.last("mediation")["blend"]
        order = [list(views)[at] for at in mediator.in_order(blend, dimensions)]
        # Cited views are only put in order: blending them with a model's own words would mix the tiers.
        if blend != mediator.BLENDS[2] and not any(citing.is_from_library(record.steps, one) for one in views):
            metaprompt = (
                f"中庸：和而不同。请融合各方看法，{blend}，以第一份为主，并保留分歧。 / Blend the views, led by "
                "the first, and keep their differences."
            )
            if (
                blended := self._think(
                    metaprompt, record.events[0]["input"], {number: views[number] for number in order}
                )
            ).status == "done":
                return [blended._asdict()]
        return self.titled(views, order)
