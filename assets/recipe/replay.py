"""Prioritised replay: most generated examples are easy, and teach little a second time."""

import torch
from torch import Tensor

_EASIEST, _HARDEST = 0.1, 1.5  # the cap keeps an illegible example from crowding out the rest


class Replay:
    """A ring buffer of about `memory` bytes, for batches of one shape."""

    def __init__(self, shape: torch.Size, memory: int, device: str) -> None:
        rows = memory // shape.numel() * shape[0]
        self.examples = torch.empty(rows, *shape[1:], dtype=torch.uint8, device=device)
        self._priorities = torch.ones(rows, device=device)
        self._made = 0

    def rows_with(self, fresh: Tensor, earlier: int) -> Tensor:
        """Store the fresh examples. Their rows and so many earlier ones, in random order."""
        device = self.examples.device
        new = torch.arange(self._made, self._made + len(fresh), device=device) % len(self.examples)
        self.examples[new] = fresh.to(device)
        self._made += len(fresh)
        rows = torch.cat([new, torch.multinomial(self._priorities[: self._made], earlier, True)])
        return rows[torch.randperm(len(rows), device=device)]

    def note(self, rows: Tensor, losses: Tensor) -> None:
        self._priorities[rows] = (_EASIEST + losses).clamp(max=_HARDEST)
