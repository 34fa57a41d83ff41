//! Types and names as the user writes them, for messages.

use aowlsem_nif::{Name, Node, Sym, Tag, float_text};

use crate::{Classify, Local, Program, Signature, Syntax};

/// Past this depth a type is shown as `...`.
const MAX_DEPTH: usize = 12;

impl<'a> Program<'a> {
    pub fn show_name(&self, name: Name) -> String {
        self.names().text(name).into_owned()
    }

    pub fn show_sym(&self, sym: Sym) -> String {
        self.names().text(self.base_name(sym)).trim_end_matches(".Obj").to_owned()
    }

    /// A type, or a value that is part of one.
    pub fn show_type(&mut self, ty: Node<'a>) -> String {
        self.show_nested(ty, 0)
    }

    fn show_all(&mut self, nodes: &[Node<'a>], separator: &str, depth: usize) -> String {
        nodes.iter().map(|node| self.show_nested(*node, depth)).collect::<Vec<String>>().join(separator)
    }

    fn show_nested(&mut self, ty: Node<'a>, depth: usize) -> String {
        if depth > MAX_DEPTH {
            return "...".to_owned();
        }
        let depth: usize = depth + 1;
        let part = |program: &mut Self, index: usize| program.show_nested(ty.kid(index), depth);
        let word: &str = match ty.tag() {
            Tag::Mut => "var",
            Tag::UncheckedArray => "UncheckedArray",
            Tag::RangeType => "range",
            Tag::NilType => "typeof(nil)",
            Tag::Empty => "void",
            Tag::Err | Tag::Auto => "_",
            Tag::Char => "char",
            Tag::HoleyEnum | Tag::SumEnum => "enum",
            tag => tag.text(),
        };
        match ty.tag() {
            Tag::Sym | Tag::SymDef => self.show_named(ty, depth),
            Tag::Ident | Tag::Quoted | Tag::OpenChoice | Tag::ClosedChoice => {
                self.name_of(ty).map(|name| self.show_name(name)).unwrap_or_default()
            }
            Tag::IntLit | Tag::UIntLit => ty.as_integer().unwrap_or(0).to_string(),
            Tag::FloatLit => float_text(ty.as_float().unwrap_or(0.0)),
            Tag::CharLit => format!("'{}'", ty.as_char().unwrap_or(0).escape_ascii()),
            Tag::StrLit => format!("{:?}", ty.as_string().map(|text| self.show_name(text)).unwrap_or_default()),
            _ if ty.kids().is_empty() => word.to_owned(),
            Tag::Int | Tag::UInt | Tag::Float => self.show_number_type(ty),
            Tag::Ref | Tag::Ptr if self.is_unnamed_object(ty.kid(0)) => {
                format!("{}{}", if ty.kid(1).is(Tag::Nil) { "nil " } else { "" }, part(self, 0))
            }
            Tag::Ref | Tag::Ptr if ty.kid(1).is(Tag::Nil) => format!("nil {word} {}", part(self, 0)),
            Tag::Ref | Tag::Ptr | Tag::Mut | Tag::Out | Tag::Lent | Tag::Sink | Tag::Distinct | Tag::Not => {
                format!("{word} {}", part(self, 0))
            }
            Tag::Set | Tag::UncheckedArray | Tag::TypeDesc | Tag::Static | Tag::Varargs => {
                format!("{word}[{}]", part(self, 0))
            }
            Tag::TypeKind | Tag::Suffixed | Tag::Par => part(self, 0),
            Tag::RangeType => format!("range[{}..{}]", part(self, 1), part(self, 2)),
            Tag::Array => match (ty.kid(1).kid(0).tag(), ty.kid(1).kid(1).as_int(), ty.kid(1).kid(2).as_int()) {
                (Tag::Sym, Some(_), _) => {
                    format!("array[{}, {}]", self.show_nested(ty.kid(1).kid(0), depth), part(self, 0))
                }
                (_, Some(0), Some(last)) => format!("array[{}, {}]", i128::from(last) + 1, part(self, 0)),
                (_, Some(first), Some(last)) => format!("array[{first}..{last}, {}]", part(self, 0)),
                _ => format!("array[{}, {}]", part(self, 1), part(self, 0)),
            },
            Tag::At => format!("{}[{}]", part(self, 0), self.show_all(ty.kids_from(1), ", ", depth)),
            Tag::Kv => format!("{}: {}", part(self, 0), part(self, 1)),
            Tag::Param if self.name_of(ty.kid(0)) == Some(Name::C_VARARGS) => "varargs".to_owned(),
            Tag::Param => format!("{}: {}", part(self, 0), self.show_nested(Local::of(ty).ty, depth)),
            Tag::Tuple if ty.kid(0).is(Tag::Kv) => format!("tuple[{}]", self.show_all(ty.kids(), ", ", depth)),
            Tag::Tuple | Tag::Params => format!("({})", self.show_all(ty.kids(), ", ", depth)),
            Tag::Or => {
                // `int` and `int64` read alike where they are one type.
                let mut choices: Vec<String> = Vec::new();
                for index in 0..ty.kids().len() {
                    let choice: String = part(self, index);
                    choices.extend(Some(choice).filter(|choice| !choices.contains(choice)));
                }
                choices.join(" | ")
            }
            Tag::And => self.show_all(ty.kids(), " and ", depth),
            _ if ty.is_routine_type() => self.show_routine_type(ty, depth),
            _ => word.to_owned(),
        }
    }

    /// Whether `ty` is the object in a declaration `T = ref object`, so that the pointer to it is what `T` means.
    pub fn is_unnamed_object(&self, ty: Node<'a>) -> bool {
        ty.peel(Tag::At).as_sym().is_some_and(|sym| self.names().bytes(self.base_name(sym)).ends_with(b".Obj"))
    }

    fn show_named(&mut self, ty: Node<'a>, depth: usize) -> String {
        match self.type_decl(ty).filter(|decl| decl.origin().is_some()) {
            Some(instance) => self.show_nested(instance.typevars, depth),
            None => ty.as_sym().or(ty.as_sym_def()).map(|sym| self.show_sym(sym)).unwrap_or_default(),
        }
    }

    fn show_number_type(&self, ty: Node<'a>) -> String {
        let (word, usual_bits): (&str, u32) = match ty.tag() {
            Tag::Int => ("int", self.target.bits),
            Tag::UInt => ("uint", self.target.bits),
            _ => ("float", 64),
        };
        match ty.kid(0).as_int().filter(|&bits| bits > 0 && bits != i64::from(usual_bits)) {
            Some(bits) => format!("{word}{bits}"),
            None => word.to_owned(),
        }
    }

    fn show_routine_type(&mut self, ty: Node<'a>, depth: usize) -> String {
        let Signature { params, result, pragmas } = Signature::of(ty);
        let word: &str = if matches!(ty.tag(), Tag::IterType | Tag::Iterator) { "iterator" } else { "proc" };
        let mut text: String = format!("{word} ({})", self.show_all(params.kids(), ", ", depth));
        if !result.is_void() {
            text = format!("{text}: {}", self.show_nested(result, depth));
        }
        let matters =
            |tag: &Tag| matches!(tag, Tag::Closure | Tag::Raises | Tag::Passive) || tag.is_calling_convention();
        let marks: Vec<&str> =
            pragmas.kids().iter().map(|pragma| pragma.tag()).filter(matters).map(Tag::text).collect();
        if marks.is_empty() { text } else { format!("{text} {{.{}.}}", marks.join(", ")) }
    }
}
