"""The table of formats. A new one is a module in `formats/` and a row here."""

from collections.abc import Callable

from digitpad.datasets.formats import cifar, idx, image_files, npz, optdigits, pixel_csv, unipen
from digitpad.datasets.listing import Listing
from digitpad.datasets.sections import Section

Reader = Callable[[Listing], list[Section]]

READERS: dict[str, Reader] = {
    "MNIST IDX": idx.find,
    ".npz": npz.find,
    "CIFAR-10 batches": cifar.find,
    "optdigits": optdigits.find,
    "UNIPEN": unipen.find,
    "CSV of label and pixels": pixel_csv.find,
    "labelled image files": image_files.find,
}
"""Where a folder holds several formats, the one with the most files wins, then the earlier row."""
