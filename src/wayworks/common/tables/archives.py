"""Refusing a zip archive, such as a workbook, that is small on disk and would fill the memory."""

import io
import re
import zipfile

from wayworks.common.errors import InputError

MAX_UNPACKED_MB, MAX_CELLS = 1000, 30_000_000
ZIP_SIGNATURE = b"PK\x03\x04"

_SHEET, _TEXTS = re.compile(r"(?i)xl/worksheets/[^/]+\.xml"), "xl/sharedstrings.xml"
_ROW, _FAR_COLUMN = re.compile(rb'row r="(\d{1,9})"'), re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_SHARED_CELL = re.compile(rb't="s"[^>]*><(?:\w+:)?v>(\d{1,9})')


def check_unpacked_size(data: bytes, name: str) -> None:
    """Reading each part also proves its stated size: zipfile stops there, and finds the checksum wrong."""
    if not data.startswith(ZIP_SIGNATURE):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = archive.infolist()
    unpacked = sum(part.file_size for part in parts)
    _check_bytes(unpacked, name)
    lengths = [
        len(text)
        for part in parts
        if part.filename.lower() == _TEXTS
        for text in archive.read(part).split(b"si>")[1::2]
    ]
    for part in parts:
        content = archive.read(part)
        if _SHEET.fullmatch(part.filename):
            _check_extent(content, name)
            if unpacked + content.count(b't="s"') * max(lengths, default=0) > MAX_UNPACKED_MB * 10**6:
                unpacked += sum(
                    lengths[min(int(cell[1]), len(lengths) - 1)] for cell in _SHARED_CELL.finditer(content)
                )
                # A text is stored once, and unpacked into every cell that has it.
                _check_bytes(unpacked, name)


def _check_bytes(unpacked: int, name: str) -> None:
    if unpacked > MAX_UNPACKED_MB * 10**6:
        raise InputError(f"{name}: the file unpacks to over {MAX_UNPACKED_MB:,} MB. Save the table alone.")


def _check_extent(sheet: bytes, name: str) -> None:
    """Empty cells between filled ones take memory too."""
    rows = max(map(int, _ROW.findall(sheet)), default=0)
    if rows * 26**3 < MAX_CELLS:
        return
    letters = max(set(_FAR_COLUMN.findall(sheet)), key=lambda each: (len(each), each), default=b"Z")
    columns = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{name}: a sheet reaches to cell {letters.decode()}{rows}, over the limit of {MAX_CELLS:,} "
            "cells. Clear stray cells, or save the table as CSV."
        )
