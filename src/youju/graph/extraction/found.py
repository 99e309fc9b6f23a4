"""What extraction finds in one source. Offsets are into the source's whole text."""

from typing import NamedTuple


class Name(NamedTuple):
    start: int
    end: int
    # person, place, organization, work, concept, event, or title (大师, 法师: never a person).
    # "name" is a proper name of unknown kind. "value" is the end of a relation that is no entity: a date, a class.
    type: str
    # The entity's full name as this source writes it. For a short form or an alias it differs from the span's text.
    name: str


class Alias(NamedTuple):
    name: str
    alias: str
    # False for 字, 号 and the like, which many people share: such an alias finds its owner but merges nothing.
    identifying: bool


class Names(NamedTuple):
    mentions: list[Name]  # In order, and never overlapping.
    subject: Name | None  # The entity that the source is about. Its offsets are 0, 0 when only the title names it.
    aliases: list[Alias]
    # By name, what tells it from a namesake: a year of birth in digits, or the bracketed part of a title.
    qualifiers: dict[str, str]
    terms: list[str]  # Possible terms. One becomes a concept when several sources propose it.


class Statement(NamedTuple):
    subject: Name
    predicate: str
    object: Name
    start: int  # The whole sentence that states it.
    end: int
