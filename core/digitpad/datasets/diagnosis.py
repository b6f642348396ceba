"""Why a file is no data set."""

import re

from digitpad.datasets.members import Member
from digitpad.errors import InputError

_SAVE = "save its arrays as .npz, or its table as CSV"
_CAUSES = {
    rb"\Z": "the file is empty",
    rb"\x1f\x9d": "is in the old .Z format; unpack it with `gzip -d` first",
    rb"version https://git-lfs": "is only a Git LFS pointer; fetch the file with `git lfs pull`",
    rb"(?i)\s*<(?:!doctype|html)": "is a web page; download the file itself, and not its page",
    rb"\s*[\[{]": f"is JSON; {_SAVE}",
    rb"\x80[\x02-\x05]": f"is a pickle, which could run code and is never loaded; {_SAVE}",
    rb"\x89HDF|MATLAB ": f"is an HDF5 or MATLAB file; {_SAVE}",
    rb"\xd0\xcf\x11\xe0": "is an old Office file, or has a password; save it as .xlsx or CSV",
    rb"(?i)(?:\s|%[^\n]*+)*+@relation": "is Weka's ARFF; save it as CSV",
    rb"Rar!|7z\xbc\xaf": "is a RAR or 7z archive; unpack it first",
}


def diagnose(member: Member) -> None:
    """An unreadable file looks like no format at all, but the user needs the real cause."""
    with member.open() as stream:
        start = stream.read(1 << 16)
    for pattern, cause in _CAUSES.items():
        if re.match(pattern, start):
            raise InputError(f"{member.name}: {cause}")
