; Puts the program's folder on the user's PATH, for the command line.

!include WinMessages.nsh
!include WordFunc.nsh

; Sets $0 to the PATH, and $1 to 1 if it is safe to rewrite. NSIS reads an overlong text as an empty
; one, and writing that back would wipe the PATH.
!macro ReadPath
  StrCpy $1 1
  ReadRegStr $0 HKCU Environment Path
  ${If} $0 == ""
    ; Asks only for the size in bytes, which stays 0 when there is no PATH. The key is HKCU.
    System::Call 'advapi32::RegGetValueW(p -2147483647, w "Environment", w "Path", i 0x1000FFFF, p 0, p 0, *i 0 r2)'
    ${IfThen} $2 > 4 ${|} StrCpy $1 0 ${|}
  ${EndIf}
!macroend

!macro WritePath
  ${If} $0 == ""
    DeleteRegValue HKCU Environment Path
  ${Else}
    WriteRegExpandStr HKCU Environment Path $0
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro AddToPath
  !insertmacro ReadPath
  StrLen $2 ";$0;$INSTDIR;."
  IntOp $2 $2 + 1
  ${WordReplace} ";$0;" ";$INSTDIR;" ";" "+" $3
  ${If} $1 = 1
  ${AndIf} $2 < ${NSIS_MAX_STRLEN}
  ${AndIf} $3 == ";$0;"
    ${If} $0 == ""
      StrCpy $0 $INSTDIR
    ${Else}
      StrCpy $0 "$0;$INSTDIR"
    ${EndIf}
    !insertmacro WritePath
  ${EndIf}
!macroend

!macro RemoveFromPath
  !insertmacro ReadPath
  StrLen $2 ";$0;."
  IntOp $2 $2 + 1
  ${WordReplace} ";$0;" ";$INSTDIR;" ";" "+" $3
  ${If} $2 < ${NSIS_MAX_STRLEN}
  ${AndIf} $3 != ";$0;"
    StrCpy $0 $3 -1 1
    !insertmacro WritePath
  ${EndIf}
!macroend
