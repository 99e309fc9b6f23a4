import random

import pytest

pytestmark = pytest.mark.both

TEXT = "佛告寶積：若菩薩欲得淨土，當淨其心；隨其心淨，則佛土淨。爾時舍利弗承佛威神作是念。"


@pytest.fixture
def sutra(library, write):
    library.add(
        write({"a.txt": TEXT, "b.txt": "All conditioned things are like a dream, a phantom, a bubble, a shadow."})
    )
    return library


@pytest.mark.parametrize(
    ("quotation", "quote", "match", "differences"),
    [
        ("隨其心淨，則佛土淨。", "隨其心淨，則佛土淨", "exact", []),
        ("得净土当净其心随其", "得淨土，當淨其心；隨其", "equivalent", []),
        ("心净则国土净", "心淨，則佛土淨", "approximate", [("changed", "国", "佛")]),
        ("若菩萨欲得净土当先净其心", "若菩薩欲得淨土，當淨其心", "approximate", [("added", "先", "")]),
        ("尔时舍利弗承威神作是念", "爾時舍利弗承佛威神作是念", "approximate", [("omitted", "", "佛")]),
        (
            "若菩萨欲得净土……则佛土净",
            "若菩薩欲得淨土，當淨其心；隨其心淨，則佛土淨",
            "approximate",
            [("omitted", "", "當淨其心；隨其心淨")],
        ),
        ("like a dream a phantom a bubble", "like a dream, a phantom, a bubble", "equivalent", []),
        (
            "all compounded things are like a dream, a phantom",
            "All conditioned things are like a dream, a phantom",
            "approximate",
            [("changed", "compounded", "conditioned")],
        ),
    ],
)
def test_says_where_and_how_it_differs(sutra, quotation, quote, match, differences):
    found = sutra.locate(quotation)[0]
    assert (found.quote, found.match) == (quote, match)
    assert [(one.kind, one.given, one.source) for one in found.differences] == differences


@pytest.mark.parametrize("quotation", ["菩萨最爱吃的是红烧肉", "All animals are equal in a dream", "……"])
def test_invented_quotation_has_no_source(sutra, quotation):
    assert sutra.locate(quotation) == []


def test_garbled_quotations_are_found_wherever_they_fall(library, write):
    chance = random.Random(7)
    alphabet = [chr(code) for code in range(0x5400, 0x5480)]
    text = "".join(chance.choices(alphabet, k=4000))
    library.add(write({"a.txt": text}))
    for start in range(0, 3980, 47):
        typed = list(text[start : start + 20])
        typed[5], typed[13] = "错", "误"
        found = library.locate("".join(typed))[0]
        assert (found.start, found.quote) == (start, text[start : start + 20])
