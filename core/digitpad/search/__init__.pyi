from .vote import VOTES as VOTES
from .vote import weights as weights
