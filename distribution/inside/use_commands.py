"""Run the commands on the files from pictures.py, so that each kernel is compiled."""

from digitpad.features import METRICS
from digitpad_app.cli import main

COMMANDS = [
    "--help",
    "--version",
    "predict seven.png --show",
    "read number.jpg number.pdf --csv numbers.csv --xlsx numbers.xlsx --force",
    "evaluate set",
    "evaluate set --metric hamming",
    "evaluate uci-digits --metric hamming",  # enough queries for the bit-sliced index
    "evaluate set --train set --raw",
    "predict seven.png --metric euclidean --smoothing 0",
    *(f"predict seven.png --train set --metric {name}" for name in METRICS),
    "compare set --plot compare.png --force",
    "teach 4 four.png",
    "predict four.png",
]

for command in COMMANDS:
    try:
        main(command.split())
    except SystemExit as end:
        assert not end.code, command
