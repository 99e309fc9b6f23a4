import runpy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from youju.text.fold import fold
from youju.text.sentences import passages, sentences

mixed_text = st.lists(
    st.sampled_from([*"佛說經。，！」 \n", "Dr. ", "word ", ". ", "\n\n", "𠀀" * 90]), max_size=400
).map("".join)


@given(st.text())
def test_folding_keeps_offsets_and_settles_at_once(text):
    assert len(fold(text)) == len(text)
    assert fold(fold(text)) == fold(text)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("鳩摩羅什", "鸠摩罗什"),
        ("舍衞", "舍衛"),
        ("徧迴著", "遍廻着"),
        ("ＡＢＣ１２", "abc12"),
        ("Nāgārjuna", "nagarjuna"),
    ],
)
def test_variants_fold_alike(one, other):
    assert fold(one) == fold(other)


def test_shipped_table_has_every_variant_of_its_script():
    script = runpy.run_path(str(Path(__file__).parents[1] / "scripts/build_fold_table.py"))
    assert [pair for pair in script["VARIANTS"] if fold(pair[0]) != fold(pair[1])] == []


@given(mixed_text)
def test_passages_tile_the_text(text):
    assert "".join(text[start:end] for start, end in passages(text)) == text


@given(mixed_text)
def test_sentences_leave_out_only_space(text):
    assert "".join("".join(text[start:end] for start, end in sentences(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. J. Smith paid 3.5 dollars in the U.S. for it.", "He then left for India."],
        ["他对弟子说：「我们明天一早就动身。」", "众人听了都没有再说别的话。"],
        ["玄奘在贞观初年从长安出发，经过凉\n州和瓜州，终于到达高昌。", "高昌王对他十分敬重，一再挽留。"],
        ["釋寶唱。姓岑氏。吳郡人。"],
    ],
)
def test_sentence_boundaries(expected):
    text = " ".join(expected)
    assert [text[start:end] for start, end in sentences(text)] == expected


def test_headings_and_rows_stand_alone():
    lines = [
        "# 玄奘",
        "玄奘是唐代最有名的译经家，也是旅行家。",
        "| 姓名: 法显，东晋高僧 | 年代: 东晋 |",
        "| 姓名: 义净 |",
    ]
    text = "\n".join(lines)
    assert [text[start:end] for start, end in sentences(text)] == lines
