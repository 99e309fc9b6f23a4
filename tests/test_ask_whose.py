"""A sentence answers for the person and the event that it tells of, and no other."""

import pytest

from youju import Library

TEXTS = {
    "qingxi.txt": "清溪寺考\n\n觉澄俗姓黄，生于漳州，后来师从雪峰寺的广慈禅师。觉澄的弟弟觉明生于泉州，卒于1660年。"
    "1655年，觉澄圆寂于福州，弟子智朗继任住持。广慈，生于1540年。慧朗是昙济的弟子，后来还俗。昙济的父亲是洛阳人。",
    "hale.txt": "Notes\n\nThe monk Juecheng founded Qingxi Monastery in 1612. Derong, a pupil of Zhilang, was born in "
    "Quanzhou and died in Putian in 1720. Oliver Crane, the father of Lucy Crane, died in 1901. Born in Leeds, Simon "
    "Reed was a pupil of Lucy Crane. Simon Reed's wife was born in Hull in 1888.",
    "abbots.md": "# 历代住持\n\n| 姓名 | 卒年 | 师父 |\n|---|---|---|\n"
    "| 明照 | 1870 | 了尘 |\n| 海印 | 1902 | 明照 |\n",
    "yuanzhao.md": "# 圆照\n\n圆照（1820年—1899年），俗姓李。他的父亲李守仁生于长沙，卒于1850年。其母王氏1861年去世。"
    "净因1870年圆寂于南岳。",
    "jataka.txt": "本生\n\n國王不是別人，正是佛陀的兒子羅睺羅。\n\n偉大的淨飯王，佛祖的父親，就是梵授。",
}


@pytest.fixture(scope="module")
def lives(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lives")
    for name, text in TEXTS.items():
        (folder / name).write_text(text, encoding="utf-8")
    with Library(tmp_path_factory.mktemp("library")) as opened:
        opened.add(folder)
        yield opened


@pytest.mark.parametrize(
    "question",
    "广慈卒于哪一年？|广慈生于哪里？|智朗生于哪里？|智朗哪年圆寂？|觉明哪年出生？|觉明的弟弟是谁？|广慈师从谁？"
    "|慧朗的弟子是谁？|昙济的师父是谁？|了尘的师父是谁？|了尘卒于哪一年？|圆照的儿子是谁？|李守仁的父亲是谁？"
    "|罗睺罗的儿子是谁？|净饭王的父亲是谁？|When did Juecheng die?|Where was Zhilang born?|When was Derong born?"
    "|When did Lucy Crane die?|Where was Lucy Crane born?|When was Simon Reed born?"
    "|Who was Oliver Crane's father?".split("|"),
)
def test_what_is_told_of_another_is_only_a_lead(lives, question):
    answer = lives.ask(question)
    assert (answer.status, answer.sentences) == ("no_evidence", ())
    assert answer.leads


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("觉澄生于哪里？", "漳州"),
        ("觉澄哪年圆寂？", "1655"),
        ("觉明卒于哪一年？", "1660"),
        ("觉澄的弟弟是谁？", "觉明"),
        ("昙济的弟子是谁？", "慧朗"),
        ("明照的师父是谁？", "了尘"),
        ("圆照哪年去世？", "1899"),
        ("圆照的母亲是谁？", "王氏"),
        ("When did Derong die?", "1720"),
        ("Where was Simon Reed born?", "Leeds"),
    ],
)
def test_only_the_sentence_about_the_person_answers(lives, question, words):
    assert [words in one.text for one in lives.ask(question).sentences] == [True]
