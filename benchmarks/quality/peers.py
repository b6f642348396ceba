"""What a user could pick instead: trained on MNIST, with input cropped and centred like it."""

import numpy as np
import torch
from PIL import Image
from scipy import ndimage
from sklearn.neighbors import KNeighborsClassifier
from torch import nn

from digitpad.datasets.formats.unipen import Trace
from digitpad.finder.writing import to_ink
from quality.sets import DEVELOPED_ON, UNSEEN, header, percent, row


def like_mnist(ink):
    """Fitted into 20 of 28 pixels, with its centre of mass in the middle."""
    page = Image.new("L", (28, 28))
    if box := Image.fromarray(ink >= 128).getbbox():
        mark = Image.fromarray(ink).crop(box)
        size = [max(1, round(side * 20 / max(mark.size))) for side in mark.size]
        mark = mark.resize(size, Image.Resampling.LANCZOS)
        y, x = ndimage.center_of_mass(np.asarray(mark) + 1e-6)
        page.paste(mark, (round(14 - x), round(14 - y)))
    pixels = np.asarray(page, np.float32)
    return pixels / max(pixels.max(), 1)


def inputs(name, part):
    """The peers get digitpad's own ink extraction, so that paper and light do not count."""
    if name == "MNIST":
        return np.array(part.images, np.float32) / 255
    inks = (
        picture.ink() if isinstance(picture, Trace) else to_ink(part.images[n])
        for n, picture in enumerate(part.pictures)
    )
    return np.array([like_mnist(ink) for ink in inks])


def nearest_neighbours(images, digits):
    model = KNeighborsClassifier(3).fit(images.reshape(len(images), -1), digits)
    return lambda queries: model.predict(queries.reshape(len(queries), -1))


def convolutional(images, digits):
    torch.manual_seed(0)
    network = nn.Sequential(
        *(nn.Conv2d(1, 32, 3), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(32, 64, 3), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Dropout(0.5), nn.Linear(1600, 10)),
    ).to(memory_format=torch.channels_last)
    images, digits = torch.from_numpy(images)[:, None], torch.from_numpy(digits)
    batches = [rows for _ in range(6) for rows in torch.randperm(len(images)).split(128)]
    optimiser = torch.optim.Adam(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=len(batches))
    for rows in batches:
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(images[rows]), digits[rows]).backward()
        optimiser.step()
        schedule.step()
    network.eval().requires_grad_(False)
    return lambda queries: network(torch.from_numpy(queries)[:, None]).argmax(1).numpy()


def peers(sets):
    train = sets.open(DEVELOPED_ON["MNIST"]).take(slice(UNSEEN.start if sets.develop else None))
    images, digits = inputs("MNIST", train), train.labels.astype(int)
    tests = [(inputs(name, part), part.labels.astype(int)) for name, part in sets.parts.items()]
    header("error, %", *sets.parts)
    for name, fit in (("scikit-learn kNN, k=3", nearest_neighbours), ("MNIST CNN", convolutional)):
        predict = fit(images, digits)
        row(name, *(percent(predict(queries) != truth) for queries, truth in tests))
