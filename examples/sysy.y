/* A parser for SysY. Its lexer is sysy.l.
 *
 *     glassc show parse sysy.y --input-file gcd.sy
 *
 *     bison -d sysy.y && flex sysy.l && cc sysy.tab.c lex.yy.c -o sysy && ./sysy < gcd.sy
 *
 * It only says whether a program fits the grammar. Rules such as "an array's size is constant"
 * are left to a later pass, as in most compilers.
 */

%{
#include <stdio.h>

/* Each `else if` of a chain stays on the parser's stack until the chain ends. */
#define YYMAXDEPTH 1000000

int yylex(void);
void yyerror(const char *message);
%}

%define parse.error detailed
%expect 0

%token CONST "const" INT "int" FLOAT "float" VOID "void"
%token IF "if" ELSE "else" WHILE "while" BREAK "break" CONTINUE "continue" RETURN "return"
%token IDENT "name" INT_CONST "integer" FLOAT_CONST "floating-point number" STRING "string"
%token LE "<=" GE ">=" EQ "==" NE "!=" AND "&&" OR "||"
%token ADD_ASSIGN "+=" SUB_ASSIGN "-=" MUL_ASSIGN "*=" DIV_ASSIGN "/=" MOD_ASSIGN "%="

/* An `else` belongs to the nearest `if`, so the parser shifts it. */
%precedence WITHOUT_ELSE
%precedence ELSE

/* The operators, from the loosest to the tightest. */
%left OR
%left AND
%left EQ NE
%left '<' '>' LE GE
%left '+' '-'
%left '*' '/' '%'
%precedence UNARY

%%

program
    : %empty
    | program declaration
    | program function
    | program ';'
    ;

/* Declarations */

declaration
    : type definitions ';'
    ;

type
    : qualifiers base_type qualifiers
    ;

qualifiers
    : %empty
    | qualifiers CONST
    ;

base_type
    : INT
    | FLOAT
    | VOID
    ;

definitions
    : definition
    | definitions ',' definition
    ;

definition
    : declarator
    | declarator '=' initializer
    ;

declarator
    : IDENT
    | '(' declarator ')'
    | declarator '[' qualifiers ']'
    | declarator '[' qualifiers expression ']'
    ;

initializer
    : expression
    | '{' '}'
    | '{' initializers '}'
    | '{' initializers ',' '}'
    ;

initializers
    : initializer
    | initializers ',' initializer
    ;

/* Functions */

function
    : type declarator '(' ')' block
    | type declarator '(' parameters ')' block
    ;

parameters
    : type declarator
    | parameters ',' type declarator
    ;

/* Statements */

block
    : '{' block_items '}'
    ;

block_items
    : %empty
    | block_items declaration
    | block_items statement
    ;

statement
    : ';'
    | expression ';'
    | postfix assignment_operator expression ';'
    | block
    | IF '(' expression ')' statement %prec WITHOUT_ELSE
    | IF '(' expression ')' statement ELSE statement
    | WHILE '(' expression ')' statement
    | BREAK ';'
    | CONTINUE ';'
    | RETURN ';'
    | RETURN expression ';'
    ;

assignment_operator
    : '='
    | ADD_ASSIGN
    | SUB_ASSIGN
    | MUL_ASSIGN
    | DIV_ASSIGN
    | MOD_ASSIGN
    ;

/* Expressions */

expression
    : expression OR expression
    | expression AND expression
    | expression EQ expression
    | expression NE expression
    | expression '<' expression
    | expression '>' expression
    | expression LE expression
    | expression GE expression
    | expression '+' expression
    | expression '-' expression
    | expression '*' expression
    | expression '/' expression
    | expression '%' expression
    | '+' expression %prec UNARY
    | '-' expression %prec UNARY
    | '!' expression %prec UNARY
    | postfix
    ;

postfix
    : IDENT
    | INT_CONST
    | FLOAT_CONST
    | '(' expression ')'
    | postfix '[' expression ']'
    | postfix '(' ')'
    | postfix '(' arguments ')'
    ;

arguments
    : argument
    | arguments ',' argument
    ;

argument
    : expression
    | strings
    ;

/* Only `putf` takes a string. Neighbouring ones are joined, as in C. */
strings
    : STRING
    | strings STRING
    ;

%%

void yyerror(const char *message) {
    fprintf(stderr, "%s\n", message);
}

int main(void) {
    return yyparse();
}
