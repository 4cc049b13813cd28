"""A result's own report inside the page, and its files to download."""

import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from markupsafe import Markup

from wayworks.common.errors import InputError, quoted
from wayworks.common.report import Reported
from wayworks.common.workbooks import workbook_bytes
from wayworks.terminal.studio.wording import reworded

EVERYTHING, WORKBOOK = "results.zip", "tables.xlsx"

_TEXT_BETWEEN_TAGS = re.compile(r"<script.*?</script>|<[^>]*>|([^<]+)", re.DOTALL)


@dataclass(frozen=True)
class Report:
    """Its parts are as the report's own template escaped them."""

    style: Markup
    findings: Markup
    sections: Markup


def inner_report(result: Reported) -> Report:
    """Where it names a file, that becomes a button to download it."""
    page = result.report()
    style, main = (page.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0] for tag in ("style", "main"))
    files = "|".join(re.escape(name) for name in (*(f"{each}.csv" for each in result.TABLES), *result.FILES))
    button = r'<button type="button" class="link" data-download="\g<0>">\g<0></button>'

    def for_page(found: re.Match[str]) -> str:
        if not (text := found[1]):
            return found[0]
        text = reworded(text, '<a href="/settings">{}</a>') if "--" in text else text
        return re.sub(rf"(?:(?<=[Ss]ee )|(?<=in )|(?<=and ))(?:{files})(?!:)", button, text)

    findings, end, sections = (
        _TEXT_BETWEEN_TAGS.sub(for_page, main).partition("</noscript>")[2].partition("</dl>")
    )
    return Report(Markup(style), Markup(findings + end), Markup(sections))


def download(result: Reported, name: str) -> bytes:
    """One of the files that the command writes, all of them zipped, or the tables as a workbook."""
    if name == WORKBOOK:
        tables = {each.capitalize(): getattr(result, each) for each in result.TABLES}
        return workbook_bytes(
            {key: table for key, table in tables.items() if isinstance(table, pl.DataFrame)}
        )
    with TemporaryDirectory() as folder:
        files = {path.name: path.read_bytes() for path in sorted(Path(result.save(folder)).iterdir())}
    if name == EVERYTHING:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for each, data in files.items():
                archive.writestr(each, data)
        return packed.getvalue()
    if name not in files:
        raise InputError(f"These results have no {quoted(name)}.")
    return files[name]
