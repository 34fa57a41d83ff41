//! Bounds that end runaway input with an error. Real programs stay far below them.

/// Templates and macros expanding within each other.
pub const MAX_EXPANSION_DEPTH: u32 = 500;
/// Instances asked for by instances, and aliases that name aliases.
pub const MAX_INSTANCE_DEPTH: usize = 500;
/// The nodes in the arguments of one instance.
pub const MAX_INSTANCE_ARGUMENT_SIZE: usize = 20_000;
pub const MAX_ANCESTORS: i64 = 1_000;
/// The values of a set's element type.
pub const MAX_SET_SIZE: i128 = 1 << 16;
