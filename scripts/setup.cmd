@echo off
rem The twin of scripts/setup: make or refresh .venv, with one extra (such as `test`) if it is named.
setlocal
cd /d "%~dp0.."
set "SUITABLE=import sys; sys.exit(sys.version_info < (3, 13))"

if not exist .venv\Scripts\python.exe goto find
.venv\Scripts\python.exe -c "%SUITABLE%" >nul 2>&1 && goto install

:find
if not defined PYTHON goto launcher
set FOUND="%PYTHON%"
%FOUND% -c "%SUITABLE%" >nul 2>&1 && goto make
:launcher
set FOUND=py -3
%FOUND% -c "%SUITABLE%" >nul 2>&1 && goto make
set FOUND=python
%FOUND% -c "%SUITABLE%" >nul 2>&1 && goto make
echo digitpad: Python 3.13 or later is needed; install it, or set PYTHON to its path 1>&2
exit /b 1

:make
echo digitpad: making a Python environment in .venv 1>&2
%FOUND% -m venv --clear .venv
if errorlevel 1 exit /b 1

:install
rem The stamp names the folder too, since an editable install breaks when its checkout moves.
set "STAMP=import os, sys, pathlib; stamp = pathlib.Path('.venv/installed-%~1'); wanted = os.getcwdb() + open('pyproject.toml', 'rb').read()"
.venv\Scripts\python.exe -c "%STAMP%; sys.exit(not stamp.exists() or stamp.read_bytes() != wanted)"
if not errorlevel 1 exit /b 0
echo digitpad: installing the dependencies; the first time takes a few minutes 1>&2
set "PROJECT=."
if not "%~1"=="" set "PROJECT=.[%~1]"
.venv\Scripts\python.exe -m pip install --quiet --disable-pip-version-check --editable "%PROJECT%" 1>&2
if errorlevel 1 exit /b 1
.venv\Scripts\python.exe -c "%STAMP%; stamp.write_bytes(wanted)"
