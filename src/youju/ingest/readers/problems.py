"""The reasons for which a file is skipped, each with its next step."""

from collections.abc import Iterator
from contextlib import contextmanager

from youju import settings
from youju.errors import EmptyFile, UnreadableFile


@contextmanager
def explained() -> Iterator[None]:
    """Turn whatever reading a file raises into an `UnreadableFile`."""
    try:
        yield
    except UnreadableFile:
        raise
    except MemoryError:
        raise UnreadableFile(
            "There is not enough memory to read it. Split it into smaller files.",
            "内存不足，无法读取。请拆分成较小的文件。",
        ) from None
    except Exception as error:  # Parsers raise nearly every built-in type on damaged input.
        # Only a fault of the system, which may pass, is kept as the cause. Parsers' own OSErrors have no number.
        if isinstance(error, OSError) and error.errno:
            raise UnreadableFile(
                f"It cannot be opened ({error.strerror}). Check that it exists and that you may read it.",
                f"无法打开（{error.strerror}）。请确认文件存在且有读取权限。",
            ) from error
        raise corrupt() from None


def corrupt() -> UnreadableFile:
    return UnreadableFile(
        "It is corrupt, or not in the format that its extension names. Save or download it again.",
        "文件已损坏，或与扩展名所示的格式不符。请重新保存或下载。",
    )


def encrypted() -> UnreadableFile:
    return UnreadableFile(
        "It is encrypted. Add a copy that has no password or DRM.", "文件已加密。请改用没有密码或 DRM 保护的副本。"
    )


def old_office() -> UnreadableFile:
    return UnreadableFile(
        "It is in the Office 97-2003 format, despite its extension. Open it and save it in the current format.",
        "文件实为 Office 97-2003 格式，与扩展名不符。请打开后另存为新格式。",
    )


def empty() -> EmptyFile:
    return EmptyFile("It is empty. Add it again once it has text.", "文件是空的。写入内容后再加入即可。")


def textless() -> UnreadableFile:
    return UnreadableFile(
        "It has no text. If it is scanned or holds only pictures, run OCR on it first.",
        "文件中没有文字。如果是扫描件或只有图片，请先做文字识别（OCR）。",
    )


def unsupported(suffix: str) -> UnreadableFile:
    return UnreadableFile(
        f"The format {suffix!r} cannot be read here. Convert it to a supported one.",
        f"此处无法读取 {suffix!r} 格式。请转换为支持的格式。",
    )


def not_a_file() -> UnreadableFile:
    return UnreadableFile(
        "It is not a regular file. Save its text to a file first.", "这不是普通文件。请先把文字保存为文件。"
    )


def too_large() -> UnreadableFile:
    limit = settings.MAX_FILE_BYTES // 2**20
    return UnreadableFile(
        f"It is larger than the limit of {limit:,} MiB. Split it into smaller files.",
        f"文件超过 {limit:,} MiB 的上限。请拆分成较小的文件。",
    )


def too_large_unpacked() -> UnreadableFile:
    limit = settings.MAX_UNPACKED_BYTES // 2**20
    return UnreadableFile(
        f"Unpacked, it is larger than the limit of {limit:,} MiB. Split it into smaller files.",
        f"解压后超过 {limit:,} MiB 的上限。请拆分成较小的文件。",
    )
