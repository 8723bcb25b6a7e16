/* A calculator. */
%token NUMBER
%left '+'
%left '*'
%%
expr : expr '+' expr    { $$ = $1 + $3; }
     | expr '*' expr    { $$ = $1 * $3; }
     | atom
     ;
atom : '(' expr ')'     { $$ = $2; }
     | NUMBER
     ;
