"""Names in English and modern Chinese, the subject of a source, aliases and years of birth."""

import pytest

from youju.graph.extraction.aliases import birth_years, find_aliases
from youju.graph.extraction.english import english_names
from youju.graph.extraction.found import Name
from youju.graph.extraction.modern import modern_names
from youju.graph.extraction.subject import find_subject
from youju.text.fold import fold


def names_in(text: str) -> list[Name]:
    return sorted(english_names(text, 0, len(text)) + modern_names(text, fold(text), 0, len(text)))


def subject_of(title: str, text: str) -> tuple[Name | None, str]:
    return find_subject(text, fold(text), title, names_in(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He met Abdul-Aziz bin Muhammad in March.", "Abdul-Aziz bin Muhammad:person"),
        ("In 1950 she left the University of Chicago.", "University of Chicago:organization"),
        ("Later J. R. R. Tolkien wrote *The Hobbit*.", "J. R. R. Tolkien:person|The Hobbit:work"),
        ("Nāgārjuna argued well.", "Nāgārjuna:name"),
        ('They sang "Over the Hills" and said "we are tired".', "Over the Hills:work"),
        ("Storms delayed the French ships. However, nobody minded.", ""),
        ("The Governor of Ohio thanked Dr. Okafor.", "Ohio:place|Okafor:person"),
        (
            "Mary Stone of Yale University visited Mount Tai.",
            "Mary Stone:person|Yale University:organization|Mount Tai:place",
        ),
        ("Tea for a Stranger is a 1931 comedy film.", "Tea for a Stranger:work"),
        ("张三毕业于北京大学。", "张三:person|北京大学:organization"),
        ("星雲大師創辦了佛光山。", "星雲:person|佛光山:place"),
        ("李明住在上海。", "李明:person|上海:place"),
        ("小李住在杭州。", "小李:person|杭州:place"),
        ("王小明在腾讯工作。", "王小明:person|腾讯:organization"),
        ("三茂铁路股份有限公司管理广州西站。", "三茂铁路股份有限公司:organization|广州西站:place"),
        ("学者威廉·琼斯到过印度。", "威廉·琼斯:person|印度:place"),
        ("村上春树生于京都。", "村上春树:person|京都:place"),
        ("它位于浙江省宁波市。", "浙江省:place|宁波市:place"),
        ("这位大师是一位国学大师，会拉小提琴。", ""),
        ("王子明白，许可证在一家贸易公司。", ""),
        ("周敏和胡军是夫妻。", "周敏:person|胡军:person"),
        ("王五和赵六去了上海。", "王五:person|赵六:person|上海:place"),
        ("唐宁向陈晨汇报。", "唐宁:person|陈晨:person"),
        ("陈静在晨光科技工作。", "陈静:person|晨光科技:organization"),
        ("杨帆是星辰网络公司的工程师。", "杨帆:person|星辰网络公司:organization"),
        ("她在互联网公司工作，他在金融行业工作。", ""),
        ("他是香港体育记者协会的会长。", "香港体育记者协会:organization"),
        ("美国心理学会发表了声明。", "美国心理学会:organization"),
        ("哥伦布到了美洲。", "哥伦布:person|美洲:place"),
        ("作家珍·奥斯汀住在杨浦区。", "珍·奥斯汀:person|杨浦区:place"),
        ("钢琴大师来了。", ""),
        ("刘洋住在上海，周六在公司上班。", "刘洋:person|上海:place"),
        ("张三是李四的父亲。", "张三:person|李四:person"),
        ("Ngozi Adeyemi met Oskar Lindqvist.", "Ngozi Adeyemi:person|Oskar Lindqvist:person"),
        ("We use Apache Kafka in Kota Bharu.", "Apache Kafka:name|Kota Bharu:name"),
        ("", ""),
    ],
)
def test_names_have_whole_boundaries_and_a_type(text, expected):
    assert "|".join(f"{text[name.start : name.end]}:{name.type}" for name in names_in(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mary Okafor is a poet. Critics admire Okafor.", "Mary Okafor"),
        ("Mary Okafor married John Okafor. Critics admire Okafor.", "Okafor"),
        ("马丁·加德纳是作家。加德纳住在纽约，人们喜欢加德纳。", "马丁·加德纳"),
    ],
)
def test_a_bare_surname_takes_the_full_name_of_its_only_bearer(text, expected):
    assert names_in(text)[-1].name == expected


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("玄奘", "玄奘是唐代的译经家。", ("玄奘", "person", "")),
        ("光合作用", "光合作用是植物制造养分的过程。", ("光合作用", "concept", "")),
        ("广茂铁路", "全线于次年通车。", ("广茂铁路", "place", "")),
        ("腓力五世 (西班牙)", "腓力五世是波旁家族的国王。", ("腓力五世", "person", "西班牙")),
        ("梁揚都莊嚴寺金陵沙門釋寶唱傳二", "釋寶唱，姓岑氏。", ("寶唱", "person", "")),
        ("Blue Harbour (1950 film)", "It was shot in a week.", ("Blue Harbour", "work", "1950 film")),
        ("Elmford, Ohio", "Elmford is a village by a lake.", ("Elmford", "place", "Ohio")),
        ("Crop rotation", "Farmers rely on crop rotation.", ("Crop rotation", "concept", "")),
    ],
)
def test_a_title_that_names_an_entity_gives_the_subject(title, text, expected):
    subject, qualifier = subject_of(title, text)
    assert (subject.name, subject.type, qualifier) == expected


