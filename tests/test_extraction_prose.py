"""Names and relations together, on whole sentences of modern prose."""

import pytest

from youju.graph.extraction.names import find_names
from youju.graph.extraction.relations import find_statements, load_patterns
from youju.text.fold import fold


def names_in(text: str) -> set[str]:
    return {name.name for name in find_names(text, fold(text), "", []).mentions}


def relations_in(text: str, title: str = "") -> set[str]:
    folded = fold(text)
    statements = find_statements(text, folded, find_names(text, folded, title, []), load_patterns())
    return {f"{one.subject.name} {one.predicate} {one.object.name}" for one in statements}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("我们坐的是上海地铁2号线。", "上海地铁2号线"),
        ("他支持的是芝加哥公牛。", "芝加哥公牛"),
        ("他的家在苏州市平江路。", "平江路"),
        ("刘牢之子刘敬宣来了，刘牢之的部下很高兴。", "刘牢之"),
        ("至苏州幸西山圣恩寺，住持僧迎之。", "西山"),
    ],
)
def test_name_is_found_whole(text: str, name: str) -> None:
    assert name in names_in(text)


def test_king_of_a_country_is_no_team() -> None:
    assert "法国国王" not in names_in("当时的法国国王路易十三很年轻。")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("据说他的家在四川成都。", "成都 located_in 四川"),
        ("他去的是法国南部的马赛。", "马赛 located_in 法国"),
        ("静安寺站是上海地铁2号线的一个车站。", "静安寺站 part_of 上海地铁2号线"),
        ("他读过鲁迅的《呐喊》。", "鲁迅 wrote 呐喊"),
        ("鲁迅著有《呐喊》一卷、《彷徨》一卷，都是他的小说。", "鲁迅 wrote 彷徨"),
        ("1812年，拿破仑入侵俄国。", "拿破仑 fought 俄国"),
        ("1642年，清军攻占了锦州。", "清军 captured 锦州"),
        ("英国签订了《南京条约》，这是当时的大事。", "英国 signed 南京条约"),
    ],
)
def test_plain_statement_gives_its_relation(text: str, expected: str) -> None:
    assert expected in relations_in(text)


def test_list_is_said_of_the_subject_of_the_article() -> None:
    text = "杭州市是浙江省的一个城市。主要景点有西湖、灵隐寺。"
    assert {"西湖 located_in 杭州市", "灵隐寺 located_in 杭州市"} <= relations_in(text, "杭州市")


def test_each_person_keeps_their_own_country() -> None:
    found = relations_in("与会的有法国的让·马丁、德国的卡尔·施密特。")
    assert "卡尔·施密特 native_of 德国" in found
    assert "卡尔·施密特 native_of 法国" not in found


def test_planned_attack_gives_no_relation() -> None:
    assert not relations_in("1811年，拿破仑打算入侵俄国。")
