//! Running whole programs.

use std::rc::Rc;

use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Name, Names, Node, Sym, Tag};
use rustc_hash::FxHashSet;

use crate::failure::{Outcome, invalid, unsupported};
use crate::machine::{FunctionId, Machine, Origin, State, with_stack};
use crate::{Cause, Failure, Foreign, Host, Options, Source};

pub const FLUSH_ROUTINE: &str = "nimFlushStdStreams";
/// What flushing the output may cost once a program has failed.
const FLUSH_STEPS: i64 = 1_000_000;

/// Runs programs whose modules come from one source, and keeps the code that it has compiled for them.
pub struct Runner<'a> {
    options: Options,
    foreign: Option<Rc<dyn Foreign>>,
    state: Option<State<'a>>,
    /// The modules of the last program, each after those that it imports.
    start_order: Vec<Name>,
    /// The environment variables, as `NAME=value`.
    pub environment: Vec<Vec<u8>>,
}

impl<'a> Runner<'a> {
    /// Without `foreign`, a call of C code that the engines do not provide themselves fails.
    pub fn new(options: Options, foreign: Option<Rc<dyn Foreign>>) -> Self {
        Runner { options, foreign, state: None, start_order: Vec::new(), environment: Vec::new() }
    }

    /// Runs the top-level code of the module with the suffix `main`, after that of its imports. The first of `args`
    /// is the program's name. Each run starts from fresh variables, and `quit(0)` is a success.
    pub fn run(
        &mut self,
        source: &mut dyn Source<'a>,
        host: &mut dyn Host,
        main: Name,
        args: &[Vec<u8>],
    ) -> Result<(), Box<Failure>> {
        let state: &mut State<'a> = match &mut self.state {
            Some(state) => state,
            none => none.insert(State::new(self.options, source.program().target.bits, self.foreign.clone())?),
        };
        state.restart()?;
        let (arg_list, environment) = (state.c_string_list(args)?, state.c_string_list(&self.environment)?);
        state.natives.set_variables(&mut state.memory, args.len() as u64, arg_list, environment)?;
        let mut machine = Machine { state, source, host };
        if self.start_order.last() != Some(&main) {
            self.start_order.clear();
            machine.order_modules(main, &mut FxHashSet::default(), &mut self.start_order)?;
        }
        let outcome: Outcome<()> = match machine.run_modules(&self.start_order) {
            Err(failure) if failure.cause == Cause::Exit(0) => Ok(()),
            outcome => outcome,
        };
        machine.finish_observing().and(outcome)
    }
}

impl State<'_> {
    /// An array of C strings that ends with nil.
    pub(crate) fn c_string_list(&mut self, texts: &[Vec<u8>]) -> Outcome<u64> {
        let word = u64::from(self.types.word);
        let list: u64 = self.memory.allocate_zeroed((texts.len() as u64 + 1) * word)?;
        for (index, text) in (0..).zip(texts) {
            let copy: u64 = self.memory.allocate_zeroed(text.len() as u64 + 1)?;
            self.memory.write(copy, text)?;
            self.memory.store(self.types.word_width(), list + index * word, copy)?;
        }
        Ok(list)
    }
}

impl<'a> Machine<'_, 'a> {
    fn order_modules(&mut self, module: Name, seen: &mut FxHashSet<Name>, order: &mut Vec<Name>) -> Outcome<()> {
        if !seen.insert(module) {
            return Ok(());
        }
        let Some(root) = self.module_root(module)? else { return invalid("a module is still being checked") };
        for import in root.imported_modules() {
            with_stack(|| self.order_modules(import, seen, order))?;
        }
        if let Some(foreign) = self.state.foreign.clone() {
            let mut emitted: Vec<u8> = Vec::new();
            collect_emits(root, self.program().names(), &mut emitted);
            let program = self.program();
            let file: String = program.show_name(program.positions().file(root.pos()));
            foreign.add_module(&program.show_name(module), &file, &emitted);
        }
        order.push(module);
        Ok(())
    }

    fn run_modules(&mut self, modules: &[Name]) -> Outcome<()> {
        let outcome: Outcome<()> = modules.iter().try_for_each(|&module| self.start_module(module));
        match &outcome {
            Ok(()) => self.flush(),
            Err(failure) if matches!(failure.cause, Cause::Exit(_) | Cause::Abort) => outcome,
            // What the program printed before it failed is not lost.
            Err(_) => {
                self.state.steps_left = self.state.steps_left.max(FLUSH_STEPS);
                self.flush().ok();
                outcome
            }
        }
    }

    fn start_module(&mut self, module: Name) -> Outcome<()> {
        let suffix: String = self.program().show_name(module);
        match self.state.foreign.clone().filter(|foreign| foreign.is_native(&suffix)) {
            Some(foreign) => self.flush().and_then(|()| foreign.start_native(&suffix).or_else(unsupported)),
            None => self.start(Origin::Module(module)),
        }
    }

    fn start(&mut self, origin: Origin) -> Outcome<()> {
        let function: FunctionId = self.function(origin);
        self.invoke(function, self.state.memory.stack_start())
    }

    pub(crate) fn flush(&mut self) -> Outcome<()> {
        let flush: Sym = self.program().system_sym(FLUSH_ROUTINE);
        let has_system: bool = self.has_read_module(Name::SYSTEM_MODULE);
        if has_system && self.program().decl(flush).is_routine() { self.start(Origin::Routine(flush)) } else { Ok(()) }
    }
}

fn collect_emits(node: Node<'_>, names: &Names, emitted: &mut Vec<u8>) {
    match node.tag() {
        Tag::Stmts => node.kids().iter().for_each(|&kid| with_stack(|| collect_emits(kid, names, emitted))),
        Tag::Emit => {
            crate::lower::emitted_texts(node).into_iter().flatten().for_each(|text| emitted.extend(names.bytes(text)));
            emitted.push(b'\n');
        }
        _ => {}
    }
}
