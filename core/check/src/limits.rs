//! Bounds that end runaway input with an error. Real programs stay far below them.

/// Templates and macros expanding within each other. This is Nimony's own limit, and must be: valid programs reach
/// it in arguments that are then dropped, and the symbols made on the way show in the numbers of later ones.
pub const MAX_EXPANSION_DEPTH: u32 = 101;
/// How often one outermost expansion may reach that depth before all that is left of it fails at once.
pub const MAX_EXPANSION_OVERRUNS: u32 = 200;
/// Instances asked for by instances, and aliases that name aliases.
pub const MAX_INSTANCE_DEPTH: usize = 500;
/// The nodes in the arguments of one instance.
pub const MAX_INSTANCE_ARGUMENT_SIZE: usize = 20_000;
pub const MAX_ANCESTORS: i64 = 1_000;
/// The values of a set's element type.
pub const MAX_SET_SIZE: i128 = 1 << 16;
