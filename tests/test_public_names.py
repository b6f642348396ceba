from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest

import digitpad

CORE = Path(digitpad.__file__).parent
PACKAGES = sorted(
    ".".join(stub.parent.relative_to(CORE.parent).parts) for stub in CORE.rglob("__init__.pyi")
)


@pytest.mark.parametrize("name", PACKAGES)
def test_every_public_name_loads_and_no_module_of_the_same_name_hides_it(name):
    package = import_module(name)
    assert package.__all__
    for public in package.__all__:
        assert not isinstance(getattr(package, public), ModuleType)
