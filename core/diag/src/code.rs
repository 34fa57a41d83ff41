//! The stable codes. A number is never reused for another meaning.

use std::fmt;
use std::str::FromStr;

macro_rules! codes {
    ($($name:ident = $number:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        #[repr(u16)]
        pub enum Code {
            $($name = $number,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name,)*];
        }
    };
}

// Each needs a section in docs/diagnostics.md.
codes! {
    UnreadableFile = 1,
    MalformedInput = 2,
    MalformedTree = 3,
    Unsupported = 4,
    LimitExceeded = 5,
    BadOption = 6,
    ToolFailed = 7,
    Internal = 9,
    ModuleNotFound = 10,
    BadImport = 11,
    BadExport = 12,
    ImportCycle = 13,
    UnknownIdentifier = 100,
    UnknownRoutine = 101,
    AmbiguousName = 102,
    Redeclared = 103,
    NotAType = 104,
    NotAValue = 105,
    NotCallable = 106,
    DeclarationMismatch = 200,
    TooFewArguments = 201,
    LiteralOutOfRange = 202,
    IndexOutOfBounds = 203,
    DivisionByZero = 204,
    SelfComparison = 205,
    UnsignedBelowZero = 206,
    EmptyRange = 207,
    TupleIndex = 208,
    ShiftTooWide = 209,
    ArrayIndexOutOfRange = 210,
    SelfAssignment = 211,
    RepeatedOperand = 212,
    IdentityOperation = 213,
    AddZero = 214,
    DoubleNegation = 215,
    WhileFalse = 216,
    IdleCompoundAssignment = 217,
    BoolComparison = 218,
    ComparisonOutOfRange = 219,
    ImpossibleRemainder = 220,
    ConstantCondition = 221,
    RepeatedCondition = 222,
    RepeatedSetElement = 223,
    NotConstant = 230,
    ConstantOverflow = 231,
    UnknownField = 300,
    GuardedField = 302,
    BadConstructor = 303,
    VariantConflict = 304,
    BadPattern = 305,
    AssignToImmutable = 400,
    MutableArgumentNeeded = 401,
    SideEffect = 402,
    UndeclaredRaise = 403,
    Borrow = 404,
    Aliasing = 405,
    Uninitialized = 406,
    MaybeNil = 407,
    ContractViolated = 408,
    BadCapture = 409,
    NotAddressable = 410,
    CaseNotExhaustive = 500,
    RepeatedBranch = 501,
    RepeatedEnumValue = 502,
    Misplaced = 503,
    BadLoop = 504,
    ExpressionMismatch = 600,
    NoMatchingOverload = 601,
    AmbiguousCall = 602,
    TooManyArguments = 603,
    BadNamedArgument = 604,
    BadConversion = 605,
    UnusedValue = 606,
    NoValue = 607,
    CannotInfer = 608,
    ConstraintNotMet = 609,
    BadGenericArguments = 610,
    BadOperand = 611,
    ConditionNotBool = 700,
    RepeatedParameter = 800,
    RepeatedField = 801,
    BadType = 802,
    RecursiveType = 803,
    BadPragma = 804,
    BadSignature = 805,
    BadConcept = 806,
    UserError = 807,
    Unreachable = 900,
    EvaluationLimit = 1000,
    EvaluationFailed = 1001,
    MacroFailed = 1002,
    PluginFailed = 1003,
    RunLimit = 1010,
    RunFailed = 1011,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "E{:04}", *self as u16)
    }
}

/// Accepts `E0300`, and the same without the letter or the leading zeros.
impl FromStr for Code {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number: Option<u16> = text.strip_prefix(['E', 'e']).unwrap_or(text).parse().ok();
        let code: Option<&Code> = Code::ALL.iter().find(|&&code| Some(code as u16) == number);
        code.copied().ok_or_else(|| format!("`{text}` is not the code of a diagnostic; `aowlsem explain` lists them"))
    }
}
