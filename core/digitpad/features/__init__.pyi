from .metrics import METRICS as METRICS
from .metrics import PLAIN_METRICS as PLAIN_METRICS
