//! Source positions in 32 bits.

use rustc_hash::FxHashMap;

use crate::Name;

/// A place in a source file, or none: a page of 64 lines, a line in that page, and a column.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Pos(u32);

const COLUMN_BITS: u32 = 10;
const LINE_BITS: u32 = 6;
const PAGE_SHIFT: u32 = COLUMN_BITS + LINE_BITS;
const COLUMN_MASK: u32 = (1 << COLUMN_BITS) - 1;
const LINE_MASK: u32 = (1 << LINE_BITS) - 1;

impl Pos {
    /// No position. Such a node is written with that of the last node before it that had one.
    pub const NONE: Pos = Pos(0);

    #[inline]
    pub fn is_known(self) -> bool {
        self != Pos::NONE
    }

    /// This position, or `fallback` if there is none.
    #[inline]
    #[must_use]
    pub fn or(self, fallback: Pos) -> Pos {
        if self.is_known() { self } else { fallback }
    }

    #[inline]
    pub(crate) const fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub(crate) const fn from_bits(bits: u32) -> Pos {
        Pos(bits)
    }

    /// Equal for the places in one stretch of 64 lines.
    #[inline]
    pub fn page(self) -> usize {
        (self.0 >> PAGE_SHIFT) as usize
    }

    #[inline]
    pub(crate) fn line_in_page(self) -> u32 {
        self.0 >> COLUMN_BITS & LINE_MASK
    }

    #[inline]
    pub(crate) fn column(self) -> u32 {
        self.0 & COLUMN_MASK
    }

    #[inline]
    fn on_page(page: usize, line: u32, column: u32) -> Pos {
        Pos((page as u32) << PAGE_SHIFT | (line & LINE_MASK) << COLUMN_BITS | column & COLUMN_MASK)
    }

    /// The place that many lines and columns further, if it is on the same page.
    #[inline]
    pub(crate) fn nearby(self, lines: i32, columns: i32) -> Option<Pos> {
        let (line, column) =
            (self.line_in_page().wrapping_add_signed(lines), self.column().wrapping_add_signed(columns));
        let step: i32 = (lines << COLUMN_BITS).wrapping_add(columns);
        (line <= LINE_MASK && column <= COLUMN_MASK).then(|| Pos(self.0.wrapping_add_signed(step)))
    }
}

/// A position spelled out. Lines count from 1, and columns from 0 and modulo 1024.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Place {
    pub file: Name,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Page {
    file: Name,
    first_line: u32,
    /// A documented node has a page of its own.
    comment: Option<Name>,
}

pub struct Positions {
    pages: Vec<Page>,
    numbers: FxHashMap<Page, u16>,
    has_comments: bool,
}

impl Default for Positions {
    fn default() -> Self {
        let nowhere = Page { file: Name::EMPTY_TEXT, first_line: 0, comment: None };
        Positions { pages: vec![nowhere], numbers: FxHashMap::default(), has_comments: false }
    }
}

impl Positions {
    pub(crate) fn vacant() -> Self {
        Positions { pages: Vec::new(), numbers: FxHashMap::default(), has_comments: false }
    }

    /// The position of `place`; none once all 65,535 pages, about four million lines, are taken.
    pub fn intern(&mut self, place: Place, comment: Option<Name>) -> Option<Pos> {
        let page = Page { file: place.file, first_line: place.line & !LINE_MASK, comment };
        let number: u16 = match self.numbers.get(&page) {
            Some(&number) => number,
            None => {
                let number = u16::try_from(self.pages.len()).ok()?;
                self.pages.push(page);
                self.has_comments |= comment.is_some();
                self.numbers.insert(page, number);
                number
            }
        };
        Some(Pos::on_page(number.into(), place.line, place.column))
    }

    #[inline]
    pub fn place(&self, pos: Pos) -> Option<Place> {
        let page: Page = self.pages[pos.page()];
        let line: u32 = page.first_line + pos.line_in_page();
        pos.is_known().then_some(Place { file: page.file, line, column: pos.column() })
    }

    pub(crate) fn has_comments(&self) -> bool {
        self.has_comments
    }

    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// The file of `pos`, or the empty name.
    #[inline]
    pub fn file(&self, pos: Pos) -> Name {
        self.pages[pos.page()].file
    }

    /// The doc comment of the node at `pos`.
    #[inline]
    pub fn comment(&self, pos: Pos) -> Option<Name> {
        self.pages[pos.page()].comment
    }
}
