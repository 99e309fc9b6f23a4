from copy import deepcopy

import docx
import pptx
import pytest

from youju.errors import UnreadableFile
from youju.ingest.readers import read_file


def test_slides_come_in_the_order_shown_and_without_footers(tmp_path):
    deck = pptx.Presentation()
    deck.core_properties.author = "僧肇"
    for title in ("其一", "其二"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = title
        for footer in list(slide.slide_layout.placeholders)[1:]:
            footer.text = "页脚"
            slide.shapes.element.append(deepcopy(footer.element))
    deck.slides.element.append(deck.slides.element[0])
    deck.save(path := str(tmp_path / "a.pptx"))
    document = read_file(path)
    assert (document.text, document.title, document.metadata) == ("其二\n\n其一", "其二", {"author": "僧肇"})


@pytest.mark.parametrize(("make", "name"), [(docx.Document, "a.pptx"), (pptx.Presentation, "a.docx")])
def test_an_office_file_of_another_kind_is_refused(tmp_path, make, name):
    make().save(path := str(tmp_path / name))
    with pytest.raises(UnreadableFile, match="not in the format"):
        read_file(path)
