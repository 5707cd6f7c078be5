; Installs nnviz for one user, without administrator's rights. for_windows.py defines the names in capitals.
; /S installs or uninstalls in silence, and /D=FOLDER, given last, picks the place.

; NSIS for Windows has 32-bit stubs only, and the tests' Wine is 64-bit. Either installs the same program.
!if /FileExists "${NSISDIR}\Stubs\lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
SetCompressorDictSize 32

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include WordFunc.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\nnviz"
!define UNINSTALLER "nnviz-uninstall.exe"
!define CLASSES "Software\Classes"

Name "nnviz"
BrandingText "nnviz ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\nnviz"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "nnviz"
VIAddVersionKey /LANG=0 FileDescription "nnviz setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "${AUTHORS}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SIDE_PICTURE}"
!define MUI_WELCOMEPAGE_TEXT "$(welcome)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\nnviz.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(farewell)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; The installer speaks the language of Windows.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE PortugueseBR
LangString welcome ${LANG_ENGLISH} "See how neural networks work, from one neuron to the transformer.$\n$\nnnviz ${VERSION} will be installed for you alone. It needs no administrator's rights, and never uses the network."
LangString welcome ${LANG_PORTUGUESEBR} "Veja como as redes neurais funcionam, de um neurônio ao transformer.$\n$\nO nnviz ${VERSION} será instalado só para você. Ele não precisa de permissão de administrador e nunca usa a internet."
LangString farewell ${LANG_ENGLISH} "nnviz will be removed. Your lessons and preferences stay."
LangString farewell ${LANG_PORTUGUESEBR} "O nnviz será removido. Suas aulas e preferências permanecem."
LangString lesson ${LANG_ENGLISH} "nnviz lesson"
LangString lesson ${LANG_PORTUGUESEBR} "Aula do nnviz"
LangString running ${LANG_ENGLISH} "nnviz is open. Save your work, close it, and try again."
LangString running ${LANG_PORTUGUESEBR} "O nnviz está aberto. Salve seu trabalho, feche-o e tente de novo."
LangString too_old ${LANG_ENGLISH} "nnviz needs Windows 10 or later."
LangString too_old ${LANG_PORTUGUESEBR} "O nnviz precisa do Windows 10 ou mais recente."

; A running program cannot be opened for writing.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(running)" /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only our own files: the user may have saved lessons beside them.
!macro RemoveProgram
  !insertmacro WaitUntilClosed nnviz.exe
  !insertmacro WaitUntilClosed nnviz.com
  RMDir /r "$INSTDIR\${CONTENTS}"
  Delete "$INSTDIR\nnviz.exe"
  Delete "$INSTDIR\nnviz.com"
  Delete "$INSTDIR\nnviz.pkg"
  Delete "$INSTDIR\NOTICES.txt"
!macroend

; Takes our folder out of the user's PATH, and puts ENDING at its end. NSIS would cut a long PATH short, so
; one that is near its limit is left alone.
!macro EditPath ENDING
  StrCpy $1 0
  System::Call 'advapi32::RegGetValueW(p 0x80000001, w "Environment", w "Path", i 0x1000FFFF, p 0, p 0, *i 0 r1) i .r2'
  StrLen $3 "$INSTDIR"
  IntOp $1 $1 / 2
  IntOp $1 $1 + $3
  IntOp $1 $1 + 8
  ${If} $2 = 2 ; there is none yet
  ${OrIf} $2 = 0
    ${If} $1 < ${NSIS_MAX_STRLEN}
      ReadRegStr $0 HKCU Environment Path
      ${WordReplace} ";$0;" ";$INSTDIR;" ";" "+" $0
      StrCpy $0 $0 -1
      ${If} $0 == ";"
        StrCpy $0 ""
      ${EndIf}
      StrCpy $0 "$0${ENDING}" "" 1
      ${If} $0 == ""
        DeleteRegValue HKCU Environment Path
      ${Else}
        WriteRegExpandStr HKCU Environment Path $0
      ${EndIf}
      SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
    ${EndIf}
  ${EndIf}
!macroend

!macro RefreshFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "$(too_old)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  SetOutPath "$DOCUMENTS" ; where the shortcut starts
  CreateShortcut "$SMPROGRAMS\nnviz.lnk" "$INSTDIR\nnviz.exe"

  WriteRegStr HKCU "${CLASSES}\.nnviz" "" nnviz.lesson
  WriteRegStr HKCU "${CLASSES}\nnviz.lesson" "" "$(lesson)"
  WriteRegStr HKCU "${CLASSES}\nnviz.lesson\DefaultIcon" "" "$INSTDIR\nnviz.exe,0"
  WriteRegStr HKCU "${CLASSES}\nnviz.lesson\shell\open\command" "" '"$INSTDIR\nnviz.exe" "%1"'
  !insertmacro RefreshFileTypes
  !insertmacro EditPath ";$INSTDIR"

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName nnviz
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\nnviz.exe,0"
  WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "${AUTHORS}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\nnviz.lnk"
  ReadRegStr $0 HKCU "${CLASSES}\.nnviz" ""
  ${If} $0 == nnviz.lesson
    DeleteRegKey HKCU "${CLASSES}\.nnviz"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\nnviz.lesson"
  !insertmacro RefreshFileTypes
  !insertmacro EditPath ""
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir "$INSTDIR"
SectionEnd
