import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from digitpad.errors import InputError
from digitpad.finder.writing import to_ink
from digitpad.ink.text_bitmap import format_bitmap, parse_bitmap

BITMAP = np.random.default_rng(0).random((32, 32)) < 0.3
ROWS = format_bitmap(BITMAP).split()


@given(
    arrays(bool, (32, 32)),
    st.sampled_from(["", " ", ",", ";", "\t", ", "]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
)
def test_any_separator_and_line_end_gives_the_same_bits(bitmap, separator, line_end):
    text = line_end.join(separator.join(row) for row in format_bitmap(bitmap).split())
    np.testing.assert_array_equal(parse_bitmap(text, "a.txt"), bitmap)


@given(st.text("01 \n,x", max_size=1200))
def test_other_text_is_read_or_refused_in_one_line(text):
    try:
        assert parse_bitmap(text, "a.txt").shape == (32, 32)
    except InputError as error:
        assert str(error).startswith("a.txt: ")
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + "\n".join(ROWS),
        "Zählung, 2010-10-01\n\n" + "\n".join(ROWS) + "\n 7\n\n",
        "Picture of a seven\n" + "\n".join(ROWS),
        "\n".join(f'"{row}"' for row in ROWS),
        "\n".join(" ".join(f"{float(bit):.18e}" for bit in row) for row in ROWS),
        ",".join(map(str, range(32))) + "\n" + "\n".join(",".join(row) for row in ROWS),
    ],
    ids=["byte-order mark", "title and label", "title with a P", "quoted", "savetxt", "header"],
)
def test_a_file_as_people_save_it(tmp_path, text):
    (tmp_path / "a").write_text(text, encoding="utf-8")
    np.testing.assert_array_equal(to_ink(tmp_path / "a"), BITMAP * 255)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (ROWS[:31], "31 rows, not 32"),
        (ROWS + ROWS, "64 rows, not 32"),
        ([*ROWS[:4], ROWS[4][:30], *ROWS[5:]], "line 5 has 30 bits"),
        (["O" + ROWS[0][1:], *ROWS[1:]], "line 1 holds 'O'"),
        (["hello"], "no line holds a row"),
    ],
)
def test_damage_is_named_with_its_line(rows, cause):
    with pytest.raises(InputError, match=cause):
        parse_bitmap("\n".join(rows), "a.txt")
