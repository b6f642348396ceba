"""The network in PyTorch, and its weights in the form that `digitpad.features.embedding` reads."""

import numpy as np
import torch
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from digitpad.arrays import Array

LAYERS = ((24, 5, 2), (32, 3, 1), (64, 3, 2), (64, 3, 1), (96, 3, 2), (96, 3, 1))
"""Each convolution's channels, size and stride."""

WIDTH = 16


def new_network() -> nn.Sequential:
    layers: list[nn.Module] = []
    inputs = 1
    for channels, size, stride in LAYERS:
        convolution = nn.Conv2d(inputs, channels, size, stride, size // 2, bias=False)
        layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU(inplace=True)]
        inputs = channels
    return nn.Sequential(*layers, nn.Flatten(), nn.Dropout(0.15), nn.Linear(inputs * 16, WIDTH))


def describe(network: nn.Sequential, bitmaps: Array) -> Array:
    """Unit vectors for bitmaps of shape (n, 32, 32)."""
    with torch.no_grad():
        output = network.eval()(torch.from_numpy(bitmaps[:, np.newaxis].astype(np.float32)))
    vectors: Array = nn.functional.normalize(output).numpy()
    return vectors


def export(network: nn.Sequential) -> dict[str, Array]:
    """Batch normalisation is folded into the convolutions, and channels go last."""
    network.eval()
    weights = {"strides": np.array([stride for _, _, stride in LAYERS])}
    for layer in range(len(LAYERS)):
        fused = fuse_conv_bn_eval(network[3 * layer], network[3 * layer + 1])
        weights[f"kernel{layer}"] = fused.weight.detach().permute(2, 3, 1, 0).contiguous().numpy()
        weights[f"bias{layer}"] = fused.bias.detach().numpy()
    dense = network[-1].weight.detach().reshape(WIDTH, -1, 4, 4).permute(2, 3, 1, 0)
    weights["dense"] = dense.reshape(-1, WIDTH).contiguous().numpy()
    weights["dense_bias"] = network[-1].bias.detach().numpy()
    return weights
