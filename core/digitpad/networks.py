"""Runs the shipped ONNX networks, through OpenCV's `dnn` module."""

import os
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from digitpad.arrays import Array

# OpenCV 5 picks a matrix kernel by a net's first batch, and keeps it. The one for this many rows
# or fewer overruns the stack on a larger batch, a crash on Windows. So each size has its own net.
_THIN_ROWS = 12
_MOST_IDLE = max(os.process_cpu_count() or 1, 2)  # copies beyond one a core only hold memory


class Network:
    """A `cv2.dnn.Net` keeps state between calls, so each call borrows an idle copy from a pool.

    The window's jobs take turns on many threads. With a copy for each thread, every one of them
    would stop to load it, and would keep the 200 MB that a large input leaves in it.
    """

    def __init__(self, path: Path, outputs: Sequence[str]) -> None:
        self._path, self._outputs = path, list(outputs)
        self._thin: list[cv2.dnn.Net] = []
        self._thick: list[cv2.dnn.Net] = []

    def __call__(self, inputs: Array) -> Sequence[Array]:
        """For float32 inputs of shape (n, channels, height, width)."""
        idle = self._thin if len(inputs) <= _THIN_ROWS else self._thick
        try:
            net = idle.pop()
        except IndexError:
            # From bytes, since OpenCV cannot open every path that Python can.
            net = cv2.dnn.readNetFromONNX(np.fromfile(self._path, np.uint8))
        net.setInput(inputs)
        outputs = [output.copy() for output in net.forward(self._outputs)]
        if len(idle) < _MOST_IDLE:
            idle.append(net)
        return outputs
