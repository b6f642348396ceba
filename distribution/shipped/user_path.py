"""Put a folder on a Windows user's PATH, or take it off: `user_path.py add|remove FOLDER`.

The installer cannot do this itself, since NSIS cuts strings at 1,024 characters.
"""

import sys

if sys.platform == "win32":
    import winreg

    action, folder = sys.argv[1:]
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            path, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            path, kind = "", winreg.REG_EXPAND_SZ
        entries = [each for each in path.split(";") if each and each.lower() != folder.lower()]
        if action == "add":
            entries.append(folder)
        winreg.SetValueEx(key, "Path", 0, kind, ";".join(entries))
