//! The checks that follow control flow. They only reject.

use aowlsem_ir::Program;
use aowlsem_nif::{Name, Node};

use crate::errors::Problem;
use crate::features::Features;

/// Checks the lowered `(stmts ...)` of `module`, skipping routines with errors in them.
pub fn check_flow<'a>(
    program: &mut Program<'a>,
    module: Name,
    features: Features,
    tree: Node<'a>,
    problems: &mut Vec<Problem>,
) {
}
