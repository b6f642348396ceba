; The Windows installer. containers.py defines VERSION, BUNDLE, OUTPUT and COMPRESSOR.
Target amd64-unicode
SetCompressor /SOLID ${COMPRESSOR}
!if ${COMPRESSOR} == lzma
  SetCompressorDictSize 32
!endif
RequestExecutionLevel user
ManifestDPIAware true
Name "digitpad ${VERSION}"
OutFile "${OUTPUT}"

!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\digitpad"
!define WINDOW "$INSTDIR\python\pythonw.exe"
!define WINDOW_ARGUMENTS "-I -m digitpad_app"

!define MUI_ICON "${BUNDLE}/digitpad.ico"
!define MUI_UNICON "${BUNDLE}/digitpad.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs digitpad for you alone, in place of any earlier \
  version. It needs no administrator, and keeps the samples that you have taught."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${WINDOW_ARGUMENTS}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes digitpad. Your samples and settings stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; The folder is fixed, since it is deleted whole and so must hold nothing of the user's.
!macro Prepare
  StrCpy $INSTDIR "$LOCALAPPDATA\Programs\digitpad"
  ; While the installed Python runs, whatever its version, its library cannot be opened for writing.
  FindFirst $0 $1 "$INSTDIR\python\python31*.dll"
  FindClose $0
  ${DoWhile} $1 != ""
    ClearErrors
    FileOpen $0 "$INSTDIR\python\$1" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "digitpad is running. Close it, then retry." \
      /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

!macro ChangePath ACTION
  ExecWait '"${WINDOW}" -I "$INSTDIR\python\user_path.py" ${ACTION} "$INSTDIR\bin"'
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Function .onInit
  !insertmacro Prepare
FunctionEnd

Function un.onInit
  !insertmacro Prepare
FunctionEnd

Section
  RMDir /r "$INSTDIR"
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  !insertmacro ChangePath add

  SetOutPath "$PROFILE" ; the shortcut's working folder
  CreateShortcut "$SMPROGRAMS\digitpad.lnk" "${WINDOW}" "${WINDOW_ARGUMENTS}" \
    "$INSTDIR\digitpad.ico"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "digitpad"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\digitpad.ico"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

; The samples are in $LOCALAPPDATA\digitpad, which this leaves alone.
Section Uninstall
  !insertmacro ChangePath remove
  Delete "$SMPROGRAMS\digitpad.lnk"
  RMDir /r "$INSTDIR"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
