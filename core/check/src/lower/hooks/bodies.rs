//! The statements of a generated hook, which applies the same hook to each part of its type.

use aowlsem_ir::{Classify, Hook, Local, Program, Routine, tuple_member_type};
use aowlsem_nif::{Arena, Node, Pos, Sym, Tag};

use super::HookMaker;
use super::need::ban_on;

/// What a hook is applied to.
#[derive(Clone, Copy)]
pub struct Operands<'a> {
    pub dest: Node<'a>,
    /// What is copied or moved; for `=trace`, its environment.
    pub src: Node<'a>,
}

/// Builds one routine.
pub struct Builder<'b, 'a> {
    pub program: &'b mut Program<'a>,
    pub maker: &'b mut HookMaker<'a>,
    pub arena: Arena<'a>,
    pub pos: Pos,
    /// The hook being applied. Copying first destroys, so it changes for a while.
    pub hook: Hook,
    /// The statements so far, those of unfinished inner blocks last.
    pub statements: Vec<Node<'a>>,
    /// Where a hook that this one needs is marked `error`.
    pub ban: Option<Pos>,
}

impl<'b, 'a> Builder<'b, 'a> {
    pub fn new(program: &'b mut Program<'a>, maker: &'b mut HookMaker<'a>, hook: Hook) -> Self {
        Builder { arena: program.arena, pos: maker.pos, program, maker, hook, statements: Vec::new(), ban: None }
    }

