"""Excel and OpenDocument workbooks: every visible sheet that holds posts."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress

import polars as pl

from mbsum.core.errors import InputError
from mbsum.core.limits import check_unpacked
from mbsum.inputs.containers.headers import ROWS_READ, find_header
from mbsum.inputs.formats.tables import Layout
from mbsum.plugin.source import ZIP_MAGIC, NoPostsError, Source

_TELLTALES = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class WorkbookReader:
    def recognises(self, source: Source) -> bool:
        return source.magic.startswith(_OLD_EXCEL) or not _TELLTALES.isdisjoint(_parts(source))

    def read(self, source: Source) -> Iterator[pl.DataFrame]:
        refusals = {}
        sheets = dict(_sheets(source))
        for name, cells in sheets.items():
            try:
                yield _posts(cells, source)
            except NoPostsError as refusal:
                refusals[name] = refusal
        if sheets and len(refusals) == len(sheets):
            raise refusals[max(sheets, key=lambda name: sheets[name].height)]
        source.notes.extend(f"Left out the sheet {name!r}. {why}" for name, why in refusals.items())


def _parts(source: Source) -> dict[str, int]:
    """The unpacked size of each member, if this is a zip file."""
    if source.magic.startswith(ZIP_MAGIC):
        with (
            suppress(zipfile.BadZipFile, RuntimeError, ValueError),
            source.open_packed() as file,
            zipfile.ZipFile(file) as parts,
        ):
            return {part.filename: part.file_size for part in parts.infolist()}
    return {}


def _sheets(source: Source) -> Iterator[tuple[str, pl.DataFrame]]:
    import fastexcel

    with source.open_bytes() as stream:
        content = stream.read()
    check_unpacked(sum(_parts(source).values()), len(content))
    try:
        workbook = fastexcel.read_excel(content)
        for name in workbook.sheet_names:
            sheet = workbook.load_sheet(name, header_row=None, dtypes="string")
            if sheet.visible != "visible":
                source.notes.append(f"Left out the hidden sheet {name!r}.")
            elif sheet.height:
                yield name, sheet.to_polars()
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"Cannot open the workbook: {cause}. Save it again, or as CSV.") from None


def _posts(sheet: pl.DataFrame, source: Source) -> pl.DataFrame:
    early = [[cell or "" for cell in row] for row in sheet.head(ROWS_READ).iter_rows()]
    header = find_header(early, source.columns)
    layout = Layout.of(header.sample(early) if header else [], source, "Workbook")
    assert header is not None
    cells = sheet.slice(header.first_row).select(pl.nth(at).alias(str(at)) for at in layout.places)
    return layout.apply_to_cells(cells)