@pytest.mark.parametrize(
    "title",
    [
        *"第四節 序 出版說明 二（一） Introduction notes B03_0041 d12 2024-01-05 我们今天去了超市".split(),
        "Why it is slow",
        "",
    ],
)
def test_a_heading_that_names_nothing_gives_no_subject(title):
    assert subject_of(title, "没有别的内容。") == (None, "")
    assert subject_of(title, f"{title}\n\n没有别的内容。") == (None, "")


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("", "苏轼，字子瞻，号东坡居士，眉州人。", "苏轼~子瞻|苏轼~东坡"),
        ("", "李明，一名亮，字子远。", "李明~子远"),
        ("", "北京大学（简称北大）在北京。", "北京大学~北大"),
        ("番茄", "番茄，又名西红柿、洋柿子，是一种植物。", "番茄=西红柿|番茄=洋柿子"),
        ("", "Nāgārjuna (龙树) was a monk.", "Nāgārjuna=龙树"),
        ("", "威廉·琼斯（William Jones）是学者。", "威廉·琼斯=William Jones"),
        ("", "Mary Stone, also known as Molly Rivers, is a singer.", "Mary Stone=Molly Rivers"),
        ("Mary Stone", "Mary Ellen Stone (born 1950) is a singer.", "Mary Stone=Mary Ellen Stone"),
        ("", "李明，一名学生，住在上海。", ""),
        ("", "李明，一名普通工人，住在上海。", ""),
        ("", "李明，又称大师。", ""),
        ("", "那座塔位于杭州，又名六合塔。", ""),
    ],
)
def test_an_alias_goes_to_its_owner_and_says_whether_it_identifies(title, text, expected):
    found = find_aliases(text, fold(text), names_in(text), subject_of(title, text)[0])
    assert "|".join(f"{alias.name}{'=' if alias.identifying else '~'}{alias.alias}" for alias in found) == expected


@pytest.mark.parametrize(
    ("after", "year"),
    [
        ("（312—385）", "312"),
        ("（312年至385年）", "312"),
        (" (born 1950)", "1950"),
        (" (born 3 May 1950)", "1950"),
        (" (October 15, 1892 – July 4, 1959)", "1892"),
        ("（1662年—1722年在位）", None),
        (" (1990–1994)", None),
        ("（1998）", None),
    ],
)
def test_a_year_of_birth_is_not_a_reign_or_a_citation(after, year):
    assert birth_years(fold(f"道安{after}"), [Name(0, 2, "person", "道安")]).get("道安") == year
