"""The two networks in PyTorch, and their export to ONNX, which OpenCV runs."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from digitpad.features.embedding import SHAPE_WIDTH, SPECIALIST_WIDTH
from digitpad.finder import maps

_SPECIALIST_LAYERS = ((1, 24, 5, 2), (24, 32), (32, 64, 3, 2), (64, 64), (64, 96, 3, 2), (96, 96))
"""Each convolution's inputs and outputs, and its size and stride unless they are 3 and 1."""


def _convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class _Residual(nn.Module):  # type: ignore[misc]
    def __init__(self, channels: int) -> None:
        super().__init__()
        second = _convolution(channels, channels)[:2]
        nn.init.constant_(second[1].weight, 0.3)
        self.body = nn.Sequential(_convolution(channels, channels), second)

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.body(features))


def _stage(inputs: int, outputs: int, blocks: int) -> nn.Sequential:
    halve = _convolution(inputs, outputs, stride=2)
    return nn.Sequential(halve, *(_Residual(outputs) for _ in range(blocks)))


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class Finder(nn.Module):  # type: ignore[misc]
    """A residual U-Net from a half to a sixteenth of the picture's size.

    Its input is `maps.level` and a third channel that is 1 inside the picture. Its outputs are the
    fine and the coarse map.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = _convolution(3, 16, 5, 2)
        self.down = nn.ModuleList([_stage(16, 48, 1), _stage(48, 72, 1), _stage(72, 96, 2)])
        self.lateral = nn.ModuleList(
            _convolution(*channels, 1) for channels in ((96, 72), (72, 48), (48, 24), (16, 24))
        )
        self.up = nn.ModuleList([_Residual(72), _Residual(48), _convolution(24, 24)])
        self.fine = nn.Conv2d(24, maps.FINE_CHANNELS, 1)
        self.coarse = nn.Conv2d(48, maps.COARSE_CHANNELS, 1)
        nn.init.constant_(self.fine.bias[: maps.CENTRE + 1], -3.0)  # most pixels are paper

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        half = self.stem(pixels)
        quarter = self.down[0](half)
        eighth = self.down[1](quarter)
        eighth = self.up[0](eighth + _doubled(self.lateral[0](self.down[2](eighth))))
        quarter = self.up[1](quarter + _doubled(self.lateral[1](eighth)))
        half = self.up[2](self.lateral[3](half) + _doubled(self.lateral[2](quarter)))
        return self.fine(half), self.coarse(quarter)


class Embedder(nn.Module):  # type: ignore[misc]
    """Two networks on bitmaps of shape (n, 1, 32, 32), with their outputs side by side.

    The one for all shapes is residual, and the digit specialist is plain.
    """

    def __init__(self) -> None:
        super().__init__()
        stem = _convolution(1, 32, 5, 2), _convolution(32, 32)
        stages = _stage(32, 80, 1), _stage(80, 128, 1)
        self.shapes = nn.Sequential(*stem, *stages, nn.Flatten(), nn.Linear(128 * 16, SHAPE_WIDTH))
        layers = (_convolution(*each) for each in _SPECIALIST_LAYERS)
        self.digits = nn.Sequential(*layers, nn.Flatten(), nn.Linear(96 * 16, SPECIALIST_WIDTH))

    def forward(self, pixels: Tensor) -> Tensor:
        return torch.cat([self.shapes(pixels), self.digits(pixels)], dim=1)


def export(network: nn.Module, path: Path) -> None:
    """Write ONNX with batch normalisation folded in."""
    is_finder = isinstance(network, Finder)
    torch.onnx.export(
        network.float().cpu().eval(),
        (torch.zeros(1, 3 if is_finder else 1, 32, 32),),
        path,
        input_names=["pixels"],
        output_names=["fine", "coarse"] if is_finder else ["vectors"],
        dynamic_axes={"pixels": {2: "height", 3: "width"} if is_finder else {0: "count"}},
        opset_version=13,
        dynamo=False,
    )
    # Weights rounded to 16 bits' precision answer the same, and the file compresses to half.
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        values = numpy_helper.to_array(tensor)
        if values.dtype == np.float32:
            rounded = values.astype(np.float16).astype(np.float32)
            tensor.CopyFrom(numpy_helper.from_array(rounded, tensor.name))
    onnx.save(model, path)
