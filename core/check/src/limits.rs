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
/// The instances that one place in the source may lead to.
pub const MAX_INSTANCES_PER_PLACE: u32 = 10_000;
/// The constants and macros that must be run in order to check what one of them calls, and how deeply they nest.
pub const MAX_NESTED_RUNS: u32 = 2_000;
pub const MAX_RUN_DEPTH: u32 = 64;

/// Expressions, statements and types within each other, once templates and default values are put in.
pub const MAX_NESTING: u32 = 10_000;
/// The nodes in a type, where a named type is one, and how deeply they nest.
pub const MAX_TYPE_SIZE: usize = 50_000;
pub const MAX_TYPE_DEPTH: usize = 200;
pub const MAX_CONSTANT_DEPTH: usize = 2_000;
/// The nodes that checking one top-level statement or one instance may visit, and how many more for each parsed one.
pub const BASE_STEPS: u64 = 2_000_000;
pub const STEPS_PER_NODE: u64 = 100;
/// The memory for a module's trees and joined strings, and how much more for each parsed node.
pub const BASE_TREE_BYTES: u64 = 512 << 20;
pub const TREE_BYTES_PER_NODE: u64 = 16 << 10;
/// The `include`s of one module, and how deeply they nest.
pub const MAX_INCLUDES: usize = 10_000;
pub const MAX_INCLUDE_DEPTH: usize = 200;
/// The paths that `[a, b] / [c, d]` stands for.
pub const MAX_COMBINED_PATHS: usize = 1_000;
