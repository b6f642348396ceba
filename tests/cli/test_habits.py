"""What people expect of any command, and of one that may have no window to open."""

import io
import os
import signal
import subprocess
import sys
from importlib.metadata import version
from types import SimpleNamespace

import pytest

from digitpad_app.cli import display, main
from digitpad_app.cli.output import coloured, say
from support.files import COMMAND, photo, run_process, write

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about X11 and POSIX signals")


@pytest.mark.parametrize(
    "command",
    [
        "",
        "open",
        "predict",
        "read",
        "evaluate",
        "teach",
        "exemplars",
        "tune",
        "compare",
        "condense",
    ],
)
def test_help_has_examples(digitpad, command):
    run = digitpad(*command.split(), "--help")
    assert run.status == 0
    assert f"digitpad {command}" in run.out.partition("Examples:")[2]


def test_version(digitpad):
    assert digitpad("--version").out == f"digitpad {version('digitpad')}\n"


def test_the_shell_completes_metrics():
    request = {
        "_DIGITPAD_COMPLETE": "complete_bash",
        "COMP_WORDS": "digitpad predict --metric h",
        "COMP_CWORD": "3",
    }
    assert run_process(env=os.environ | request).out.split() == ["hamming", "hog"]


def test_no_color_turns_colour_off_on_a_terminal(monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[32m" in coloured("sure", "green")
    monkeypatch.setenv("NO_COLOR", "1")
    assert coloured("sure", "green") == "sure"


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["predict", "7.png"], {"PySide6", "sklearn", "rich", "pandas", "matplotlib", "arro3"}),
        (["--help"], {"PySide6", "numba", "scipy", "pandas", "matplotlib"}),
    ],
)
def test_commands_import_only_what_they_need(digitpad, arguments, unwanted):
    run = run_process(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in run.err.splitlines()}
    assert run.status == 0
    assert "typer" in imported
    assert not imported & unwanted


@linux_only
@pytest.mark.parametrize("stop", ["ctrl-c", "closed pipe"])
def test_an_interrupted_batch_ends_quietly_and_leaves_no_table(digitpad, stop, tmp_path):
    with subprocess.Popen(
        [*COMMAND, "predict", *["7.png"] * 20_000, "--csv", "out.csv"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline().startswith(b"7.png: 7")
        if stop == "ctrl-c":
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        else:
            process.stdout.close()
        assert process.stderr.read().strip() == b""
    assert process.returncode == (130 if stop == "ctrl-c" else 1)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["0.png", "1.png", "7.png"]


@linux_only
@pytest.mark.parametrize(
    ("variable", "cause"),
    [
        (None, "there is no display"),
        ("DISPLAY", "does not answer"),
        ("WAYLAND_DISPLAY", "does not answer"),
    ],
)
def test_without_a_live_display_the_pad_says_so(variable, cause, tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment["XDG_RUNTIME_DIR"] = str(tmp_path)
    if variable:
        environment[variable] = str(tmp_path / "dead-socket")
    run = run_process(env=environment)

    assert run.status == 1
    assert len(run.err.splitlines()) == 1
    assert cause in run.err or display.missing_packages()[0] in run.err


@linux_only
def test_a_missing_library_is_named_with_its_package(digitpad, monkeypatch):
    monkeypatch.setitem(sys.modules, "PySide6.QtWidgets", None)
    monkeypatch.setattr(display, "_DEBIAN_PACKAGES", {"libabsent.so.0": "libabsent0"})
    run = digitpad()
    assert run.status == 1
    assert "sudo apt-get install libabsent0" in run.err


def test_opening_a_missing_file_fails_before_any_window(digitpad):
    run = digitpad("open", "gone.png")
    assert (run.status, run.err) == (1, "digitpad: gone.png: there is no such file or folder\n")


def test_colours_go_through_rich_and_text_stays_text(monkeypatch):
    printed = []
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr("rich.console.Console.print", lambda _, text: printed.append(text))
    say(f"[red].png: {coloured('sure', 'green')}")
    (text,) = printed
    assert text.plain == "[red].png: sure"
    assert [span.style.color.number for span in text.spans] == [2]


def test_a_windows_pipe_gets_utf_8_and_plain_crlf(digitpad, tmp_path, monkeypatch):
    write(tmp_path, {"é数.png": photo("7")})
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n")
    monkeypatch.setattr(sys, "stdout", pipe)
    with pytest.raises(SystemExit):
        main(["predict", "é数.png", "--csv", "-"])
    assert (
        pipe.buffer.getvalue()
        .decode()
        .startswith("file,digit,verdict,confidence,page,error\r\né数.png,7,")
    )


def test_windows_expands_stars_but_takes_brackets_as_they_are(digitpad, tmp_path, monkeypatch):
    write(tmp_path, dict.fromkeys(["s[1].png", "s1.png", "s2.png", "s10.png"], photo("7")))
    monkeypatch.setattr("digitpad_app.cli.options.sys", SimpleNamespace(platform="win32"))
    run = digitpad("predict", "s[1].png", "s[2].png", "s*0.png", "s?.png", "s[1]*", "--json")
    names = ["s[1].png", "s[2].png", "s10.png", "s1.png", "s2.png", "s[1].png"]
    assert [record["file"] for record in run.records] == names
    assert "no such file" in run.records[1]["error"]


@pytest.mark.parametrize(
    ("package", "fault"),
    [
        ("numpy", "import a_part_that_is_gone"),
        ("typer", "raise ImportError('too old\\nand more')"),
        ("numba", "raise OSError('a library is missing')"),
        ("PIL", "raise ValueError('binary incompatibility')"),
    ],
)
def test_a_broken_dependency_gets_one_clear_line(digitpad, package, fault, tmp_path):
    broken = write(tmp_path / "broken", {f"{package}.py": fault})
    path = os.pathsep.join([str(broken), os.environ.get("PYTHONPATH", "")])
    run = run_process("predict", "7.png", env=os.environ | {"PYTHONPATH": path})
    assert (run.status, len(run.err.splitlines())) == (1, 1)
    assert run.err.startswith(f"digitpad: cannot load {package} (")
