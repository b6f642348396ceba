"""One progress bar for work in several stages."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from digitpad.progress import Progress

T = TypeVar("T")

_TICKS = 100


def stages(progress: Progress, *weights: float) -> list[Progress]:
    """A `Progress` for each stage, which fills a share of the whole in step with its weight."""

    def stage(start: float, weight: float) -> Progress:
        def report(done: int, total: int) -> None:
            reached = start + weight * (done / total if total else 0)
            progress(round(_TICKS * reached / sum(weights)), _TICKS)

        return report

    return [stage(sum(weights[:number]), weight) for number, weight in enumerate(weights)]


def in_stages(items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item with an equal share of the progress. The work can stop before any of them."""
    for item, stage in zip(items, stages(progress, *[1] * len(items)), strict=True):
        stage(0, 1)
        yield item, stage
    progress(_TICKS, _TICKS)


def in_batches(count: int, size: int, progress: Progress) -> Iterator[slice]:
    for start in range(0, count, size):
        progress(start, count)
        yield slice(start, start + size)
