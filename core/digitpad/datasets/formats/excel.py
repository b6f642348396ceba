"""A workbook whose largest sheet is a table of samples."""

import io
import zipfile
from dataclasses import replace

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.limits import MAX_WORKBOOK_BYTES, check_bytes
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import UNREADABLE, Member, cause_of
from digitpad.errors import InputError
from digitpad.progress import Progress


def is_table(member: Member) -> bool:
    is_lock = member.plain.name.startswith("~$")  # Excel leaves one beside an open workbook
    return member.plain.suffix in {".xlsx", ".xlsm", ".ods"} and not is_lock


def read(member: Member, listing: Listing, progress: Progress) -> Dataset:
    import pandas as pd
    from python_calamine import CalamineError

    from digitpad.datasets.cells import FIRST_ROWS, Cells, find_header
    from digitpad.datasets.tabular import as_samples

    file = io.BytesIO(member.read())
    try:
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
        check_bytes(unpacked, member.name, MAX_WORKBOOK_BYTES)
        file.seek(0)
        sheets = pd.read_excel(
            file, None, header=None, engine="calamine", keep_default_na=False, na_values=[""]
        )
    except (*UNREADABLE, CalamineError) as error:
        raise InputError(f"{member.name}: {cause_of(error)}") from error
    title = max(sheets, key=lambda name: sheets[name].count().sum())
    frame = sheets[title].dropna(axis=1, how="all")
    first = frame[:FIRST_ROWS].astype(object).fillna("").map(str).to_numpy().tolist()
    header, start = find_header(first, member.name)
    rows = frame.set_axis(frame.index + 1).iloc[start:].infer_objects()
    samples = as_samples(Cells.of_frames(member.name, header, [rows], rows.shape), member, listing)
    if sum(not each.empty for each in sheets.values()) == 1:
        return samples
    note = f"{member.name}: only its largest sheet, {title}, is read"
    return replace(samples, notes=(*samples.notes, note))
