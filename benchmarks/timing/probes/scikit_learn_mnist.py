"""The usual kNN script: scikit-learn on MNIST's raw pixels."""

import gzip
import json
import sys
from pathlib import Path

import numpy as np
from sklearn.neighbors import KNeighborsClassifier


def part(prefix):
    def read(name, header):
        data = gzip.decompress((Path(sys.argv[1]) / f"{prefix}-{name}-ubyte.gz").read_bytes())
        return np.frombuffer(data, np.uint8, offset=header)

    return read("images-idx3", 16).reshape(-1, 784).astype(np.float32), read("labels-idx1", 8)


accuracy = KNeighborsClassifier(3).fit(*part("train")).score(*part("t10k"))
print(json.dumps({"error_rate": 1 - accuracy}))
