"""The quick run. benchmarks/mutate_files.py is the long one, under memory and time caps."""

import pytest

from support.files import write
from support.mutation import originals, try_mutant

ORIGINALS = originals()


@pytest.mark.parametrize("parser", ORIGINALS)
def test_a_damaged_file_gives_a_result_or_a_clear_refusal(parser, tmp_path):
    contents, read = ORIGINALS[parser]
    read(write(tmp_path, contents))
    for seed in range(80):
        try_mutant(ORIGINALS[parser], seed, tmp_path)
