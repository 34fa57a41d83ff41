//! Expressions, parsed or checked.

use aowlsem_nif::{Name, Node, Tag, float_text};

use super::Printer;

/// The operator of a checked operation that has the type of its operands as a first child.
fn typed_operator(tag: Tag) -> Option<&'static str> {
    Some(match tag {
        Tag::Add | Tag::PlusSet => "+",
        Tag::Sub | Tag::MinusSet => "-",
        Tag::Mul | Tag::MulSet => "*",
        Tag::Div => "/",
        Tag::XorSet => "-+-",
        Tag::Eq | Tag::EqSet => "==",
        Tag::Neq => "!=",
        Tag::Le | Tag::LeSet => "<=",
        Tag::Lt | Tag::LtSet => "<",
        Tag::Mod | Tag::Shl | Tag::Shr | Tag::BitAnd | Tag::BitOr | Tag::BitXor | Tag::BitNot => tag.text(),
        _ => return None,
    })
}

/// The routine that a built-in operation is shown as a call of, and how many children come before the arguments.
fn builtin_callee(tag: Tag) -> Option<(&'static str, usize)> {
    use Tag::*;
    Some(match tag {
        High | Low | Typeof | Sizeof | Alignof | Offsetof | Card | Unpack | Fields | Compiles | Declared | Defined
        | AstToStr | BindSym | BindSymName | Suspend | ToClosure => (tag.text(), 0),
        DefaultObj | DefaultTuple | DefaultDistinct => ("default", 0),
        FieldPairs => ("fieldPairs", 0),
        EnsureMove => ("ensureMove", 0),
        Overflow => ("overflowFlag", 0),
        Delay0 => ("delay", 0),
        Destroy => ("=destroy", 0),
        WasMoved => ("=wasMoved", 0),
        Dup => ("=dup", 0),
        Copy => ("=copy", 0),
        SinkHook => ("=sink", 0),
        Trace => ("=trace", 0),
        InSet => ("contains", 1),
        Ashr => ("ashr", 1),
        NewRef => ("newConstr", 1),
        _ => return None,
    })
}

fn char_literal(byte: u8) -> String {
    match byte {
        7..=13 => format!("'\\{}'", char::from(b"abtnvfr"[usize::from(byte - 7)])),
        27 => "'\\e'".to_owned(),
        b'\\' | b'\'' | b'"' => format!("'\\{}'", char::from(byte)),
        b' '..=b'~' => format!("'{}'", char::from(byte)),
        _ => format!("'\\x{byte:02X}'"),
    }
}

