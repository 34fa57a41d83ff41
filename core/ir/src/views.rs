//! Names for the parts of declarations, and questions that a tree can answer by itself.
//!
//! A view fetches each part on its own, so that those which its user ignores cost nothing.

use aowlsem_nif::{Name, Node, Pos, Sym, Tag};

use crate::Classify;

/// A variable, constant, parameter, generic parameter, field or enum member.
#[derive(Clone, Copy, Debug)]
pub struct Local<'a> {
    pub kind: Tag,
    pub name: Node<'a>,
    /// `.`, `x`, or the tree that a magic stands for.
    pub export: Node<'a>,
    pub pragmas: Node<'a>,
    pub ty: Node<'a>,
    pub value: Node<'a>,
}

impl<'a> Local<'a> {
    #[inline(always)]
    pub fn of(decl: Node<'a>) -> Self {
        let (name, export, pragmas, ty, value) = (decl.kid(0), decl.kid(1), decl.kid(2), decl.kid(3), decl.kid(4));
        Local { kind: decl.tag(), name, export, pragmas, ty, value }
    }

    pub fn parts(self) -> [Node<'a>; 5] {
        [self.name, self.export, self.pragmas, self.ty, self.value]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Routine<'a> {
    pub kind: Tag,
    pub name: Node<'a>,
    pub export: Node<'a>,
    pub pattern: Node<'a>,
    /// `.`, `typevars`, or for an instance `(at GENERIC ARGUMENTS...)`.
    pub typevars: Node<'a>,
    pub params: Node<'a>,
    pub result: Node<'a>,
    pub pragmas: Node<'a>,
    pub effects: Node<'a>,
    pub body: Node<'a>,
}

impl<'a> Routine<'a> {
    /// Which child the body is.
    pub const BODY: usize = 8;

    #[inline(always)]
    pub fn of(decl: Node<'a>) -> Self {
        let (name, export, pattern, typevars, params, result, pragmas, effects, body) = (
            decl.kid(0),
            decl.kid(1),
            decl.kid(2),
            decl.kid(3),
            decl.kid(4),
            decl.kid(5),
            decl.kid(6),
            decl.kid(7),
            decl.kid(8),
        );
        Routine { kind: decl.tag(), name, export, pattern, typevars, params, result, pragmas, effects, body }
    }

    pub fn parts(self) -> [Node<'a>; 9] {
        let Routine { name, export, pattern, typevars, params, result, pragmas, effects, body, .. } = self;
        [name, export, pattern, typevars, params, result, pragmas, effects, body]
    }

    pub fn is_generic(self) -> bool {
        self.typevars.is(Tag::TypeVars)
    }
}

/// What a routine's declaration and a routine type have in common.
#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    pub params: Node<'a>,
    pub result: Node<'a>,
    pub pragmas: Node<'a>,
}

impl<'a> Signature<'a> {
    #[inline(always)]
    pub fn of(routine: Node<'a>) -> Self {
        let first: usize = if routine.is_routine() { 4 } else { 1 };
        Signature { params: routine.kid(first), result: routine.kid(first + 1), pragmas: routine.kid(first + 2) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TypeDecl<'a> {
    pub name: Node<'a>,
    pub export: Node<'a>,
    /// As for a routine.
    pub typevars: Node<'a>,
    pub pragmas: Node<'a>,
    pub body: Node<'a>,
}

impl<'a> TypeDecl<'a> {
    #[inline(always)]
    pub fn of(decl: Node<'a>) -> Self {
        let (name, export, typevars, pragmas, body) = (decl.kid(0), decl.kid(1), decl.kid(2), decl.kid(3), decl.kid(4));
        TypeDecl { name, export, typevars, pragmas, body }
    }

    pub fn parts(self) -> [Node<'a>; 5] {
        [self.name, self.export, self.typevars, self.pragmas, self.body]
    }

    pub fn is_generic(self) -> bool {
        self.typevars.is(Tag::TypeVars)
    }

    /// The generic that this is an instance of.
    pub fn origin(self) -> Option<Sym> {
        self.typevars.kid(0).as_sym().filter(|_| self.typevars.is(Tag::At))
    }
}

pub trait Syntax<'a>: Copy {
    fn node(self) -> Node<'a>;

    /// The symbol that a declaration defines.
    #[inline]
    fn declared_sym(self) -> Option<Sym> {
        self.node().kid(0).as_sym_def()
    }

    /// The position of the name in a declaration.
    fn name_pos(self) -> Pos {
        self.node().kid(0).pos().or(self.node().pos())
    }

    /// The tree that stands for a declaration marked `magic`.
    #[inline]
    fn magic(self) -> Option<Node<'a>> {
        Some(self.node().kid(1)).filter(|export| export.is_tree())
    }

