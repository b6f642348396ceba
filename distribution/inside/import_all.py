"""Run every import in digitpad's source, even those in functions: none may have been pruned."""

import ast
from importlib import import_module
from pathlib import Path

for package in ("digitpad", "digitpad_app"):
    for path in Path(import_module(package).__path__[0]).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                exec(compile(ast.Module([node], []), path, "exec"), {})
