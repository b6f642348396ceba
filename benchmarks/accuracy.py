"""Measure how well digitpad reads, and print Markdown tables.

    python benchmarks/accuracy.py                    everything, on the sets that are reported
    python benchmarks/accuracy.py --develop choice   one subject, on the sets that may be tuned on

`peers` needs the `recipe` extra (PyTorch), and `ocr` the `benchmarks` extra.
"""

import argparse
import os
import tempfile
from pathlib import Path
from pkgutil import resolve_name

from quality.sets import Sets

SUBJECTS = {
    "metrics": "quality.errors:metrics",
    "peers": "quality.peers:peers",
    "verdicts": "quality.verdicts:verdicts",
    "refusals": "quality.verdicts:refusals",
    "choice": "quality.errors:choice",
    "letters": "quality.symbols:letters",
    "round": "quality.symbols:guided_round",
    "paper": "quality.paper:paper",
    "ocr": "quality.ocr:ocr",
    "tables": "quality.paper:tables",
    "teaching": "quality.teaching:teaching",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("subjects", nargs="*", help=f"any of {', '.join(SUBJECTS)}; default: all")
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    parser.add_argument("--develop", action="store_true", help="leave the test parts alone")
    options = parser.parse_args()
    if unknown := set(options.subjects) - set(SUBJECTS):
        parser.error(f"no such subject: {min(unknown)}")
    sets = Sets(options.data, options.develop)
    with tempfile.TemporaryDirectory() as home:
        os.environ["DIGITPAD_HOME"] = home
        for subject in options.subjects or SUBJECTS:
            print(f"\n## {subject}\n")
            resolve_name(SUBJECTS[subject])(sets)


if __name__ == "__main__":
    main()
