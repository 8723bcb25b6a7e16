/* A lexer for SysY. Its parser is sysy.y.
 *
 *     glassc show scan sysy.l --input 'int x = 0x1p3;'
 *     glassc show minimal sysy.l --rule DECIMAL_FLOAT
 */

%option noyywrap nounput noinput yylineno

%{
#include "sysy.tab.h"
%}

%x COMMENT

DIGIT           [0-9]
HEX_DIGIT       [0-9a-fA-F]
NAME            [a-zA-Z_][a-zA-Z0-9_]*

DECIMAL         [1-9]{DIGIT}*
OCTAL           0[0-7]*
HEXADECIMAL     0[xX]{HEX_DIGIT}+

/* A decimal float needs a point or an exponent. A hexadecimal one always needs its exponent. */
FRACTION        {DIGIT}*"."{DIGIT}+|{DIGIT}+"."
EXPONENT        [eE][+-]?{DIGIT}+
DECIMAL_FLOAT   {FRACTION}{EXPONENT}?|{DIGIT}+{EXPONENT}
HEX_FRACTION    {HEX_DIGIT}*"."{HEX_DIGIT}+|{HEX_DIGIT}+"."?
HEX_FLOAT       0[xX]{HEX_FRACTION}[pP][+-]?{DIGIT}+

%%

    /* A keyword is as long as the name with the same letters, so it has to come first. */
"const"         return CONST;
"int"           return INT;
"float"         return FLOAT;
"void"          return VOID;
"if"            return IF;
"else"          return ELSE;
"while"         return WHILE;
"break"         return BREAK;
"continue"      return CONTINUE;
"return"        return RETURN;
{NAME}          return IDENT;

{DECIMAL}       |
{OCTAL}         |
{HEXADECIMAL}   return INT_CONST;
{DECIMAL_FLOAT} |
{HEX_FLOAT}     return FLOAT_CONST;

    /* Only `putf` takes a string. */
\"([^"\\\n]|\\.)*\"   return STRING;

"<="            return LE;
">="            return GE;
"=="            return EQ;
"!="            return NE;
"&&"            return AND;
"||"            return OR;
"+="            return ADD_ASSIGN;
"-="            return SUB_ASSIGN;
"*="            return MUL_ASSIGN;
"/="            return DIV_ASSIGN;
"%="            return MOD_ASSIGN;

[ \t\r\n\f\v]+  ;
"//".*          ;
"/*"            BEGIN(COMMENT);

<COMMENT>{
    "*/"        BEGIN(INITIAL);
    [^*]+|"*"   ;
    <<EOF>>     { BEGIN(INITIAL); return YYUNDEF; }
}

    /* Any other character is a token by itself. The parser refuses those that SysY lacks. */
.               return yytext[0];