    /// The first child if this node has `tag`, else the node itself.
    #[inline]
    fn peel(self, tag: Tag) -> Node<'a> {
        if self.node().is(tag) { self.node().kid(0) } else { self.node() }
    }

    /// An expression without the one-member lists that expansions put around it.
    #[inline]
    fn unwrapped(self) -> Node<'a> {
        let mut node: Node<'a> = self.node();
        while let (Tag::Expr, &[only]) = (node.tag(), node.kids()) {
            node = only;
        }
        node
    }

    /// A type without its `var`, `out`, `lent`, `sink` or `static`.
    #[inline]
    fn unmodified(self) -> Node<'a> {
        if self.node().is_modifier() { self.node().kid(0) } else { self.node() }
    }

    /// What a `ref` or `ptr` type points to; any other type itself.
    #[inline]
    fn pointee(self) -> Node<'a> {
        if self.node().is_indirection() { self.node().kid(0) } else { self.node() }
    }

    /// The type of a member of a tuple type, or the value of one of a tuple, without its name.
    #[inline]
    fn unnamed(self) -> Node<'a> {
        if self.node().is(Tag::Kv) { self.node().kid(1) } else { self.node() }
    }

    /// Whether this is the type `string`.
    #[inline]
    fn is_string(self) -> bool {
        self.node().as_sym() == Some(Sym::STRING)
    }

    /// The first and the last value of a label or a set's member, which is a range or one value.
    fn ends(self) -> [Node<'a>; 2] {
        if self.node().is(Tag::Range) { self.node().parts() } else { [self.node(); 2] }
    }

    /// The tag of a pragma, checked or still a bare word.
    #[inline]
    fn pragma_tag(self) -> Option<Tag> {
        let node: Node<'a> = self.node();
        if node.is_tree() { Some(node.tag()) } else { node.as_ident().and_then(Name::as_tag) }
    }

    /// The pragma `tag` in this list of pragmas.
    #[inline]
    fn pragma(self, tag: Tag) -> Option<Node<'a>> {
        self.node().kids().iter().copied().find(|pragma| pragma.pragma_tag() == Some(tag))
    }

    #[inline]
    fn has_pragma(self, tag: Tag) -> bool {
        self.pragma(tag).is_some()
    }

    /// Whether this list of pragmas takes its declaration from C or C++.
    fn is_imported(self) -> bool {
        self.has_pragma(Tag::ImportC) || self.has_pragma(Tag::ImportCpp)
    }

    /// The calling convention that this list of pragmas chooses.
    fn calling_convention(self) -> Tag {
        let mut tags = self.node().kids().iter().filter_map(|pragma| pragma.pragma_tag());
        tags.rfind(|tag| tag.is_calling_convention()).unwrap_or(Tag::Nimcall)
    }

    /// The suffixes of the modules that a typed module imports, which its first statement lists.
    fn imported_modules(self) -> impl Iterator<Item = Name> {
        let header: Node<'a> = self.node().kid(0);
        header.kids().iter().filter(move |_| header.is(Tag::Import)).filter_map(|entry| entry.kid(0).as_ident())
    }

    /// The declarations of the members of an enum's body.
    fn enum_members(self) -> &'a [Node<'a>] {
        self.node().kids_from(if self.node().is(Tag::SumEnum) { 2 } else { 1 })
    }

    /// The first answer that `visit` gives for the fields in an object's body or a part of it, in their order,
    /// those of variants included and inherited ones not.
    fn find_field<T>(self, visit: &mut impl FnMut(Node<'a>) -> Option<T>) -> Option<T> {
        let node: Node<'a> = self.node();
        if matches!(node.tag(), Tag::Field | Tag::GuardedField) {
            return visit(node);
        }
        node.object_members().iter().find_map(|member| member.find_field(visit))
    }

    /// The fields and the groups of them that are directly in an object's body or a part of it.
    fn object_members(self) -> &'a [Node<'a>] {
        let node: Node<'a> = self.node();
        match node.tag() {
            Tag::Object | Tag::Of | Tag::Elif => node.kids_from(1),
            Tag::Case | Tag::When | Tag::Else | Tag::Stmts => node.kids(),
            _ => &[],
        }
    }

    /// The fields that `find_field` visits.
    fn fields(self) -> Vec<Node<'a>> {
        let mut fields: Vec<Node<'a>> = Vec::new();
        self.find_field(&mut |field| {
            fields.push(field);
            None::<()>
        });
        fields
    }

    /// The value of an integer, character or boolean literal.
    fn ordinal(self) -> Option<i128> {
        let node: Node<'a> = self.node();
        match node.tag() {
            Tag::True => Some(1),
            Tag::False => Some(0),
            _ => node.as_integer().or(node.as_char().map(i128::from)),
        }
    }
}

impl<'a> Syntax<'a> for Node<'a> {
    #[inline]
    fn node(self) -> Node<'a> {
        self
    }
}
