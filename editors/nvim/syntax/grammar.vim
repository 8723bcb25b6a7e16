" A grammar as a textbook writes it. The server colours its symbols.

if exists('b:current_syntax')
  finish
endif

syntax match grammarOperator /→\|->\|::=\||\|｜/
syntax match grammarEmpty /ε\|ϵ\|\<epsilon\>/
syntax match grammarName /<[^<> ][^<>]*>/
syntax match grammarComment /^\s*\(\/\/\|#\).*/

highlight default link grammarOperator Statement
highlight default link grammarEmpty Constant
highlight default link grammarName Function
highlight default link grammarComment Comment

let b:current_syntax = 'grammar'
