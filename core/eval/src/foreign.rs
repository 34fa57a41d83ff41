//! The way to C code, which the caller may supply.

/// A type as C sees it.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum CType {
    Void,
    Int {
        bytes: u32,
        signed: bool,
    },
    Float32,
    Float64,
    Pointer,
    /// A pointer to a routine, which C may call back.
    Routine(Box<CSignature>),
    /// An aggregate with its members in order, arrays written out. It has a name if C declares it.
    Struct {
        name: Option<String>,
        size: u32,
        members: Vec<CType>,
    },
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct CSignature {
    pub params: Vec<CType>,
    /// For a call with C's varargs, how many of `params` the routine declares.
    pub fixed_params: Option<usize>,
    pub result: CType,
}

/// What an `importc` declaration says about where to find it.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Import {
    pub name: String,
    pub header: Option<String>,
    pub library: Option<String>,
    /// The suffix of the module that declares it.
    pub module: String,
    /// The source file that declares it.
    pub file: String,
    /// It is a symbol of a module that is built natively, and `name` is its full text in NIF.
    pub is_nimony: bool,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct CLayout {
    pub size: u32,
    pub align: u32,
    pub offsets: Vec<u32>,
}

/// Runs the interpreted routine at an address on arguments, and gives its result; none if it failed.
pub type Callback<'c> = &'c mut dyn FnMut(u64, &[u64]) -> Option<u64>;

/// Values cross as 64-bit words: integers extended, floats as their bits, and structs as their addresses.
/// An error is the text of a message.
pub trait Foreign {
    /// The address of a routine.
    fn routine(&self, import: &Import, signature: &CSignature) -> Result<u64, String>;

    /// The address of a variable, or of the value of a macro. The type of an aggregate is given as void.
    fn variable(&self, import: &Import, ty: &CType) -> Result<u64, String>;

    /// The layout that a header gives a struct, with the offsets of the named fields.
    fn layout(&self, import: &Import, fields: &[String]) -> Result<CLayout, String>;

    /// Is told of each module before the program starts, the main one last, with the text of its top-level `emit`s.
    fn add_module(&self, module: &str, file: &str, emitted: &[u8]);

    /// Whether the routines and variables of a module are those of its native build.
    fn is_native(&self, module: &str) -> bool;

    /// Runs the top-level code of such a module.
    fn start_native(&self, module: &str) -> Result<(), String>;

    /// A pointer through which C can call the interpreted routine at `address`.
    fn callback(&self, address: u64, signature: &CSignature) -> Result<u64, String>;

    /// Calls the code at `address`. A struct result goes to the address that is an extra last argument.
    fn call(&self, address: u64, signature: &CSignature, args: &[u64], errno: &mut i32, callback: Callback<'_>) -> u64;

    /// Copies from memory that C owns, unless it is not there.
    fn read(&self, address: u64, buffer: &mut [u8]) -> bool;

    /// Copies to memory that C owns, unless it is not there or is read-only.
    fn write(&self, address: u64, bytes: &[u8]) -> bool;
}
