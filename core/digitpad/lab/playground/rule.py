"""How the playground classifies a point."""

from dataclasses import dataclass

MODELS = {"knn": "Nearest neighbours", "linear": "Linear model", "network": "ReLU network"}
MAX_WIDTH = 64


@dataclass(frozen=True)
class Rule:
    model: str = "knn"
    k: int = 5
    p: float = 2.0
    vote: str = "majority"
    width: int = 8
    relu: bool = True
    polar: bool = False