impl Printer<'_> {
    pub(super) fn node(&mut self, node: Node<'_>) -> &mut Self {
        let ([first, second, third], kids) = (node.parts(), node.kids());
        if let Some(operator) = typed_operator(node.tag()) {
            return self.node(second).word(" ").word(operator).word(" ").node(third);
        }
        if let Some((callee, skipped)) = builtin_callee(node.tag()) {
            return self.word(callee).list("(", node.kids_from(skipped), ")");
        }
        match node.tag() {
            Tag::Empty => self,
            _ if !node.is_tree() => self.atom(node),
            Tag::True | Tag::False | Tag::Nil => self.word(node.tag().text()),
            Tag::Inf => self.word("Inf"),
            Tag::NegInf => self.word("-Inf"),
            Tag::Nan => self.word("NaN"),
            Tag::IsMainModule => self.word("isMainModule"),
            Tag::Suffixed => self.suffixed(first, second),
            Tag::Quoted => self.quoted(kids),
            Tag::Err | Tag::OpenChoice | Tag::ClosedChoice | Tag::HiddenAddr | Tag::HiddenDeref => self.node(first),
            Tag::HiddenConv | Tag::DistinctConv | Tag::HiddenCall => self.node(second),
            Tag::Call | Tag::CallStrLit | Tag::Prefix => self.call(node),
            Tag::Cmd => self.node(first).list(" ", node.kids_from(1), ""),
            Tag::Infix => self.node(second).word(" ").node(first).list(" ", node.kids_from(2), ""),
            Tag::Delay => self.word("delay(").call(node).word(")"),
            Tag::ProcCall => self.word("procCall(").call(node).word(")"),
            Tag::And | Tag::Or | Tag::Xor => self.node(first).word(" ").word(node.tag().text()).word(" ").node(second),
            Tag::Is => self.node(first).word(" is ").ty(second),
            Tag::InstanceOf => self.node(first).word(" of ").ty(second),
            Tag::Not => self.word("not ").node(first),
            Tag::Neg => self.word("neg ").node(second),
            Tag::Addr => self.word("addr").node(first),
            Tag::EnumToStr => self.word("$").node(first),
            Tag::Deref => self.node(first).word("[]"),
            Tag::Dot | Tag::DerefDot => self.node(first).word(".").node(second),
            Tag::At | Tag::PointerAt | Tag::TupleAt | Tag::ArrayAt => self.node(first).list("[", &[second], "]"),
            Tag::CurlyAt => self.node(first).list("{", &[second], "}"),
            Tag::Kv => self.node(first).word(": ").node(second),
            Tag::Vv => self.node(first).word(" = ").node(second),
            Tag::Range => self.node(first).word("..").node(second),
            Tag::Cast => self.word("cast[").ty(first).word("]").list("(", &[second], ")"),
            Tag::Conv | Tag::ObjectConstr => self.ty(first).list("(", node.kids_from(1), ")"),
            Tag::NewObj => self.word("(").ty(first).word(")").list("(", node.kids_from(1), ")"),
            Tag::BaseObj => self.word("(").ty(first).word(")").list("(", &[third], ")"),
            Tag::Par | Tag::Tup => self.list("(", kids, ")"),
            Tag::Bracket => self.list("[", kids, "]"),
            Tag::TableConstr if kids.is_empty() => self.word("{:}"),
            Tag::Curly | Tag::TableConstr => self.list("{", kids, "}"),
            Tag::TupleConstr => self.list("(", node.kids_from(1), ")"),
            Tag::ArrayConstr => self.list("[", node.kids_from(1), "]"),
            Tag::SetConstr => self.list("{", node.kids_from(1), "}"),
            Tag::Expr if kids.len() <= 1 => self.node(first),
            Tag::Expr => self.word("(").each(kids, "; ", |printer, kid| _ = printer.node(kid)).word(")"),
            _ => self.stmt(node),
        }
    }

    fn atom(&mut self, atom: Node<'_>) -> &mut Self {
        let pools = self.pools;
        let declared: Option<Name> = atom.as_sym().or(atom.as_sym_def()).map(|sym| pools.symbols.base(sym));
        match (atom.as_ident().or(declared), atom.as_integer(), atom.as_float(), atom.as_char()) {
            (Some(name), ..) => self.verbatim(pools.names.bytes(name)),
            (_, Some(integer), ..) => self.verbatim(integer.to_string()),
            (_, _, Some(float), _) => self.verbatim(float_text(float)),
            (.., Some(byte)) => self.verbatim(char_literal(byte)),
            // A string keeps the escapes of NIF.
            _ => self.verbatim(pools.show(atom)),
        }
    }

    fn suffixed(&mut self, literal: Node<'_>, suffix: Node<'_>) -> &mut Self {
        match self.pools.names.bytes(suffix.as_string().unwrap_or(Name::EMPTY_TEXT)) {
            b"i" | b"f" | b"R" | b"T" => self.node(literal),
            b"C" => self.word("cstring").node(literal),
            suffix @ [b'f', ..] => self.node(literal).verbatim(suffix),
            suffix => self.node(literal).word("'").verbatim(suffix),
        }
    }

    /// The parts are set apart, except in the names of setters, hooks and literal suffixes.
    fn quoted(&mut self, parts: &[Node<'_>]) -> &mut Self {
        let text = |part: &Node<'_>| self.pools.names.bytes(part.as_ident().unwrap_or(Name::EMPTY_TEXT));
        let is_one_name: bool = match parts.iter().map(text).collect::<Vec<&[u8]>>()[..] {
            [b"=" | b"'", [letter, ..]] | [[letter, ..], b"="] => letter.is_ascii_alphabetic(),
            _ => false,
        };
        let between: &str = if is_one_name { "" } else { " " };
        self.word("`").each(parts, between, |printer, part| _ = printer.node(part)).word("`")
    }

    fn call(&mut self, call: Node<'_>) -> &mut Self {
        let callee: Node<'_> = call.kid(0);
        match callee.as_sym().or(callee.kid(0).as_sym()).map(|sym| self.pools.symbols.base(sym)) {
            Some(Name::SUBSCRIPT) => self.node(call.kid(1)).list("[", call.kids_from(2), "]"),
            Some(Name::CURLY_SUBSCRIPT) => self.node(call.kid(1)).list("{", call.kids_from(2), "}"),
            _ => self.node(callee).list("(", call.kids_from(1), ")"),
        }
    }
}