    pub fn tree(&self, tag: Tag, kids: &[Node<'a>]) -> Node<'a> {
        self.arena.tree(tag, self.pos, kids)
    }

    pub fn emit(&mut self, tag: Tag, kids: &[Node<'a>]) {
        self.statements.push(self.tree(tag, kids));
    }

    pub fn int(&self, value: i64) -> Node<'a> {
        Node::int(value, self.pos)
    }

    /// A use of the symbol with this full text.
    pub fn name(&mut self, text: &str) -> Node<'a> {
        Node::sym(self.program.pools.sym(text), self.pos)
    }

    /// The definition of the symbol that `name` uses.
    pub fn definition(&self, name: Node<'a>) -> Node<'a> {
        name.as_sym().map_or(name, |sym| Node::sym_def(sym, self.pos))
    }

    /// A call of the first routine of `std/system` that has this name.
    pub fn system_call(&mut self, routine: &str, argument: Node<'a>) -> Node<'a> {
        let routine: Sym = self.program.system_sym(routine);
        self.tree(Tag::Call, &[Node::sym(routine, self.pos), argument])
    }

    /// The statements that `fill` emits, as a list at `pos`.
    pub fn block(&mut self, pos: Pos, fill: impl FnOnce(&mut Self)) -> Node<'a> {
        let start: usize = self.statements.len();
        fill(self);
        let block: Node<'a> = self.arena.tree(Tag::Stmts, pos, &self.statements[start..]);
        self.statements.truncate(start);
        block
    }

    /// Runs `work` as if the hook were `=destroy`.
    pub fn destroying(&mut self, work: impl FnOnce(&mut Self)) {
        let outer: Hook = std::mem::replace(&mut self.hook, Hook::Destroy);
        work(self);
        self.hook = outer;
    }

    /// Whether the hook takes a value from `src`.
    pub fn transfers(&self) -> bool {
        matches!(self.hook, Hook::Dup | Hook::Copy | Hook::Sink)
    }

    /// The value of `dest`, which needs a deref while it is the `var` parameter itself.
    pub fn dest_value(&self, dest: Node<'a>) -> Node<'a> {
        let is_address: bool = dest.is(Tag::Sym) && !matches!(self.hook, Hook::Destroy | Hook::Dup);
        if is_address { self.tree(Tag::HiddenDeref, &[dest]) } else { dest }
    }

    /// The operands for the part that `select` picks from a value.
    pub fn part(&self, whole: Operands<'a>, select: impl Fn(Node<'a>) -> Node<'a>) -> Operands<'a> {
        let src: Node<'a> = if self.transfers() { select(whole.src) } else { whole.src };
        Operands { dest: select(self.dest_value(whole.dest)), src }
    }

    /// Emits the whole body for `ty`.
    pub fn expand(&mut self, ty: Node<'a>, operands: Operands<'a>) {
        let shape: Node<'a> = self.program.structure(ty);
        match shape.tag() {
            Tag::Object => self.object(ty, shape, operands),
            Tag::Ref => self.reference(shape, operands),
            Tag::Array => self.array(shape, operands),
            Tag::Distinct => self.apply(shape.kid(0), operands),
            _ => {
                for (index, &member) in shape.kids().iter().enumerate() {
                    let part = self.part(operands, |tuple| self.tree(Tag::TupleAt, &[tuple, self.int(index as i64)]));
                    self.apply(tuple_member_type(member), part);
                }
            }
        }
    }

    /// Applies the hook to a part of type `ty`.
    pub fn apply(&mut self, ty: Node<'a>, operands: Operands<'a>) {
        if self.maker.needs_hook(self.program, self.hook, ty) {
            self.call_hook(Tag::Call, ty, operands);
        } else {
            self.copy_bits(operands);
        }
    }

    pub fn copy_bits(&mut self, Operands { dest, src }: Operands<'a>) {
        if self.transfers() {
            self.emit(Tag::Assign, &[dest, src]);
        }
    }

    /// Calls the hook of `ty`, if it has one, with a tree of the tag `call`.
    pub fn call_hook(&mut self, call: Tag, ty: Node<'a>, Operands { dest, src }: Operands<'a>) {
        let Some(routine) = self.maker.routine_for(self.program, self.hook, ty) else { return };
        self.ban = ban_on(self.program, routine).or(self.ban).or(self.maker.implied_ban(self.program, self.hook, ty));
        let callee: Node<'a> = Node::sym(routine, self.pos);
        let address = |this: &Self| if dest.is(Tag::Sym) { dest } else { this.tree(Tag::HiddenAddr, &[dest]) };
        match self.hook {
            Hook::Destroy => {
                let argument: Node<'a> =
                    if self.takes_address(routine) { self.tree(Tag::HiddenAddr, &[dest]) } else { dest };
                self.emit(call, &[callee, argument]);
            }
            Hook::WasMoved => self.emit(call, &[callee, address(self)]),
            Hook::Trace => self.emit(call, &[callee, address(self), src]),
            Hook::Dup => self.emit(Tag::Assign, &[dest, self.tree(call, &[callee, src])]),
            Hook::Copy | Hook::Sink => self.emit(call, &[callee, dest, src]),
        }
    }

    fn takes_address(&mut self, destructor: Sym) -> bool {
        let param: Node<'a> = Routine::of(self.program.decl(destructor)).params.kid(0);
        Local::of(param).ty.is_writable()
    }

    fn array(&mut self, array: Node<'a>, operands: Operands<'a>) {
        let (index, int, empty) = (self.name("idx.0"), self.tree(Tag::Int, &[self.int(-1)]), Node::empty(self.pos));
        let length: i128 = self.program.value_count(array.kid(1)).unwrap_or(0);
        let length: Node<'a> =
            i64::try_from(length).map_or(Node::uint(length as u64, self.pos), |small| self.int(small));
        let mut element = self.part(operands, |whole| self.tree(Tag::ArrayAt, &[whole, index]));
        if self.hook == Hook::Trace {
            // As in nimsem, the array is passed where the environment belongs.
            element.src = operands.dest;
        }
        self.emit(Tag::Var, &[self.definition(index), empty, empty, int, self.int(0)]);
        let body: Node<'a> = self.block(self.pos, |this| {
            this.call_hook(Tag::Call, array.kid(0), element);
            this.emit(Tag::Assign, &[index, this.tree(Tag::Add, &[int, index, this.int(1)])]);
        });
        self.emit(Tag::While, &[self.tree(Tag::Lt, &[int, index, length]), body]);
    }

    /// A field that the backend adds to what `pointer` points to.
    pub fn hidden_field(&mut self, pointer: Node<'a>, field: &str, depth: i64) -> Node<'a> {
        let field: Node<'a> = self.name(field);
        self.tree(Tag::Dot, &[self.tree(Tag::Deref, &[pointer]), field, self.int(depth)])
    }

    fn emit_if(&mut self, condition: Node<'a>, fill: impl FnOnce(&mut Self)) {
        let body: Node<'a> = self.block(self.pos, fill);
        self.emit(Tag::If, &[self.tree(Tag::Elif, &[condition, body])]);
    }

    /// A call of `routine` on the reference count of `pointer`.
    fn count_call(&mut self, routine: &str, pointer: Node<'a>) -> Node<'a> {
        let count: Node<'a> = self.hidden_field(pointer, "r.00", 0);
        self.system_call(routine, self.tree(Tag::Addr, &[count]))
    }

    fn reference(&mut self, ty: Node<'a>, operands: Operands<'a>) {
        let Operands { dest, src } = operands;
        match self.hook {
            Hook::Trace => {}
            Hook::WasMoved => self.emit(Tag::Assign, &[self.tree(Tag::Deref, &[dest]), Node::leaf(Tag::Nil, self.pos)]),
            Hook::Destroy => self.emit_if(dest, |this| this.release(ty.kid(0), dest)),
            Hook::Dup | Hook::Copy | Hook::Sink => {
                let retain: Node<'a> = self.count_call("arcInc", src);
                self.emit_if(src, |this| this.statements.push(retain));
                if self.hook != Hook::Dup {
                    self.destroying(|this| this.call_hook(Tag::Call, ty, operands));
                }
                self.copy_bits(operands);
            }
        }
    }

    /// Drops a reference, and with the last one its payload.
    fn release(&mut self, payload_type: Node<'a>, pointer: Node<'a>) {
        let was_last: Node<'a> = self.count_call("arcDec", pointer);
        self.emit_if(was_last, |this| {
            let payload: Node<'a> = this.hidden_field(pointer, "d.00", 0);
            this.apply(payload_type, Operands { dest: payload, src: pointer });
            let free: Node<'a> = this.system_call("deallocFixed", pointer);
            this.statements.push(free);
        });
    }
}
