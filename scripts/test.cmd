@echo off
rem Run the tests. Arguments go to pytest: scripts\test tests\store -k crash
setlocal
cd /d "%~dp0.."
call scripts\setup.cmd test
if errorlevel 1 exit /b 1
.venv\Scripts\python.exe -m pytest %*
exit /b %errorlevel%
