"""What the checker can hold against a claim, and how each is said."""

from typing import Literal, NamedTuple

from youju.language import say

Cause = Literal[
    "number", "other_number", "name", "quotation", "negation_added", "negation_dropped", "hedge_added", "hedge_dropped",
    "direction", "opposite", "replaced", "relation", "words", "scattered", "empty", "fragment",
    "negation_near", "subject", "question", "reported", "reworded",
]  # fmt: skip

# These show that the source says otherwise. The rest show only that it does not say so.
CONFLICTS: frozenset[Cause] = frozenset(("other_number", "negation_added", "negation_dropped", "direction", "opposite"))

# These tell what the source says in the claim's place, which is true only of a source that speaks of the same matter.
DIFFERENCES: frozenset[Cause] = CONFLICTS | {
    "negation_near",
    "replaced",
    "subject",
    "hedge_dropped",
    "question",
    "reported",
}

_REASONS: dict[Cause, tuple[str, str]] = {
    "number": ("The source does not give the number {0} here.", "原文此处没有数字“{0}”。"),
    "other_number": ("The claim has {0} where the source has {1}.", "这句话作“{0}”，原文作“{1}”。"),
    "name": ("The source does not name {0} here.", "原文此处没有提到“{0}”。"),
    "quotation": ("“{0}” is not the source's wording.", "“{0}”不是原文的字句。"),
    "negation_added": ("The claim denies it (“{0}”), and the source does not.", "这句话作了否定（“{0}”），原文没有。"),
    "negation_dropped": (
        "The source denies it (“{0}”), and the claim does not.",
        "原文作了否定（“{0}”），这句话没有。",
    ),
    "negation_near": (
        "The source has a negation here (“{0}”) that may apply.",
        "原文此处有否定（“{0}”），可能与此有关。",
    ),
    "hedge_added": ("The claim is qualified by “{0}”, and the source is not.", "这句话有“{0}”的限定，原文没有。"),
    "hedge_dropped": ("The source qualifies it with “{0}”, and the claim does not.", "原文有“{0}”的限定，这句话没有。"),
    "direction": ("The source has {0} and {1} the other way round.", "原文中“{0}”与“{1}”的关系正相反。"),
    "opposite": ("The claim has “{0}” where the source has “{1}”.", "这句话作“{0}”，原文作“{1}”。"),
    "replaced": ("The claim has “{0}” where the source has “{1}”.", "这句话作“{0}”，原文此处作“{1}”。"),
    "subject": ("The source says this of {0}, not of {1}.", "原文说的是“{0}”，不是“{1}”。"),
    "question": ("The source asks this (“{0}”), and does not state it.", "原文是问句（“{0}”），不是陈述。"),
    "reported": ("The source only reports these words, as a quotation.", "原文只是引述这句话。"),
    "reworded": (
        "It is not one sentence of the source with parts left out. Keep the source's words and their order.",
        "这不是原文某一句的节略。请保留原文的用词和语序。",
    ),
    "relation": ("The source does not state the relation “{0}”.", "原文没有说到“{0}”这层关系。"),
    "words": ("The source does not say: {0}.", "原文没有说到：{0}。"),
    "fragment": ("It is not a whole sentence with its full stop.", "这不是完整的句子。"),
    "empty": ("It states nothing that could be checked.", "这句话没有可以核对的内容。"),
    "scattered": ("The source has these words, but not as this statement.", "原文有这些词，但说的不是这件事。"),
}


class Finding(NamedTuple):
    cause: Cause
    words: str = ""
    other: str = ""

    @property
    def reason(self) -> str:
        return say(*_REASONS[self.cause]).format(self.words, self.other)
