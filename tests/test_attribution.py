"""Whose fact it is: names with a negating character, reversed roles, relatives and parts, plans and refuted reports."""

import re

import pytest

from youju.evidence.checker import check

# A source, then claims: + is supported, - is not, and ~ is not contradicted.
CASES = """
舍利弗与目连住在王舍城。
    + 目连住在王舍城。 - 目连不住在王舍城。 + 舍利弗住在王舍城。 - 舍利弗不住在王舍城。
不空与慧果住在长安。
    + 慧果住在长安。 - 慧果不住在长安。 + 不空住在长安。
无著和世亲生于犍陀罗。
    + 世亲生于犍陀罗。 - 世亲不生于犍陀罗。
弗兰克与玛丽住在柏林。
    + 玛丽住在柏林。 - 玛丽不住在柏林。
刘邦在未央宫接见了韩信。
    + 刘邦接见了韩信。 - 刘邦没有接见韩信。
王平在无锡创办了学校。
    + 王平创办了学校。 - 王平没有创办学校。
昙无谶在凉州翻译了涅槃经。
    + 昙无谶翻译了涅槃经。 - 昙无谶没有翻译涅槃经。
善无畏与一行翻译了大日经。
    + 一行翻译了大日经。 - 一行没有翻译大日经。
韩非与李斯师从荀子。
    + 李斯师从荀子。 - 李斯不师从荀子。
富楼那弗沙与法显住在长安。
    + 法显住在长安。 - 法显不住在长安。
法雨是法云的师弟。
    - 法云是法雨的师弟。 + 法雨是法云的师弟。
慧明是道安的同乡，也是道安的侍者。
    - 道安是慧明的侍者。 + 慧明是道安的侍者。
王平是赵安的舅舅。
    - 赵安是王平的舅舅。 + 赵安的舅舅是王平。 - 王平的舅舅是赵安。
普照寺由法云创建，而非法雨。
    - 普照寺由法雨创建。 + 普照寺由法云创建。 - 法雨创建了普照寺。
创建普照寺的是法云，不是法雨。
    - 法雨创建了普照寺。 + 法云创建了普照寺。
觉澄生于泉州，而不是福州。
    - 觉澄生于福州。 + 觉澄生于泉州。
智朗俗姓黄，生于漳州，后来师从雪峰寺的广慈禅师。
    - 广慈禅师师从智朗。 + 智朗师从广慈禅师。 - 广慈师从智朗。 + 智朗生于漳州。 - 广慈禅师生于漳州。
    - 广慈禅师俗姓黄。
明照撰有《宝林志》，海印撰有《禅余集》。
    - 明照撰有《禅余集》。 + 海印撰有《禅余集》。 - 海印撰有《宝林志》。 + 明照撰有《宝林志》。
法云住在泉州，法雨住在福州。
    - 法云住在福州。 - 法雨住在泉州。 + 法雨住在福州。
觉澄的弟弟觉明生于泉州，卒于1660年。
    - 觉澄生于泉州。 - 觉澄卒于1660年。 + 觉明生于泉州。 + 觉明卒于1660年。
觉澄之师道明生于泉州，卒于1660年。
    - 觉澄生于泉州。 - 觉澄卒于1660年。 + 道明生于泉州。
昙济的父亲是洛阳人，曾任太守。
    - 昙济曾任太守。 - 昙济是洛阳人。 + 昙济的父亲曾任太守。
昙济生于河东。其父是洛阳人，曾任太守。
    - 昙济曾任太守。 + 昙济生于河东。
昙济生于河东。他的舅舅是洛阳人，曾任太守。
    - 昙济曾任太守。 - 昙济是洛阳人。
宝林寺的钟楼建于1850年。
    - 宝林寺建于1850年。 + 宝林寺的钟楼建于1850年。 + 钟楼建于1850年。
宝林寺的大殿毁于战火，重建于1920年。
    - 宝林寺重建于1920年。 - 宝林寺毁于战火。
宝林寺钟楼建于1850年。
    - 宝林寺建于1850年。
觉澄圆寂于福州，弟子智朗继任住持。
    - 智朗圆寂于福州。 + 觉澄圆寂于福州。 + 智朗继任住持。 - 觉澄继任住持。
旧志称觉澄曾到过日本，此说实误。
    - 觉澄曾到过日本。
旧志称觉澄曾到过日本。此说不确。
    - 觉澄曾到过日本。
有学者说觉澄生于泉州，但这是错误的。
    - 觉澄生于泉州。
县志载觉澄生于泉州，恐非。
    - 觉澄生于泉州。
智朗原拟重修大殿，因战乱未果。
    - 智朗重修大殿。 - 智朗重修了大殿。
智朗欲前往天竺。
    - 智朗前往天竺。
智朗准备重修大殿。
    - 智朗重修大殿。
智朗发愿重修大殿。
    - 智朗重修了大殿。
智朗筹资重修大殿，未能如愿。
    - 智朗重修了大殿。
昙济劝慧朗前往天竺，慧朗没有去。
    - 慧朗前往天竺。 - 昙济前往天竺。 + 昙济劝慧朗前往天竺。
昙济命慧朗重修大殿。
    - 昙济重修大殿。 + 昙济命慧朗重修大殿。
昙济邀请慧朗住持宝林寺，慧朗婉拒。
    - 慧朗住持宝林寺。 - 昙济住持宝林寺。
迦葉言阿難多聞第一。
    - 迦叶多闻第一。 + 阿难多闻第一。
王平说赵安生于泉州。
    - 王平生于泉州。
父是淨飯大王，母是摩耶，子是羅睺羅。
    - 罗睺罗是佛的父亲。
Derong, a pupil of Zhilang, was born in Quanzhou.
    - Zhilang was born in Quanzhou. + Derong was born in Quanzhou. - Zhilang was a pupil of Derong.
Derong, a disciple of Zhilang, died in Fuzhou in 1701.
    - Zhilang died in 1701. + Derong died in 1701.
Reed's brother Tom was born in Boston and died in 1901.
    - Reed was born in Boston. - Reed died in 1901. + Tom was born in Boston.
The bell tower of Baolin Temple was built in 1850.
    - Baolin Temple was built in 1850. + The bell tower was built in 1850.
Baolin Temple's bell tower was built in 1850.
    - Baolin Temple was built in 1850.
The temple was founded by Fayun, not Fayu.
    - The temple was founded by Fayu. + The temple was founded by Fayun.
The temple was founded by Fayun rather than Fayu.
    - The temple was founded by Fayu. + The temple was founded by Fayun.
Reed urged Ward to go to India.
    - Ward went to India. - Reed went to India. + Reed urged Ward to go to India.
Reed wanted to rebuild the hall.
    - Reed rebuilt the hall.
Old records say that Reed visited Japan, but this is mistaken.
    - Reed visited Japan.
Reed died in Denver, and his pupil Ward became abbot.
    - Ward died in Denver. - Reed became abbot. + Ward became abbot.
Reed wrote Blue Hills, and Ward wrote Red Rivers.
    - Reed wrote Red Rivers. - Ward wrote Blue Hills.
Ward is the nephew of Reed.
    - Reed is the nephew of Ward.
Reed said Ward was born in Boston.
    - Reed was born in Boston.
觉澄的弟弟觉明卒于1660年。
    ~ 觉澄卒于1670年。 ~ 觉澄没有卒于1660年。
莫言与余华住在北京。
    - 余华不住在北京。 ~ 余华住在北京。
吴未央与李明住在北京。
    - 李明不住在北京。 ~ 李明住在北京。
张无忌与赵敏住在大都。
    - 赵敏不住在大都。 ~ 赵敏住在大都。 - 张无忌不住在大都。 + 张无忌住在大都。
任正非创办了华为。
    - 任正非没有创办华为。 + 任正非创办了华为。
任正非在深圳创办了华为。
    - 任正非没有创办华为。 + 任正非创办了华为。
杰弗逊在巴黎结识了拉法耶特。
    - 杰弗逊没有结识拉法耶特。 + 杰弗逊结识了拉法耶特。
无垢与法云住在泉州。
    - 法云不住在泉州。 ~ 法云住在泉州。
不空在长安翻译了仁王经。
    - 不空没有翻译仁王经。 + 不空翻译了仁王经。
舍利弗在王舍城说法。
    - 舍利弗不在王舍城说法。 + 舍利弗在王舍城说法。
舍利弗不住在王舍城。
    - 舍利弗住在王舍城。 + 舍利弗不住在王舍城。
智朗弗许其请。
    - 智朗许其请。
道安是慧远的师父。
    - 慧远是道安的师父。 + 慧远的师父是道安。
法雨为法云之师弟。
    - 法云是法雨的师弟。 + 法雨是法云的师弟。
法雨，泉州人，是法云的师弟。
    - 法云是法雨的师弟。 + 法雨是法云的师弟。
法云的师弟法雨住在泉州。
    - 法云是法雨的师弟。 - 法云住在泉州。 + 法雨是法云的师弟。 + 法雨住在泉州。
福州是福建的省会。
    - 福建是福州的省会。 + 福建的省会是福州。
赵安是王平的上司。
    - 王平是赵安的上司。 - 赵安的上司是王平。
此钟为林文所铸，并非黄琦。
    - 此钟为黄琦所铸。
德清生于全椒，早年拜访过云谷。
    - 云谷生于全椒。 - 云谷拜访过德清。 + 德清拜访过云谷。
明照创建了宝林寺，海印重修了天宁寺。
    - 明照重修了天宁寺。 - 海印创建了宝林寺。 - 明照创建了天宁寺。 + 海印重修了天宁寺。
明照著《宝林志》，弟子海印著《禅余集》。
    - 明照著《禅余集》。 + 海印著《禅余集》。
明照撰有《宝林志》，又撰有《禅余集》。
    + 明照撰有《禅余集》。
明照撰有《宝林志》，晚年撰有《禅余集》。
    + 明照撰有《禅余集》。
觉澄生于漳州，其弟觉明生于泉州，卒于1660年。
    - 觉澄生于泉州。 - 觉澄卒于1660年。 + 觉澄生于漳州。
觉澄生于漳州。弟弟觉明生于泉州，卒于1660年。
    - 觉澄生于泉州。 - 觉澄卒于1660年。 + 觉澄生于漳州。
觉澄生于漳州。觉澄的弟弟觉明生于泉州，卒于1660年。
    - 觉澄生于泉州。 - 觉澄卒于1660年。 + 觉澄生于漳州。
昙济，河东人。父亲是洛阳人，曾任太守。
    - 昙济曾任太守。
昙济的父亲早逝，昙济十岁出家。
    + 昙济十岁出家。
昙济的父亲是太守，他本人住在庐山。
    + 昙济住在庐山。
宝林寺位于苏州。寺内的钟楼建于1850年。
    - 宝林寺建于1850年。 + 宝林寺位于苏州。
宝林寺位于苏州。钟楼建于1850年，鼓楼建于1866年。
    - 宝林寺建于1850年。 - 钟楼建于1866年。
宝林寺的钟楼建于1850年，鼓楼建于1866年。
    - 宝林寺建于1866年。 - 宝林寺的钟楼建于1866年。 + 宝林寺的鼓楼建于1866年。
清华大学的礼堂建于1917年。
    - 清华大学建于1917年。 - 清华大学在1917年建成。
智朗师从觉澄。觉澄圆寂于福州，弟子智朗继任住持。
    - 智朗圆寂于福州。 - 智朗在福州圆寂。
觉澄在福州圆寂，智朗继任住持。
    - 智朗在福州圆寂。 - 智朗圆寂于福州。
觉澄圆寂于福州。智朗继任住持。
    - 智朗圆寂于福州。
1660年，觉澄圆寂于福州，智朗继任住持。
    - 智朗圆寂于福州。
圆寂于福州的觉澄是智朗的师父。
    - 智朗圆寂于福州。
智朗生于漳州，筹资重修大殿，因战乱未果。
    + 智朗生于漳州。 - 智朗重修大殿。
智朗原拟重修大殿，因战乱未果。德融重修了大殿。
    + 德融重修了大殿。 - 智朗重修了大殿。
旧志说觉澄生于泉州，卒于福州，此说有误。
    - 觉澄生于泉州。
旧志称觉澄到过日本，其实他从未出海。
    - 觉澄到过日本。
旧志误称觉澄到过日本。
    - 觉澄到过日本。
智朗想去天竺，但没有去成。
    - 智朗去了天竺。
智朗计划重修大殿。
    - 智朗重修大殿。
智朗决定重修大殿，但最终没有动工。
    - 智朗重修了大殿。
昙济请慧朗前往天竺，慧朗没有去。
    - 慧朗前往天竺。 - 昙济前往天竺。
昙济派慧朗前往天竺。
    - 昙济前往天竺。
Reed was born in Boston. His father was a judge and died in 1901.
    - Reed died in 1901. - Reed was a judge. + Reed was born in Boston.
Reed, the son of Ward, was a judge.
    - Ward was a judge. + Reed was a judge. - Ward was the son of Reed.
Reed, a colleague of Ward, was born in Boston.
    - Ward was born in Boston. + Reed was born in Boston.
The roof of Baolin Temple was built in 1850.
    - Baolin Temple was built in 1850.
The city of Quanzhou was founded in 718.
    + Quanzhou was founded in 718.
Zhilang planned to rebuild the hall, but the war prevented it.
    - Zhilang rebuilt the hall.
Reed asked Ward to go to India, but Ward did not go.
    - Ward went to India. - Reed went to India.
Reed was born in Boston and later studied under Ward.
    - Ward studied under Reed. - Ward was born in Boston.
Ward was Reed's assistant.
    - Reed was Ward's assistant. - Reed was the assistant of Ward.
智朗原拟重修大殿，因战乱未果。
    + 智朗原拟重修大殿。
昙济劝慧朗前往天竺，慧朗没有去。
    + 慧朗没有去。
慧朗没有前往天竺。
    + 慧朗没有前往。
释无可与贾岛住在长安。
    - 贾岛不住在长安。 ~ 贾岛住在长安。
弗洛伊德在维也纳创立了精神分析。
    - 弗洛伊德没有创立精神分析。 + 弗洛伊德创立了精神分析。
王平在非洲修建了铁路。
    - 王平没有修建铁路。 + 王平修建了铁路。
乐僔在莫高窟开凿了洞窟。
    - 乐僔没有开凿洞窟。 + 乐僔开凿了洞窟。
陈垣是启功的恩师。
    - 启功是陈垣的恩师。 + 陈垣是启功的恩师。
圆瑛是明旸的剃度师。
    - 明旸是圆瑛的剃度师。
此塔由道宣设计，不是道世。
    - 此塔由道世设计。 - 道世设计了此塔。
这部书的作者是僧祐而非慧皎。
    - 这部书的作者是慧皎。 + 这部书的作者是僧祐。
常寂生于宁波，十岁出家，后来投奔天童寺的敬安和尚。
    - 敬安生于宁波。 - 敬安投奔常寂。 - 敬安和尚十岁出家。 + 常寂十岁出家。
道宣编有《广弘明集》，僧祐编有《弘明集》。
    - 僧祐编有《广弘明集》。 + 僧祐编有《弘明集》。
李明获得金牌，张华获得银牌。
    - 李明获得银牌。 - 张华获得金牌。 + 张华获得银牌。
慧远的同门慧永住在西林寺，卒于414年。
    - 慧远住在西林寺。 - 慧远卒于414年。 + 慧永住在西林寺。
王平的岳母出生于杭州，是一名医生。
    - 王平出生于杭州。 - 王平是一名医生。
王平的同事李明毕业于北京大学。
    - 王平毕业于北京大学。 + 李明毕业于北京大学。
王平的同事曾任校长。
    - 王平曾任校长。
天宁寺的山门毁于1937年。
    - 天宁寺毁于1937年。
云溪寺的放生池开凿于1702年。
    - 云溪寺开凿于1702年。
德融卒于莆田，其徒常寂迁居厦门。
    - 常寂卒于莆田。 - 德融迁居厦门。 + 常寂迁居厦门。
或以为常寂生于1860年，非是。
    - 常寂生于1860年。
一般说常寂生于宁波，这一说法并不可靠。
    - 常寂生于宁波。
常寂本打算赴日本，终未成行。
    - 常寂赴日本。
常寂希望弟子重建山门。
    - 常寂重建山门。
皇帝召常寂入京，常寂称病不往。
    - 常寂入京。
常寂嘱咐德融编纂寺志。
    - 常寂编纂寺志。
常寂鼓励德融前往日本。
    - 常寂前往日本。 - 德融前往日本。
常寂准备了三百两银子。
    + 常寂准备了银子。
Hale, a student of Moore, died in Leeds.
    - Moore died in Leeds. + Hale died in Leeds.
Hale's wife was born in York.
    - Hale was born in York.
Hale's colleague was born in York.
    - Hale was born in York.
The bell was cast by Lin Wen, not by Huang Qi.
    - The bell was cast by Huang Qi. + The bell was cast by Lin Wen.
Hale encouraged Moore to move to Leeds.
    - Hale moved to Leeds. - Moore moved to Leeds.
It is often said that Hale visited Japan. This is a mistake.
    - Hale visited Japan.
Hale prepared to sail to Japan, but never did.
    - Hale sailed to Japan.
不了諸法本空。妄於我身及一切法。
    - 一切法有我。
眾生有我慢。
    - 众生有我。
如淨飯王。摩耶夫人。是千佛之父母。羅睺羅是千佛之子。
    - 罗睺罗是佛的父亲。
迦葉頭陀行第一，阿難多聞第一。
    - 迦叶多闻第一。 + 阿难多闻第一。
智論云佛在龍宮命諸弟子各說自本生舍利弗不在其會佛令目連喚之舍利弗在祇園縫衣
    ~ 目连是佛的弟子。
"""
ALLOWED = {"+": {"supported"}, "-": {"unknown", "contradicted"}, "~": {"supported", "unknown"}}


