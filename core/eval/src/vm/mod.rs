use crate::failure::Outcome;
use crate::machine::{FunctionId, Machine};
#[derive(Default)]
pub struct Cache;
pub fn run(machine: &mut Machine<'_, '_>, function: FunctionId, frame: u64) -> Outcome<()> { crate::walk::run(machine, function, frame) }
