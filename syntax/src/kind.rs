//! The kinds of tokens and nodes.
//!
//! One enum has them all, as rowan wants. Methods such as `is_specifier` check a range of kinds, so
//! the order of the table matters.

/// Makes [`SyntaxKind`] and its spellings from one table. After a `|` comes another spelling of the
/// same keyword.
macro_rules! kinds {
    (
        trivia { $($trivia:ident)* }
        tokens { $($token:ident)* }
        punctuation { $($mark:ident $mark_text:literal)* }
        keywords { $($keyword:ident $keyword_text:literal $(| $alias:literal)*,)* }
        nodes { $($node:ident)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum SyntaxKind { $($trivia,)* $($token,)* $($mark,)* $($keyword,)* $($node,)* }

        impl SyntaxKind {
            pub(crate) const ALL: &[Self] = &[
                $(Self::$trivia,)*
                $(Self::$token,)*
                $(Self::$mark,)*
                $(Self::$keyword,)*
                $(Self::$node,)*
            ];

            /// Whether the parser passes over the token.
            pub fn is_trivia(self) -> bool {
                matches!(self, $(Self::$trivia)|*)
            }

            pub fn is_keyword(self) -> bool {
                matches!(self, $(Self::$keyword)|*)
            }

            /// The usual spelling of a punctuation mark or a keyword.
            pub fn spelling(self) -> Option<&'static str> {
                match self {
                    $(Self::$mark => Some($mark_text),)*
                    $(Self::$keyword => Some($keyword_text),)*
                    _ => None,
                }
            }

            pub fn keyword(text: &str) -> Option<Self> {
                match text {
                    $($keyword_text $(| $alias)* => Some(Self::$keyword),)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    trivia {
        Whitespace Comment
        Directive // A whole line that starts with `#`.
        Inactive // The lines that an `#if` skips.
        MacroCall // A call as it is written. Its expansion follows it.
        Skipped // Text that an error has been reported for, and that the parser passes over.
    }
    tokens { Ident Number Character String Unknown Eof }
    punctuation {
        LParen "(" RParen ")" LBracket "[" RBracket "]" LBrace "{" RBrace "}"
        Semi ";" Comma "," Colon ":" Question "?" Dot "." Arrow "->" Ellipsis "..."

        Plus "+" Minus "-" Star "*" Slash "/" Percent "%"
        Amp "&" Pipe "|" Caret "^" Shl "<<" Shr ">>"
        Tilde "~" Bang "!" PlusPlus "++" MinusMinus "--" AmpAmp "&&" PipePipe "||"
        Less "<" Greater ">" LessEq "<=" GreaterEq ">=" EqEq "==" BangEq "!="

        // Assignments.
        Eq "=" PlusEq "+=" MinusEq "-=" StarEq "*=" SlashEq "/=" PercentEq "%="
        AmpEq "&=" PipeEq "|=" CaretEq "^=" ShlEq "<<=" ShrEq ">>="

        Hash "#" HashHash "##"
    }
    keywords {
        // Types.
        VoidKw "void", CharKw "char", ShortKw "short", IntKw "int", LongKw "long",
        FloatKw "float", DoubleKw "double",
        SignedKw "signed" | "__signed" | "__signed__",
        UnsignedKw "unsigned",
        BoolKw "_Bool",
        ComplexKw "_Complex" | "__complex__" | "_Imaginary",
        Int128Kw "__int128",
        StructKw "struct", UnionKw "union", EnumKw "enum",
        TypeofKw "typeof" | "__typeof" | "__typeof__" | "__auto_type",

        // Qualifiers.
        ConstKw "const" | "__const" | "__const__",
        VolatileKw "volatile" | "__volatile" | "__volatile__",
        RestrictKw "restrict" | "__restrict" | "__restrict__",
        AtomicKw "_Atomic",

        // The other specifiers.
        TypedefKw "typedef", ExternKw "extern", StaticKw "static", AutoKw "auto",
        RegisterKw "register",
        ThreadLocalKw "_Thread_local" | "__thread",
        InlineKw "inline" | "__inline" | "__inline__",
        NoreturnKw "_Noreturn", AlignasKw "_Alignas",
        AttributeKw "__attribute__" | "__attribute",

        // Statements.
        IfKw "if", ElseKw "else", WhileKw "while", DoKw "do", ForKw "for",
        SwitchKw "switch", CaseKw "case", DefaultKw "default",
        BreakKw "break", ContinueKw "continue", ReturnKw "return", GotoKw "goto",

        // The rest.
        SizeofKw "sizeof",
        AlignofKw "_Alignof" | "__alignof" | "__alignof__",
        GenericKw "_Generic", StaticAssertKw "_Static_assert",
        AsmKw "asm" | "__asm" | "__asm__",
        ExtensionKw "__extension__",
        VaArgKw "__builtin_va_arg", OffsetofKw "__builtin_offsetof",
        TypesCompatibleKw "__builtin_types_compatible_p",
    }
    nodes {
        Root Error Name

        // Declarations.
        FunctionDef Declaration StaticAssert Asm
        Specifiers NamedType RecordType FieldList EnumType EnumeratorList Enumerator
        TypeofType Alignas Attribute
        InitDeclarator BitWidth Declarator Pointer ArraySuffix ParamList Param TypeName
        InitList InitEntry FieldDesignator IndexDesignator

        // Statements.
        Block ExprStmt EmptyStmt IfStmt IfArm Condition
        WhileStmt DoStmt ForStmt ForInit ForStep SwitchStmt
        LabeledStmt NamedLabel CaseLabel DefaultLabel GotoStmt BreakStmt ContinueStmt ReturnStmt

        // Expressions.
        Literal StringLiteral NameRef ParenExpr StmtExpr
        ChainExpr CommaExpr AssignExpr ConditionalExpr
        PrefixExpr PostfixExpr CastExpr SizeofExpr CallExpr ArgList IndexExpr MemberExpr
        CompoundLiteral LabelAddress GenericExpr GenericArm BuiltinExpr

        // Inline assembly.
        AsmOperand
    }
}

impl SyntaxKind {
    /// The [`Self::precedence`] of `||`.
    pub(crate) const LOWEST_PRECEDENCE: u8 = 1;

    /// Whether the preprocessor takes the token for an identifier.
    pub fn is_word(self) -> bool {
        self == Self::Ident || self.is_keyword()
    }

    /// How tightly a binary operator binds; higher is tighter.
    pub fn precedence(self) -> Option<u8> {
        Some(match self {
            Self::PipePipe => 1,
            Self::AmpAmp => 2,
            Self::Pipe => 3,
            Self::Caret => 4,
            Self::Amp => 5,
            Self::EqEq | Self::BangEq => 6,
            Self::Less | Self::Greater | Self::LessEq | Self::GreaterEq => 7,
            Self::Shl | Self::Shr => 8,
            Self::Plus | Self::Minus => 9,
            Self::Star | Self::Slash | Self::Percent => 10,
            _ => return None,
        })
    }

    pub fn is_assignment(self) -> bool {
        (Self::Eq..=Self::ShrEq).contains(&self)
    }

    /// Whether the keyword names a type, or a part of one such as `unsigned`.
    pub fn is_type_keyword(self) -> bool {
        (Self::VoidKw..=Self::TypeofKw).contains(&self)
    }

    pub(crate) fn is_qualifier(self) -> bool {
        (Self::ConstKw..=Self::AtomicKw).contains(&self)
    }

    /// Whether the keyword can open a declaration.
    pub fn is_specifier(self) -> bool {
        (Self::VoidKw..=Self::AttributeKw).contains(&self)
    }

    /// Whether the keyword can open a statement and nothing else.
    pub(crate) fn is_statement_keyword(self) -> bool {
        (Self::IfKw..=Self::GotoKw).contains(&self)
    }
}

/// Tells rowan that the kinds in our trees are [`SyntaxKind`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Language {}

impl rowan::Language for Language {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        SyntaxKind::ALL[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        kind.into()
    }
}

impl From<SyntaxKind> for rowan::SyntaxKind {
    fn from(kind: SyntaxKind) -> Self {
        Self(kind as u16)
    }
}

pub type SyntaxNode = rowan::SyntaxNode<Language>;
pub type SyntaxToken = rowan::SyntaxToken<Language>;
pub type SyntaxElement = rowan::SyntaxElement<Language>;
