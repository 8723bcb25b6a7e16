" glassc's three-address code, alone or inside the boxes of a graph.

if exists('b:current_syntax')
  finish
endif

syntax keyword glasscIrControl function if else goto table return unreachable trap call tail phi
syntax keyword glasscIrOperation load store slot data align address clear move alloca check forget neg not sext8
syntax keyword glasscIrOperation sext16 sext zext trunc itof utof ftoi ftou ftof bits add sub mul div
syntax keyword glasscIrOperation divu rem remu mulh mulhu and or xor shl shr shru offset
syntax keyword glasscIrType i8 u8 i16 u16 i32 i64 f32 f64
syntax keyword glasscIrTrue true
syntax keyword glasscIrFalse false
syntax match glasscIrNumber /[[:alnum:]_.#%]\@1<!-\=\d[[:alnum:].]*/
syntax match glasscIrBlock /\<B\d\+\>/
syntax match glasscIrGlobal /@[[:alnum:]_.]\+/
syntax match glasscIrBox /[\u2190-\u2193\u2500-\u257f]\+/
syntax match glasscIrComment /\%(^\|\s\)\zs\%(;\|\/\/\).*/

highlight default link glasscIrControl Statement
highlight default link glasscIrOperation Special
highlight default link glasscIrType Type
highlight default link glasscIrTrue DiagnosticOk
highlight default link glasscIrFalse DiagnosticError
highlight default link glasscIrNumber Number
highlight default link glasscIrBlock Function
highlight default link glasscIrGlobal Identifier
highlight default link glasscIrBox Comment
highlight default link glasscIrComment Comment

let b:current_syntax = 'glassc_ir'
