import zipfile

import openpyxl
import pytest

from digitpad.store.spreadsheet import html_table, tab_separated
from digitpad.store.workbook import Cell, writing_workbook


def written(path, *cells):
    with writing_workbook(path, ["a", "b", "c"]) as append:
        append(cells)
    return openpyxl.load_workbook(path).active[2][: len(cells)]


@pytest.mark.parametrize(
    ("text", "value", "form"),
    [
        ("0", 0, "0"),
        ("-12", -12, "0"),
        ("7.50", 7.5, "0.00"),
        ("0,5", 0.5, "0.0"),
        ("123456789012345", 123456789012345, "0"),
    ],
)
def test_plain_numbers_are_numbers_that_look_as_written(tmp_path, text, value, form):
    (cell,) = written(tmp_path / "a.xlsx", Cell(text))
    assert (cell.value, cell.data_type, cell.number_format) == (value, "n", form)


def test_everything_else_is_text_and_nothing_runs(tmp_path):
    texts = ["007", "00.5", "-0", "1,000", "1234567890123456", "9/10", "12:30", "1e5", "٣", "1?"]
    texts += ["=1+1", "{=A1}", "@SUM(1)", "+1", "https://example.org", "<r><t>&</t></r>"]
    cells = written(tmp_path / "a.xlsx", *map(Cell, texts), Cell("12", is_text=True))
    assert [(cell.value, cell.data_type) for cell in cells] == [(t, "s") for t in [*texts, "12"]]
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        xml = archive.read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in xml
    assert b"hyperlink" not in xml


def test_a_name_that_xml_cannot_hold_leaves_the_file_whole(tmp_path):
    (cell,) = written(tmp_path / "a.xlsx", Cell("caf\udce9\x1b.png"))
    assert cell.value.startswith("caf\\udce9")


def test_copied_cells_stay_text():
    rows = [["007", "12"], ["=1+1", "<b>"]]
    assert tab_separated(rows) == "007\t12\n'=1+1\t<b>\n"
    assert all(part in html_table(rows) for part in ('@" >007<', "<td>12<", "&lt;b&gt;"))
