//! Calls to C, and from C back to the engines.

use std::rc::Rc;

use super::SiteId;
use crate::failure::{Failure, Outcome, unsupported};
use crate::ir::{Body, Piece, Width};
use crate::machine::{FunctionId, Machine};
use crate::{CSignature, CType, Foreign, Import};

/// Each call back from C takes far more of the host's stack than an interpreted call does.
const DEPTH_PER_CALLBACK: usize = 1_000;

/// A place that calls C. Without an import, its first argument is the routine's address.
pub struct Site {
    import: Option<Rc<Import>>,
    signature: Rc<CSignature>,
    address: Option<u64>,
}

impl Site {
    pub fn new(import: Option<Import>, signature: CSignature) -> Site {
        Site { import: import.map(Rc::new), signature: Rc::new(signature), address: None }
    }
}

impl Machine<'_, '_> {
    pub(super) fn call_foreign(&mut self, site: SiteId, args: &[u64], free_stack: u64) -> Outcome<u64> {
        let (import, mut args) = (self.state.natives.sites[site].import.clone(), args.to_vec());
        let name: &str = import.as_ref().map_or("", |import| &import.name);
        let Some(foreign) = self.state.foreign.clone() else {
            return unsupported(format!("the C routine `{name}` cannot be called from here"));
        };
        if let Some(result) = self.finish_wait(name, &mut args)? {
            return Ok(result);
        }
        let site: &mut Site = &mut self.state.natives.sites[site];
        let address: u64 = match (&import, site.address) {
            (None, _) => args.remove(0),
            (_, Some(address)) => address,
            (Some(import), None) => {
                *site.address.insert(foreign.routine(import, &site.signature).or_else(unsupported)?)
            }
        };
        let signature: Rc<CSignature> = Rc::clone(&site.signature);
        self.state.memory.admit_foreign(Rc::clone(&foreign));
        for (arg, ty) in args.iter_mut().zip(&signature.params) {
            *arg = self.checked_for_c(&*foreign, *arg, ty)?;
        }
        let errno_address: u64 = self.state.natives.errno();
        let mut errno = self.state.memory.load(Width::I32, errno_address)? as i32;
        let mut failure: Option<Box<Failure>> = None;
        let result: u64 = foreign.call(address, &signature, &args, &mut errno, &mut |routine, args| {
            // C cannot be unwound, so after a failure it runs on with zeros until it returns.
            let result: Outcome<u64> = failure.take().map_or_else(|| self.call_back(routine, args, free_stack), Err);
            result.map_err(|error| failure = Some(error)).ok()
        });
        self.state.memory.store(Width::I32, errno_address, errno as u64)?;
        failure.map_or(Ok(result), Err)
    }

    fn checked_for_c(&mut self, foreign: &dyn Foreign, arg: u64, ty: &CType) -> Outcome<u64> {
        match ty {
            CType::Routine(signature) if self.state.function_at(arg).is_ok() => {
                foreign.callback(arg, signature).or_else(unsupported)
            }
            CType::Struct { size, .. } => self.state.memory.bytes(arg, *size as usize).map(|_| arg),
            _ => Ok(arg),
        }
    }

    fn call_back(&mut self, address: u64, args: &[u64], frame: u64) -> Outcome<u64> {
        let function: FunctionId = self.state.function_at(address)?;
        let body: Rc<Body> = self.body(function)?;
        let (offsets, size) = body.frame_layout();
        self.state.memory.check_frame(frame, size)?;
        for (local, &arg) in body.locals.ids().take(body.interface_count()).skip(body.output_count).zip(args) {
            let slot: u64 = frame + u64::from(offsets[local]);
            match body.locals[local] {
                Piece::Scalar(width) => self.state.memory.store(Width::W64, slot, width.extend(arg))?,
                Piece::Bytes(size) => self.state.memory.copy(slot, arg, size as usize)?,
            }
        }
        self.state.outer_depth += DEPTH_PER_CALLBACK;
        let outcome: Outcome<()> =
            if self.state.depth_left() == 0 { self.state.too_deep() } else { self.invoke(function, frame) };
        self.state.outer_depth -= DEPTH_PER_CALLBACK;
        outcome?;
        match body.locals.rows()[..body.output_count].first() {
            Some(&Piece::Scalar(width)) => self.state.memory.load(width, frame),
            _ => Ok(frame),
        }
    }
}
