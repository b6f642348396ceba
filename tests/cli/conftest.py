import pytest

from digitpad_app.cli import main
from support import files


@pytest.fixture
def digitpad(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in a folder that holds 0.png, 1.png and 7.png."""
    monkeypatch.chdir(files.write(tmp_path, {f"{d}.png": files.photo(d) for d in "017"}))

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return files.Run(stop.value.code or 0, *capsys.readouterr())

    return run
