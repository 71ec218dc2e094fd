; Projects open with a double click. Tables get "Open with", and keep their usual program.

!define CLASSES "Software\Classes"

!macro AddType TYPE SUFFIX DESCRIPTION
  WriteRegStr HKCU "${CLASSES}\${NAME}.${TYPE}" "" "${DESCRIPTION}"
  WriteRegStr HKCU "${CLASSES}\${NAME}.${TYPE}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${NAME}.${TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${NAME}.${TYPE}" ""
!macroend

!macro RemoveType TYPE SUFFIX
  DeleteRegKey HKCU "${CLASSES}\${NAME}.${TYPE}"
  DeleteRegValue HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${NAME}.${TYPE}"
  ReadRegStr $0 HKCU "${CLASSES}\${SUFFIX}" ""
  ${If} $0 == "${NAME}.${TYPE}"
    DeleteRegValue HKCU "${CLASSES}\${SUFFIX}" ""
  ${EndIf}
  DeleteRegKey /ifempty HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${SUFFIX}"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

!macro AddFileTypes
  !insertmacro AddType project .regwb "${NAME} project"
  WriteRegStr HKCU "${CLASSES}\.regwb" "" "${NAME}.project"
  !insertmacro AddType table .csv "CSV table"
  !insertmacro TellExplorer
!macroend

!macro RemoveFileTypes
  !insertmacro RemoveType project .regwb
  !insertmacro RemoveType table .csv
  !insertmacro TellExplorer
!macroend
