//! Instances of generic types and routines: the generic's checked tree, substituted and checked again.

mod substitute;

pub use substitute::Bindings;

#[derive(Default)]
pub struct Instances<'a>(std::marker::PhantomData<&'a ()>);
