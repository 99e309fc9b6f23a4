import random

import pytest
from sample_files import pdf

from youju.errors import InvalidInput

pytestmark = pytest.mark.both

FILES = {
    "罗什.txt": "鳩摩羅什\n\n鳩摩羅什生於龜茲。\n\n後秦弘始三年，他抵達長安，主持譯場。",
    "玄奘.txt": "玄奘在大慈恩寺翻译佛经，使用Sanskrit写本。皇后也曾前来。",
    "nagarjuna.txt": "Nāgārjuna founded the Madhyamaka school. His verses were translated in Chang'an.",
    "共.txt": "十八不共。生死已尽，所作皆已办完。",
}


@pytest.fixture
def books(library, write):
    library.add(write(FILES))
    return library


@pytest.mark.parametrize(
    ("query", "name", "marked"),
    [
        ("龟兹", "罗什.txt", ["龜茲"]),
        ("翻譯", "玄奘.txt", ["翻译"]),
        ("恩", "玄奘.txt", ["恩"]),
        ("sanskrit 写本", "玄奘.txt", ["Sanskrit写本"]),
        ("NAGARJUNA", "nagarjuna.txt", ["Nāgārjuna"]),
        ("Na\u0304ga\u0304rjuna", "nagarjuna.txt", ["Nāgārjuna"]),
        ("translation", "nagarjuna.txt", ["translated"]),
        ("後", "罗什.txt", ["後"]),
        ("后", "玄奘.txt", ["后"]),
        ('"madhyamaka school"', "nagarjuna.txt", ["Madhyamaka school"]),
    ],
)
def test_finds_and_marks_the_sources_own_form(books, query, name, marked):
    hit = books.search(query)[0]
    assert hit.source == f"books/{name}"
    assert [hit.quote[start:end] for start, end in hit.highlights] == marked
    assert FILES[name][hit.start : hit.end] == hit.quote


def test_hit_has_title_and_line(books):
    hit = books.search("长安")[0]
    assert (hit.title, hit.line, hit.page) == ("鳩摩羅什", 5, None)


@pytest.mark.parametrize(
    "query", ["zxqvbn", "龘靐齉爩", "安翻龟恩", "？！", '"school madhyamaka"', '"共生"', "han:* AND ("]
)
def test_nonsense_and_absent_phrases_find_nothing(books, query):
    assert books.search(query) == []


@pytest.mark.parametrize("query", ["", " \n", "佛" * 2001, "\ud800"])
def test_unusable_query_is_refused(books, query):
    for method in (books.search, books.ask, books.locate, books.concordance):
        with pytest.raises(InvalidInput):
            method(query)


def test_collections_filter_and_a_mistyped_one_is_an_error(library, write):
    library.add(write({"a.txt": "长安的译场。"}, "tang"), collection="唐")
    library.add(write({"a.txt": "洛阳的译场。"}, "han"), collection="汉")
    assert [hit.source for hit in library.search("译场", collection="汉")] == ["han/a.txt"]
    assert len(library.search("译场", collection=["汉", "唐"])) == 2
    with pytest.raises(InvalidInput, match="唐, 汉"):
        library.search("译场", collection="宋")


def test_markdown_marks_do_not_break_a_phrase(library, write):
    library.add(write({"a.md": "后来[[玄奘]]**法师**回到了长安。"}))
    assert library.concordance("玄奘法师").occurrences[0].quote == "玄奘]]**法师"


def test_hard_wrapped_word_is_found_in_its_whole_sentence(library, write):
    library.add(write({"a.txt": "法显从长安出发，经过敦煌和于\r\n阗，前往天竺寻求戒律。\r\n"}))
    assert library.search('"于阗"')[0].quote == "法显从长安出发，经过敦煌和于\n阗，前往天竺寻求戒律。"
    assert library.search("于阗")[0].highlights == ((13, 16),)


@pytest.mark.parametrize("length", [1, 2, 5, 30, 900])
def test_concordance_agrees_with_a_plain_scan_across_passage_cuts(library, write, length):
    chance = random.Random(length)
    texts = {f"{n}.txt": "".join(chance.choices("甲乙丙丁戊己庚辛壬癸", k=2700)) for n in range(3)}
    library.add(write(texts))
    for start in (0, 673, 674, 1349, 1400):
        phrase = texts["1.txt"][start : start + length]
        found = library.concordance(phrase)
        assert found.counts == {f"books/{name}": text.count(phrase) for name, text in texts.items() if phrase in text}
        for one in found.occurrences:
            text = texts[one.source.removeprefix("books/")]
            assert (one.before, text[one.start : one.end]) == (text[max(one.start - 20, 0) : one.start], phrase)
            assert one.after == text[one.end : one.end + 20]


def test_the_passage_that_has_the_whole_query_comes_first(library, write):
    parts = {f"{n}.txt": "愚昧型态，愚昧型态。至尊，的至尊。" * 3 for n in range(30)}
    library.add(write(parts | {"whole.txt": "此外还有许多别的话。" * 30 + "他是愚昧型态的至尊。"}))
    assert library.search("愚昧型态的至尊")[0].source == "books/whole.txt"


def test_pdf_hit_has_its_page_and_a_word_runs_over_the_page_number(library, write):
    pages = ["义净从广州出发，渡海到达印度，住在那烂\n1", "陀寺十年之久。他后来回到了洛阳译经。\n2"]
    library.add(write({"a.pdf": pdf(pages)}))
    assert (library.search("洛阳")[0].place, library.concordance("那烂陀寺").total) == ("books/a.pdf, page 2", 1)


def test_old_forms_of_a_character_are_counted_with_it(library, write):
    library.add(write({"a.txt": "永寧寺。永寜寺。永甯寺。永宁寺。"}))
    assert library.concordance("永宁寺").total == 4
