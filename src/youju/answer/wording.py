"""youju's own words in an answer. They speak of the search and never of the subject."""

from collections.abc import Sequence

from youju.answer.routing import Intent
from youju.answer.types import Sentence
from youju.graph.keys import name_key
from youju.graph.model import Entity
from youju.language import say


def joined(*parts: str) -> str:
    return say(" ", "").join(filter(None, parts))


def help_text() -> str:
    return say(
        "I answer from your documents, in their own words. Ask a question; find words with `youju search`, a "
        "quotation with `youju locate`, and relations with `youju graph quick`. Add documents with `youju add`, and "
        "save an answer with `--export`. Tier A is a relation that a person confirmed, B one extracted from a passage, "
        "and C a passage found by search.",
        "我只用你的资料的原文回答问题。可以直接提问；用 `youju search` 检索，`youju locate` 查引文，"
        "`youju graph quick` 看关系，`youju add` 加入资料，`--export` 保存证据包。"
        "A 层是经人确认的关系，B 层是从段落中抽取的关系，C 层是全文检索所得的段落。",
    )


def declined(intent: Intent, pronoun: str) -> str:
    if intent == "correction":
        return say(
            "Thank you. Your correction waits in the review queue; nothing changes until a person decides it.",
            "谢谢指正。这条意见已进入待审队列，经人审定后才会生效。",
        )
    if intent == "out_of_scope":
        return say("I can only consult this collection. Ask what it says.", "我只能查阅这批资料。请就资料的内容提问。")
    if pronoun:
        return say(f"Who or what is “{pronoun}”? Ask again with the name.", f"“{pronoun}”指的是什么？请写出名称再问。")
    return say(
        "What is the question about? Name a person, place, work or term.",
        "想问的是什么？请写出人名、地名、书名或术语。",
    )


def which_one(choices: Sequence[Entity]) -> str:
    names = [name_key(one.name) for one in choices]
    listed = [
        f"{number}. {one.name}" + f" ({one.detail})" * bool(one.detail and names.count(name_key(one.name)) > 1)
        for number, one in enumerate(choices, 1)
    ]
    return say("The answer depends on which is meant: ", "答案因所指不同而异，请问是哪一个：") + say("; ", "；").join(
        listed
    )


def similar_titles(works: Sequence[Entity]) -> str:
    titles = say(", ", "、").join(say(one.name, f"《{one.name}》") for one in works)
    return say(
        f"The graph has an answer for a similar title, which may be another work: {titles}.",
        f"图谱中另有题名相近的{titles}，未必是同一部书，可用该题名再问。",
    ) * bool(works)


def none_found(entities: Sequence[Entity]) -> str:
    one, other = entities[:2]
    return say(f"Relations between {one} and {other}: none found.", f"未发现 {one} 与 {other} 之间的关系。")


def about_sentences(sentences: Sequence[Sentence], missing: Sequence[str], *, fell_through: bool) -> str:
    tiers = {evidence.tier for sentence in sentences for evidence in sentence.evidence}
    lacking = say(", ", "、").join(missing)
    return joined(
        say("The graph gave no answer.", "图谱未能作答。") * fell_through,
        say("Tier A was confirmed or curated by a person.", "A 层经人确认或整理。") * ("A" in tiers),
        say("Tier B was extracted by rule or model, and nobody has confirmed it.", "B 层由规则或模型抽取，未经人确认。")
        * ("B" in tiers),
        say("Tier C was found by full-text search, and is not in the graph.", "C 层是全文检索所得，尚未进入图谱。")
        * ("C" in tiers),
        say(f"The first one's passage does not mention: {lacking}.", f"第一条所在段落未提到：{lacking}。")
        * bool(missing),
    )


def translation_label() -> str:
    return say("Translation by a model, not checked: ", "模型译文（未经核对）：")


def about_writing(shown: int, withheld: int, translated: int, problems: Sequence[str]) -> str:
    return joined(
        say(
            "A model wrote the sentences shown above their source, and each was checked against it.",
            "附有原文的句子由模型写成，均已对照原文核对。",
        )
        * bool(shown),
        say(
            f"Sentences withheld as not supported or not reviewed: {withheld}.",
            f"另有 {withheld} 句未通过核对，已略去。",
        )
        * bool(withheld),
        say("Translations are not checked.", "译文未经核对。") * bool(translated),
        say("The answer is in the sources' own words.", "以上回答直接引用原文。") * (not shown),
        *dict.fromkeys(problems),
    )


def not_here(missing: Sequence[str], *, has_leads: bool) -> str:
    lacking = say(", ", "、").join(missing)
    if not missing:
        detail = say("Its words occur, but not together as an answer.", "问题中的词虽有出现，但没有一处构成回答。")
    elif has_leads:
        detail = say(f"The nearest passage does not mention: {lacking}.", f"最接近的段落未提到：{lacking}。")
    else:
        detail = say(f"Not found: {lacking}.", f"未找到：{lacking}。")
    return joined(say("The answer is not in this collection.", "这批资料中没有答案。"), detail)
