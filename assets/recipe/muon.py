"""The Muon optimiser for convolutions. PyTorch's own takes only matrices, and only in bfloat16."""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


class Muon(torch.optim.Optimizer):  # type: ignore[misc]
    """Nesterov momentum, with each step orthogonalised and scaled to the size of AdamW's."""

    def __init__(self, kernels: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(kernels, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def step(self) -> None:
        (group,) = self.param_groups
        by_shape: dict[tuple[int, ...], list[Tensor]] = {}
        for kernel in group["params"]:
            by_shape.setdefault(tuple(kernel.shape), []).append(kernel)
        for shape, kernels in by_shape.items():
            gradients = torch.stack([kernel.grad for kernel in kernels]).flatten(2)
            momentum = self.state[kernels[0]].setdefault("momentum", torch.zeros_like(gradients))
            steps = _orthogonalised(
                gradients.lerp(momentum.lerp_(gradients, 1 - _MOMENTUM), _MOMENTUM)
            )
            rate = group["lr"] * 0.2 * max(steps.shape[1:]) ** 0.5
            torch._foreach_mul_(kernels, 1 - group["lr"] * group["weight_decay"])
            torch._foreach_add_(kernels, steps.view(-1, *shape).unbind(), alpha=-rate)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz iterations bring all singular values close to 1."""
    a, b, c = _NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=a)
    return matrices
