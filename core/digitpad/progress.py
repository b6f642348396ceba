"""How long work reports on itself and is stopped."""

from collections.abc import Callable, Iterator, Sequence

_TICKS = 100

type Progress = Callable[[int, int], None]
"""Called with (done, total). It stops the work by raising `Cancelled`."""


class Cancelled(Exception):
    """The user stopped the work."""


def silent(done: int, total: int) -> None:
    """The `Progress` of a caller that is not watching."""


def stages(progress: Progress, *weights: float) -> list[Progress]:
    """A `Progress` for each stage, which fills a share of the whole in step with its weight."""

    def stage(start: float, weight: float) -> Progress:
        def report(done: int, total: int) -> None:
            reached = start + weight * (done / total if total else 0)
            progress(round(_TICKS * reached / sum(weights)), _TICKS)

        return report

    return [stage(sum(weights[:number]), weight) for number, weight in enumerate(weights)]


def in_stages[T](items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item with an equal share of the progress. The work can stop before any of them."""
    for item, stage in zip(items, stages(progress, *[1] * len(items)), strict=True):
        stage(0, 1)
        yield item, stage
    progress(_TICKS, _TICKS)


def in_batches(count: int, size: int, progress: Progress) -> Iterator[slice]:
    """Slices of `size` rows out of `count`. The work can stop before any of them."""
    for start in range(0, count, size):
        progress(start, count)
        yield slice(start, start + size)
