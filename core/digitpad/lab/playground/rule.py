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
    standardise: bool = False

    def in_words(self) -> str:
        details = {
            "knn": f"k = {self.k}, p = {self.p:g}, {self.vote} vote",
            "network": f"{self.width} hidden units{'' if self.relu else ', no activation'}",
        }
        parts = MODELS[self.model], details.get(self.model)
        extras = self.standardise and "standardised", self.polar and "polar transform"
        return ", ".join(part for part in (*parts, *extras) if part)
