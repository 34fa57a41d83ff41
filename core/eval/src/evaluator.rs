//! Computing constants.

use aowlsem_ir::Syntax;
use aowlsem_nif::{Node, Sym};

use crate::failure::Outcome;
use crate::ir::{Body, Width};
use crate::literals::LiteralReader;
use crate::machine::{FunctionId, Machine, Origin, State};
use crate::types::Ty;
use crate::{Cause, Failure, Host, Options, Source, lower};

/// Evaluates expressions of one program, and keeps the code that it has compiled for them.
///
/// Making one costs some microseconds. If a [`Source`] needs a constant while it finishes a declaration for an
/// evaluation, it uses a second evaluator for that.
pub struct Evaluator<'a> {
    options: Options,
    state: Option<State<'a>>,
    /// The command line that the code sees, from the program's name on.
    pub arguments: Vec<Vec<u8>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(options: Options) -> Self {
        Evaluator { options, state: None, arguments: Vec::new() }
    }

    /// The value of a checked and lowered expression of type `ty`, as a literal without positions.
    ///
    /// Each evaluation starts from fresh variables. The top-level code of a finished module runs at the first use
    /// of one of its variables. Of a module that is still being checked, only a `let` can be used.
    pub fn evaluate(
        &mut self,
        source: &mut dyn Source<'a>,
        host: &mut dyn Host,
        expr: Node<'a>,
        ty: Node<'a>,
    ) -> Result<Node<'a>, Box<Failure>> {
        let state: &mut State<'a> = match &mut self.state {
            Some(state) => state,
            none => none.insert(State::new(self.options, source.program().target.bits, None)?),
        };
        state.starts_modules_lazily = true;
        state.restart()?;
        let (arguments, environment) = (state.c_string_list(&self.arguments)?, state.c_string_list(&[])?);
        state.natives.set_variables(&mut state.memory, self.arguments.len() as u64, arguments, environment)?;
        let mut machine = Machine { state, source, host };
        let value: Outcome<Node<'a>> = machine.evaluate(expr, ty.unmodified());
        machine.finish_observing().and(value).and_then(|value| machine.flush().map(|()| value))
    }
}

impl<'a> Machine<'_, 'a> {
    fn evaluate(&mut self, expr: Node<'a>, spelling: Node<'a>) -> Outcome<Node<'a>> {
        let ty: Ty = self.resolve(spelling)?;
        let body: Body = lower::expression(self.reborrow(), expr, ty)?;
        let function: FunctionId = self.state.add_function(Origin::Expression, Some(body));
        let frame: u64 = self.state.memory.stack_start();
        self.invoke(function, frame)?;
        match self.state.memory.load(Width::W64, frame + u64::from(self.state.types[ty].piece().slot_size()))? {
            0 => LiteralReader::new(self).read(spelling, frame),
            code => Err(Cause::Raised(self.error_name(code)).into()),
        }
    }

    /// The member of `ErrorCode` with this ordinal.
    pub(crate) fn error_name(&mut self, code: u64) -> String {
        match self.resolve_named(Sym::ERROR_CODE).and_then(|ty| self.view_scalar(ty, code)) {
            Ok(crate::values::View::Enum(Some(member), _)) => self.program().show_sym(member),
            _ => code.to_string(),
        }
    }
}
