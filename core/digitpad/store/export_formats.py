"""The formats that samples are exported in. A light import: help and dialogs rest on it."""

EXPORT_FORMATS = {
    "npz": "One NumPy file (.npz)",
    "png": "A folder of PNG images, sorted by label",
    "txt": "A folder of 32x32 text files",
}
