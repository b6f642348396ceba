"""Built-in exemplars, weights and the icon. NOTICE has their credits."""

from pathlib import Path

FOLDER = Path(__file__).parent
