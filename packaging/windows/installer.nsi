; The per-user installer. installers/windows.py defines the names in capitals that are not defined here.

Unicode true
; NSIS for Windows makes only 32-bit installers, and 64-bit Wine runs only 64-bit ones.
!if /FileExists "${NSISDIR}\Stubs\lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

!define PROGRAM "$INSTDIR\${NAME}.exe"
!define UNINSTALLER "$INSTDIR\uninstall-${NAME}.exe"
!define SHORTCUT "$SMPROGRAMS\${NAME}.lnk"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\${NAME}"

Name "${NAME}"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"
BrandingText "${NAME} ${VERSION}"

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include file-types.nsh
!include user-path.nsh

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "${SUMMARY}.$\n$\nThis installs ${NAME} for you alone, and needs no administrator."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a running program, which would be left half replaced.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "Close ${NAME}, then choose Retry." /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro WaitUntilUnused
  !insertmacro WaitUntilClosed "${PROGRAM}"
  !insertmacro WaitUntilClosed "$INSTDIR\${NAME}.com"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "${NAME} needs Windows 10 or newer." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

; Only a release's own uninstaller knows which files are its own.
Function RemoveOlderRelease
  ReadRegStr $1 HKCU "${LISTING}" "InstallLocation"
  ${If} $1 != ""
  ${AndIf} ${FileExists} "$1\uninstall-${NAME}.exe"
    ; With _?= it runs in place, so that it can be waited for, and so cannot delete itself.
    ExecWait '"$1\uninstall-${NAME}.exe" /S _?=$1' $2
    ${If} $2 != 0
      Abort "The installed version could not be removed. Close ${NAME} and try again."
    ${EndIf}
    Delete "$1\uninstall-${NAME}.exe"
    RMDir $1
  ${EndIf}
FunctionEnd

Section
  !insertmacro WaitUntilUnused
  Call RemoveOlderRelease
  SetOutPath $INSTDIR
  WriteUninstaller "${UNINSTALLER}"
  File /r "${FILES}"
  CreateShortcut "${SHORTCUT}" "${PROGRAM}" "" "${PROGRAM}" 0 SW_SHOWNORMAL "" "${SUMMARY}"

  WriteRegStr HKCU "${LISTING}" "DisplayName" "${NAME}"
  WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTING}" "DisplayIcon" "${PROGRAM}"
  WriteRegStr HKCU "${LISTING}" "InstallLocation" $INSTDIR
  WriteRegStr HKCU "${LISTING}" "UninstallString" '"${UNINSTALLER}"'
  WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${LISTING}" "EstimatedSize" ${KILOBYTES}
  WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
  !insertmacro AddFileTypes
  !insertmacro AddToPath
SectionEnd

Section Uninstall
  !insertmacro WaitUntilUnused
  !insertmacro RemoveFromPath
  !insertmacro RemoveFileTypes
  Delete "${SHORTCUT}"
  !include "${REMOVALS}"
  Delete "${UNINSTALLER}"
  RMDir $INSTDIR
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
