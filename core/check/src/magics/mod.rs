//! Built-in operations with rules of their own.

mod bind_sym;
mod bounds;
mod fields;
mod operations;
mod reflection;

use aowlsem_ir::builtin;
use aowlsem_nif::{Node, Tag};

use crate::checker::{Checker, Typed};

impl<'a> Checker<'a> {
    /// Checks `defined declared compiles astToStr bindSym bindSymName ismainmodule enumtostr low high sizeof addr
    /// deref failed incl excl inset card instanceof is internalTypeName`, and the calls of hooks: `destroy` and so on.
    pub fn magic(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let value: Typed<'a> = match node.tag() {
            Tag::BindSym | Tag::BindSymName => return self.bind_sym(node, expected),
            Tag::Incl | Tag::Excl => {
                let update: Node<'a> = self.set_and_element(node);
                return self.no_value(update, expected);
            }
            Tag::Defined => Typed::new(self.defined(node.kid(0)), builtin::BOOL),
            Tag::Declared => Typed::new(self.declared(node.kid(0)), builtin::BOOL),
            Tag::Compiles => Typed::new(self.compiles(node.kid(0)), builtin::BOOL),
            Tag::Is => Typed::new(self.type_test(node), builtin::BOOL),
            Tag::IsMainModule => Typed::new(Node::bool(self.options.is_main, node.pos()), builtin::BOOL),
            Tag::AstToStr => Typed::new(self.source_literal(node.kid(0)), builtin::STRING),
            Tag::InternalTypeName => Typed::new(self.internal_type_name(node), builtin::STRING),
            Tag::EnumToStr => Typed::new(self.enum_to_string(node), builtin::STRING),
            Tag::Low | Tag::High => self.bound(node),
            Tag::Sizeof => Typed::new(self.size_query(node), self.int_type()),
            Tag::Card => Typed::new(self.cardinality(node), self.int_type()),
            Tag::InSet => Typed::new(self.set_and_element(node), builtin::BOOL),
            Tag::InstanceOf => Typed::new(self.dynamic_type_test(node), builtin::BOOL),
            Tag::Addr => self.address_of(node),
            Tag::Deref => self.dereference(node, expected),
            Tag::Dup => self.duplicate(node),
            Tag::Failed => Typed::new(self.with_inferred_operands(node), builtin::BOOL),
            Tag::Destroy | Tag::WasMoved | Tag::Copy | Tag::SinkHook | Tag::Trace => {
                Typed::new(self.with_inferred_operands(node), builtin::VOID)
            }
            _ => return Typed::new(self.malformed(node, "a built-in operation"), expected),
        };
        self.coerce(value, expected)
    }
}
