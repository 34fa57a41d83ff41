//! Declarations, types, and queries on checked Nimony trees.

pub mod builtin;
mod classes;
mod display;
mod hooks;
mod layout;
mod library;
mod mangle;
mod members;
mod program;
mod queries;
mod source_text;
mod stack;
mod target;
mod top_level;
mod type_pool;
mod typing;
mod views;

pub use classes::Classify;
pub use hooks::{Hook, HookSet};
pub use layout::{Layout, Layouts, Placer, is_root_class};
pub use library::{Extent, Interface, Library, LoadError, NameFilter, Reexport};
pub use mangle::Mangler;
pub use program::{Program, Stage};
pub use stack::with_stack_room;
pub use target::{AppKind, Target, same_word};
pub use top_level::read_top_level;
pub use type_pool::{TypeId, TypePool, small_type_key};
pub use typing::{Locals, tuple_member_type};
pub use views::{Local, Routine, Signature, Syntax, TypeDecl};
