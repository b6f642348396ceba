"""Workbooks, Parquet, .npy and libsvm files as bytes."""

import io
import json

import numpy as np
from arro3.core import Array, DataType, Field, Table, struct_array
from arro3.io import write_parquet
from openpyxl import Workbook
from sklearn.datasets import dump_svmlight_file


def written(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def workbook(*sheets):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([float(c) if c.replace(".", "").isdigit() else c or None for c in row])
    return written(book.save)


def parquet(columns, features=None):
    about = {"huggingface": json.dumps({"info": {"features": features or {}}})}
    table = Table.from_pydict(columns, metadata=about)
    return written(lambda file: write_parquet(table, file, compression="snappy"))


def image_column(pictures):
    parts = [Array(pictures, DataType.binary()), Array([""] * len(pictures), DataType.string())]
    fields = [Field("bytes", DataType.binary()), Field("path", DataType.string())]
    return struct_array(parts, fields=fields)


def npy(values):
    return written(lambda file: np.save(file, values))


def libsvm(values, labels):
    return written(lambda file: dump_svmlight_file(values * 1.0, labels, file, zero_based=False))
