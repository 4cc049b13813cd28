"""New rows for the end of a text table, as a feed sends them."""

from codecs import BOM_UTF8

from wayworks.common.errors import InputError
from wayworks.common.files import Upload
from wayworks.common.tables.grids import HEADER_WITHIN_ROWS


def appended(file: Upload, sent: bytes) -> bytes:
    """The rows come below the file's own header. Sent again, as after a time-out, they add nothing."""
    header, *rows = sent.removeprefix(BOM_UTF8).strip(b"\r\n").splitlines() or [b""]
    lines = file.data.removeprefix(BOM_UTF8).rstrip(b"\r\n").splitlines()
    if b"\0" in file.data:
        raise InputError(f"Rows can be added only to CSV in an encoding like UTF-8. Replace {file} whole.")
    if not header or header not in lines[:HEADER_WITHIN_ROWS] or not rows:
        raise InputError(f"The rows must come below the same header as {file} has, so nothing was added.")
    if lines[-len(rows) :] == rows:
        return file.data
    end = b"\r\n" if b"\r\n" in file.data else b"\n"
    return end.join([file.data.rstrip(b"\r\n"), *rows, b""])
