"""One claim checked against one text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from youju.evidence.checker import check
from youju.text.fold import fold
from youju.text.numbers import numbers_in


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        ("寺内现存石碑约三百块。", "寺内现存石碑大约300块。", "寺内现存石碑三百块。"),
        ("寺内藏书超过两万册。", "寺内藏书两万多册。", "寺内藏书约两万册。"),
        ("战乱导致了饥荒。", "饥荒是战乱导致的。", "饥荒导致了战乱。"),
        ("因为连日暴雨，大殿倒塌。", "大殿因为连日暴雨倒塌。", "因为大殿倒塌，连日暴雨。"),
        ("寺里的钟楼比鼓楼高。", "钟楼比鼓楼高。", "鼓楼比钟楼高。"),
        ("张文曾任学院的副院长。", "张文曾任副院长。", "张文曾任院长。"),
        ("法远是当地著名的画家。", "法远是著名的画家。", "法远是当地最著名的画家。"),
        ("僧人修建了一座木塔。", "僧人修建了木塔。", "僧人修建了一座高大的木塔。"),
        ("寺院每年春天举办法会。", "寺院每年举办法会。", "寺院每年秋天举办法会。"),
        ("王平捐了钱，赵安捐了粮食。", "王平捐了钱。", "王平捐了粮食。"),
        ("The bridge cost more than 3 million.", "The bridge cost over 3 million.", "The bridge cost 3 million."),
        ("The flood caused the famine.", "The famine was caused by the flood.", "The famine caused the flood."),
        (
            "Smoking increases the risk of cancer.",
            "Smoking increases the risk.",
            "Cancer increases the risk of smoking.",
        ),
        ("Reed was one of the best engineers.", "Reed was an engineer.", "Reed was the best engineer."),
        (
            "The mill was almost destroyed by fire.",
            "Fire almost destroyed the mill.",
            "The mill was destroyed by fire.",
        ),
        ("Reed moved from Boston to Denver.", "Reed moved to Denver.", "Reed moved to Boston."),
        ("Reed moved to Denver in 1948.", "In 1948 Reed moved to Denver.", "Reed gladly moved to Denver in 1948."),
        ("Ward gave money, and Finch gave land.", "Finch gave land.", "Ward gave land."),
        ("Voss was born in Bremen and studied in Vienna.", "Voss was born in Bremen.", "Voss was born in Vienna."),
        ("大慈恩寺藏书10⁵册。", "大慈恩寺藏书十万册。", "大慈恩寺藏书10册。"),
        ("The film is 1.5 × 10⁻³ mm thick.", "The film is 0.0015 mm thick.", "The film is 1.5 mm thick."),
        ("Profit fell while revenue rose.", "Revenue rose.", "Profit rose."),
        ("The mayor criticized the plan.", "The mayor criticised the plan.", "The mayor praised the plan."),
        (
            "The firm was re-branded in 1990.",
            "The firm was rebranded in 1990.",
            "The firm was first rebranded in 1990.",
        ),
        ("In 1237 Batu began his invasion.", "Batu invaded in 1237.", "Batu invaded again in 1237."),
        ("The National Road Agency owns the bridge.", "The NRA owns the bridge.", "The NBA owns the bridge."),
        (
            "Anna Reed built many bridges. Reed died in Denver.",
            "Anna Reed died in Denver.",
            "Mary Reed died in Denver.",
        ),
    ],
)
def test_a_rewording_passes_and_a_small_change_of_fact_does_not(text, true, false):
    assert check(true, text).status == "supported"
    assert "supported" not in (check(false, text).status, check(false, text, strict=True).status)


def test_a_strict_check_allows_no_word_that_generalizes():
    assert check("游客通常在寺中过夜。", "游客在寺中过夜。", strict=True).status != "supported"


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("弘忍有十個弟子，其中有荊州的神秀，有韶州的慧能。", "慧能是神秀的弟子。"),
        ("一派是菩提達摩(他來中國在劉宋晚年)傳下來的楞伽宗。", "達摩是中國人。"),
        ("阿難是佛之聲聞。", "阿難是佛。"),
        ("阿難是佛之聲聞耶？", "阿難是佛之聲聞。"),
        ("阿難是佛之聲聞乎。", "阿難是佛之聲聞。"),
        ("Did Reed build the bridge?", "Reed built the bridge."),
        ("色是我所。", "色是我。"),
        ("涅槃是雜苦。", "涅槃是苦。"),
        ("或言：『如來死後存在。』", "如來死後存在。"),
        ("或言：「世間是有邊而無有窮盡之時。如來於死後仍然存在於世間。」", "如來於死後仍然存在於世間。"),
        ("『如來死後存在』者，此是世尊所不記說。", "如來死後存在。"),
        ("某沙門有斯說、有斯見：我及世間是常。", "世間是常。"),
        ("孔子生于公元前551年。", "孔子生于551年。"),
        ("Reed built the bridge before 1900.", "Reed built the bridge in 1900."),
        ("白马寺是河南现存最早的寺院。", "白马寺是最早的寺院。"),
    ],
)
def test_words_that_are_cut_short_asked_reported_or_limited_state_nothing(text, claim, strict):
    assert check(claim, text, strict=strict).status != "supported"


def test_a_word_that_only_looks_like_a_denial_contradicts_nothing():
    assert check("邓教授因积劳成疾逝世。", "鄧教授因積勞成疾，不幸逝世。").status != "contradicted"


@pytest.mark.parametrize(
    ("title", "text", "abridged", "other"),
    [
        ("玄奘", "645年，玄奘回到长安，带回佛经657部。", "玄奘于645年回到长安。", "长安带回佛经657部。"),
        ("玄奘", "玄奘回到长安，带回佛经657部。", "玄奘带回佛经657部。", "玄奘带回佛经657部，回到长安。"),
        ("罗什", "他七岁出家，母亲回到龟兹，住在王宫。", "罗什七岁出家。", "罗什住在王宫。"),
        ("罗什", "前秦将领吕光攻破龟兹，随后回到凉州。", "吕光回到凉州。", "罗什回到凉州。"),
        ("罗什", "他译出了《法华经》《金刚经》和《中论》。", "罗什译出了《金刚经》。", "罗什译出了法华。"),
        ("", "法远在长安修建了木塔的模型。", "法远修建了木塔的模型。", "法远修建了木塔。"),
        ("", "在小说中，唐僧收了三个徒弟。", "在小说中，唐僧收了三个徒弟。", "唐僧收了三个徒弟。"),
        ("", "王平说，赵安偷了粮食。", "王平说，赵安偷了粮食。", "赵安偷了粮食。"),
        ("Reed", "He was born in Bremen and studied in Vienna.", "Reed studied in Vienna.", "Reed studied in Bremen."),
        (
            "Reed",
            "Reed built a model of the bridge in 1948.",
            "In 1948 Reed built a model of the bridge.",
            "Reed built the bridge.",
        ),
        ("Reed", "Ward hired Reed and moved to Denver.", "Ward moved to Denver.", "Reed moved to Denver."),
        ("Reed", "Ward resigned. He moved to Denver.", "He moved to Denver.", "Reed moved to Denver."),
        ("", "Reed (1900–1980) built a fake bridge.", "Reed built a fake bridge.", "Reed built a bridge."),
    ],
)
def test_a_strict_check_passes_only_an_abridgement(title, text, abridged, other):
    assert check(abridged, text, title, strict=True).status == "supported"
    assert check(other, text, title, strict=True).status != "supported"


LIFE = "慧远生于雁门，后来住在庐山，卒于东林寺。"
RUN_ON = "釋慧遠姓賈鴈門樓煩人少為諸生與弟慧持受業道安博通六經尤善莊老義熙十二年終于廬山"
BEETHOVEN = "Born in Bonn, Beethoven moved to Vienna, where he died in 1827."


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (LIFE, "慧远在雁门出生。", "慧远生于庐山。"),
        (LIFE, "慧远住在庐山。", "慧远住在雁门。"),
        (LIFE, "慧远卒于东林寺。", "慧远来自庐山。"),
        (RUN_ON, "慧远姓贾雁门楼烦人。", "慧远生于庐山。"),
        ("道安生於常山而避地於襄陽。", "道安生于常山。", "道安生于襄阳。"),
        ("道安經石趙之亂，避地於襄陽。", "道安避地于襄阳。", "道安生于襄阳。"),
        ("鳩摩羅什的舍利得於長安。", "鸠摩罗什的舍利得于长安。", "鸠摩罗什生于长安。"),
        ("智顗在天台山讲学，他的学生在金陵出生。", "智顗在天台山讲学。", "智顗生于金陵。"),
        ("法显在长安读过《法华经》，卒于荆州。", "法显卒于荆州。", "法显在长安去世。"),
        ("法显在长安读过《法华经》，卒于荆州。", "法显读过《法华经》。", "法显译《法华经》。"),
        (BEETHOVEN, "Beethoven died in Vienna.", "Beethoven was born in Vienna."),
        (BEETHOVEN, "Beethoven died in 1827.", "Beethoven was born in 1827."),
        ("Darwin met the London-born Huxley.", "Darwin met Huxley.", "Darwin was born in London."),
    ],
)
def test_a_short_claim_needs_its_verb_with_its_own_place(text, true, false):
    assert check(true, text).status == "supported"
    assert check(false, text).status != "supported"


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        (
            "有女巫見而問之法師不答廬山神復來固請即石為基倚巖結構匡坐端念虎豹為羣先德曇隆慧遠之徒亦卜居于此",
            "慧远住在庐山。",
        ),
        (
            "有女巫見而問之法師不答廬山神復來固請即石為基倚巖結構匡坐端念虎豹為羣先德曇隆慧遠之徒亦卜居于此",
            "慧远是庐山人。",
        ),
        ("維摩詰所說經三卷　(姚秦鳩摩羅什譯。)\n說無垢稱經六卷　(唐玄奘譯。)", "玄奘翻译了维摩诘经。"),
        ("玄奘，生於仁壽四年，其兄令其出家，居洛陽淨土寺。", "玄奘卒于洛阳。"),
    ],
)
def test_no_difference_is_named_in_a_text_about_something_else(text, claim):
    checked = check(claim, text)
    assert checked.status == "unknown"
    assert checked.finding.cause in ("words", "name", "relation", "scattered")


@given(st.integers(0, 10**9))
def test_numbers_read_the_same_in_figures_and_in_characters(number):
    def spelled(value):
        for size, unit in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
            if value >= size:
                high, low = divmod(value, size)
                return spelled(high) + unit + ("零" * (low < size // 10) + spelled(low) if low else "")
        return "零一二三四五六七八九"[value]

    forms = [
        str(number),
        f"{number:,}",
        spelled(number),
        str(number).translate(str.maketrans("0123456789", "〇一二三四五六七八九")),
    ]
    assert [[value for *_, value in numbers_in(fold(f"第{form}年"))] for form in forms] == [[str(number)]] * 4


@pytest.mark.parametrize("name", ["悟因", "常寂", "觉澄", "空海"])
@pytest.mark.parametrize("deed", ["卒于1966年。", "生于武汉，卒于1966年。", "是临济宗的传人。"])
def test_a_name_that_looks_like_a_common_word_must_be_in_the_source(name, deed):
    text = "空谷生于武汉，卒于1966年，是临济宗的传人。"
    assert (check("空谷" + deed, text).status, check(name + deed, text).status) == ("supported", "unknown")