@pytest.mark.parametrize("case", re.split(r"\n(?! )", CASES.strip()), ids=lambda case: case[:12])
def test_a_fact_stays_with_the_one_of_whom_the_source_states_it(case):
    text, claims = case.split("\n", 1)
    expected = re.findall(r"([-+~]) (.+?[。.])", claims)
    assert expected
    for sign, claim in expected:
        subject = claim.split()[0] if claim.isascii() else claim[:2]
        for title in ("", subject):
            assert check(claim, text, title).status in ALLOWED[sign], (claim, title)


@pytest.mark.parametrize(
    ("title", "text", "true", "false"),
    [
        ("Kongru", "Studied under Wuyin", "Kongru studied under Wuyin.", "Wuyin studied under Kongru."),
        ("智朗", "早年师从广慈。", "智朗师从广慈。", "广慈师从智朗。"),
        (
            "宝林寺",
            "## 以下传说均不可信\n\n- 海印创建了天宁寺。\n\n## 史实\n\n明照重修了大殿。",
            "明照重修了大殿。",
            "海印创建了天宁寺。",
        ),
        (
            "Hale",
            "Hale died in Leeds.\n\nThe following are only rumours:\n\n- Hale visited Japan.",
            "Hale died in Leeds.",
            "Hale visited Japan.",
        ),
    ],
)
def test_a_title_or_a_heading_holds_for_the_lines_below_it(title, text, true, false):
    assert check(true, text, title).status == "supported"
    assert check(false, text, title).status != "supported"
