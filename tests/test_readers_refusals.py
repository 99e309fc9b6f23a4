"""A file that cannot be read is refused with its reason, in both languages, and nothing is printed."""

import gzip
import random
from collections.abc import Iterator
from pathlib import Path

import pytest
from sample_files import epub, pdf, written, zipped

from youju import settings
from youju.errors import EmptyFile, UnreadableFile
from youju.ingest.readers import ROW_SUFFIXES, SUFFIXES, read_file, read_rows, suffix_of

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


@pytest.fixture(autouse=True)
def nothing_is_printed(capfd: pytest.CaptureFixture[str]) -> Iterator[None]:
    yield
    assert capfd.readouterr() == ("", "")


def refusal(path: str) -> UnreadableFile:
    with pytest.raises(UnreadableFile) as caught:
        list(read_rows(path)) if suffix_of(path) in ROW_SUFFIXES else read_file(path)
    assert not caught.value.chinese.isascii()
    assert Path(path).name not in caught.value.english
    return caught.value


@pytest.mark.parametrize("suffix", sorted(SUFFIXES))
def test_noise_and_emptiness_are_refused_in_every_format(tmp_path: Path, suffix: str) -> None:
    noise = refusal(written(tmp_path / f"noise{suffix}", random.Random(1).randbytes(4000)))
    assert "binary" in noise.english or "corrupt" in noise.english
    assert noise.__cause__ is None
    assert isinstance(refusal(written(tmp_path / f"empty{suffix}", b"")), EmptyFile)


@pytest.mark.parametrize("name", ["blank.txt", "blank.md", "blank.csv", "blank.html", "blank.jsonl"])
def test_white_space_is_empty(tmp_path: Path, name: str) -> None:
    assert isinstance(refusal(written(tmp_path / name, "\ufeff \r\n\u3000\n")), EmptyFile)


CASES = {
    "nul.txt": (b"ELF\0\0\0 text", "binary"),
    "scan.pdf": (pdf([""]), "OCR"),
    "cut.pdf": (pdf(["Text"])[:200], "corrupt"),
    "locked.pdf": (pdf(["Text"], password="secret"), "encrypted"),
    "pictures.html": (b"<img src='a.png'>", "no text"),
    "drm.epub": (epub({"a": "x"}, encrypted="book/text/a%20.xhtml"), "encrypted"),
    "other.docx": (zipped({"a.txt": "x"}), "corrupt"),
    "old.docx": (OLE + "WordDocument\0".encode("utf-16-le"), "97-2003"),
    "cut.jsonl.gz": (gzip.compress(b'{"text": "x"}\n')[:-9], "corrupt"),
    "program.exe": (b"MZ", "Convert it"),
    **{
        f"locked.{kind}": (OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted")
        for kind in ("docx", "pptx", "xlsx")
    },
}


@pytest.mark.parametrize("name", CASES)
def test_the_reason_is_given(tmp_path: Path, name: str) -> None:
    content, reason = CASES[name]
    assert reason in refusal(written(tmp_path / name, content)).english


@pytest.mark.parametrize("name", ["gone.txt", "gone.pdf", "gone.jsonl"])
def test_a_fault_of_the_system_is_kept_as_the_cause(tmp_path: Path, name: str) -> None:
    assert isinstance(refusal(str(tmp_path / name)).__cause__, FileNotFoundError)


def test_file_size_is_limited(tmp_path: Path) -> None:
    with open(path := tmp_path / "huge.txt", "wb") as file:
        file.truncate(settings.MAX_FILE_BYTES + 1)
    assert "limit of 512 MiB" in refusal(str(path)).english


@pytest.mark.parametrize("suffix", [".docx", ".pptx", ".xlsx", ".epub", ".jsonl.gz"])
def test_unpacked_size_is_limited(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, suffix: str) -> None:
    monkeypatch.setattr(settings, "MAX_UNPACKED_BYTES", 2**20)
    large = bytes(2**20 + 1)
    content = gzip.compress(large) if suffix == ".jsonl.gz" else zipped({"large.xml": large})
    assert "Unpacked" in refusal(written(tmp_path / f"packed{suffix}", content)).english
