"""Ways of saying the things that questions most often ask about. A question is modern; its source may be classical."""

from functools import cache

from youju.text.terms import key_of

# Before the bar: what a question may say. After it: what only a source is taken to say for it.
_GROUPS = """
翻译 译者 译出 | 译
作者 撰写 创作 写的 编写 所著 撰著 | 撰 所作 所写 著有 著者 造论
出生 诞生 生于 | 生在 降生
籍贯 祖籍 故乡 家乡 | 生于 出生 人也 人氏 县人 州人 郡人
去世 逝世 过世 死亡 病逝 圆寂 示寂 入灭 入寂 | 卒 死于 迁化 薨 殁 病故 身亡 离世
师父 老师 师傅 师承 | 师从 师事 受业
徒弟 弟子 门人 学生 | 门徒 法嗣
创立 创办 创建 建立 成立 设立 创始 | 开创 始建 创设 建于
建造 修建 兴建 | 始建 建于 建成 创建
位于 坐落 座落 地处 | 位在
又名 又称 别名 别称 又叫 也叫 俗称 | 亦名 亦称 一名 也称 或称
到达 抵达 来到 | 至 抵
妻子 夫人 配偶 | 妻 娶
die death | passed_away
born birth |
wife husband spouse | married
author writer write |
director direct |
composer compose | music_by
performer singer | perform sing recorded_by song_by
producer produce |
father mother | son_of daughter_of
birthplace | born
found establish founder |
begin start |
"""


@cache
def _paraphrases() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for group in _GROUPS.strip().splitlines():
        asked, stated = ([key_of(word.replace("_", " ")) for word in side.split()] for side in group.split("|"))
        for word in asked:
            table.setdefault(word, []).extend(other for other in asked + stated if other != word)
    return table


def paraphrases_in(key: str) -> dict[str, list[str]]:
    """Each such wording in the key, with the keys of its other wordings."""
    return {word: others for word, others in _paraphrases().items() if word in key}
