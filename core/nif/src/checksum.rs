//! The checksum of a module's interface, by which a build sees that importers need checking again.

use sha1::{Digest, Sha1};

use crate::{Name, Node, Pools, Sym, Tag, float_text};

/// SHA-1, in upper-case hex, over the exported declarations in `root`.
pub fn interface_checksum(pools: &Pools, root: Node<'_>) -> String {
    let mut feed = Feed { pools, pending: Vec::with_capacity(2 * BLOCK), hasher: Sha1::new() };
    feed.declarations(root);
    feed.hasher.update(&feed.pending);
    feed.hasher.finalize().iter().map(|byte| format!("{byte:02X}")).collect()
}

const BLOCK: usize = 4096;

struct Feed<'p> {
    pools: &'p Pools,
    pending: Vec<u8>,
    hasher: Sha1,
}

impl Feed<'_> {
    fn declarations(&mut self, node: Node<'_>) {
        use Tag::{Const, Converter, Cursor, Func, GlobalLet, GlobalVar, Inline, Iterator, Let, Macro, Method, Proc};
        use Tag::{SymDef, Template, ThreadLet, ThreadVar, Type, Var};
        let visible_parts: usize = match node.tag() {
            Let | Var | Cursor | Const | Type | GlobalLet | ThreadLet | GlobalVar | ThreadVar => 5,
            Template | Macro | Iterator => 9,
            Proc | Func | Method | Converter => 8 + usize::from(node.kid(6).any(&mut |pragma| pragma.is(Inline))),
            _ => return node.kids().iter().for_each(|kid| self.declarations(*kid)),
        };
        if node.kid(0).is(SymDef) && !node.kid(1).is_empty() {
            node.kids().iter().take(visible_parts).for_each(|part| self.node(*part));
        }
        if self.pending.len() >= BLOCK {
            self.hasher.update(&self.pending);
            self.pending.clear();
        }
    }

    fn node(&mut self, node: Node<'_>) {
        let (out, bits) = (&mut self.pending, node.bits());
        if node.is_empty() {
            return out.push(b'.');
        }
        if node.is_tree() {
            out.push(b'(');
            out.extend_from_slice(node.tag().text().as_bytes());
            node.kids().iter().for_each(|kid| self.node(*kid));
            return self.pending.push(b')');
        }
        // Such a float is written as a tree, and the sum is over what is written.
        if let Some(value) = node.as_float().filter(|value| !value.is_finite()) {
            let tag: Tag = if value.is_nan() {
                Tag::Nan
            } else if value > 0.0 {
                Tag::Inf
            } else {
                Tag::NegInf
            };
            return self.node(Node::leaf(tag, node.pos()));
        }
        out.extend_from_slice(if node.is(Tag::SymDef) { b" :" } else { b" " });
        match node.tag() {
            Tag::Sym | Tag::SymDef => self.pools.symbols.spell(&self.pools.names, Sym::from_index(bits as u32), out),
            Tag::Ident | Tag::StrLit => out.extend_from_slice(self.pools.names.bytes(Name::from_index(bits as u32))),
            Tag::IntLit => out.extend_from_slice(itoa::Buffer::new().format(bits as i64).as_bytes()),
            Tag::FloatLit => out.extend_from_slice(float_text(f64::from_bits(bits)).as_bytes()),
            _ => out.extend_from_slice(itoa::Buffer::new().format(bits).as_bytes()),
        }
    }
}
