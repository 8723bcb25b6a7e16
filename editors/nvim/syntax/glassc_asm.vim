" RISC-V assembly, as glassc writes it.

if exists('b:current_syntax')
  finish
endif

syntax match glasscAsmNumber /-\=\<\%(0x\x\+\|\d\+\)\>/
syntax match glasscAsmRegister /\<\%(zero\|ra\|[sgtf]p\|f\=[ast]\d\+\|[xf]\d\+\)\>/
syntax match glasscAsmLabel /\.L[[:alnum:]_.$]*/
syntax match glasscAsmRelocation /%\w\+/
syntax match glasscAsmInstruction /^\s*\l[[:alnum:].]*/
syntax match glasscAsmDirective /^\s*\.\w\+/
syntax match glasscAsmLabel /^[^[:space:]:#]\+:/
syntax region glasscAsmString start=/"/ skip=/\\./ end=/"/ oneline
syntax match glasscAsmComment /#.*/

highlight default link glasscAsmNumber Number
highlight default link glasscAsmRegister Identifier
highlight default link glasscAsmRelocation Special
highlight default link glasscAsmInstruction Statement
highlight default link glasscAsmDirective PreProc
highlight default link glasscAsmLabel Function
highlight default link glasscAsmString String
highlight default link glasscAsmComment Comment

let b:current_syntax = 'glassc_asm'
