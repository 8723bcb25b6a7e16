" SysY is a subset of C, with a library that needs no declaration.

if exists('b:current_syntax')
  finish
endif

runtime! syntax/c.vim
syntax keyword sysyLibrary getint getch getfloat getarray getfarray starttime stoptime
syntax keyword sysyLibrary putint putch putfloat putarray putfarray putf
highlight default link sysyLibrary Function

let b:current_syntax = 'sysy'
