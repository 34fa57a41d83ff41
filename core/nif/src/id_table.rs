//! A value for each name or symbol, in pages that are made when they are first written.
//!
//! The pools outlive a module, so ids run far higher than the number that one module uses.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::{Name, Sym};

const PAGE: usize = 64;

pub trait Id: Copy {
    fn position(self) -> usize;
}

impl Id for Name {
    #[inline]
    fn position(self) -> usize {
        self.index()
    }
}

impl Id for Sym {
    #[inline]
    fn position(self) -> usize {
        self.index()
    }
}

/// An id that was never written has the default value.
#[derive(Clone)]
pub struct IdTable<K, V> {
    /// Where each page starts in `values`. The first page there holds only defaults, for all that were never written.
    starts: Vec<u32>,
    values: Vec<V>,
    key: PhantomData<K>,
}

impl<K, V: Default> Default for IdTable<K, V> {
    fn default() -> Self {
        IdTable { starts: Vec::new(), values: (0..PAGE).map(|_| V::default()).collect(), key: PhantomData }
    }
}

impl<K: Id, V: Default> IdTable<K, V> {
    #[inline]
    fn start(&self, page: usize) -> usize {
        self.starts.get(page).map_or(0, |&start| start as usize)
    }

    #[inline(never)]
    fn add_page(&mut self, page: usize) -> usize {
        if page >= self.starts.len() {
            self.starts.resize(page + 1, 0);
        }
        let start: usize = self.values.len();
        self.starts[page] = start as u32;
        self.values.resize_with(start + PAGE, V::default);
        start
    }
}

impl<V> IdTable<Sym, V> {
    /// The entries of the pages that were written, in the order of their symbols.
    pub fn written(&self) -> impl Iterator<Item = (Sym, &V)> {
        let pages = self.starts.iter().enumerate().filter(|(_, start)| **start != 0);
        pages.flat_map(|(page, &start)| {
            ((page * PAGE) as u32..).map(Sym::from_index).zip(&self.values[start as usize..][..PAGE])
        })
    }
}

impl<K: Id, V: Default> Index<K> for IdTable<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, id: K) -> &V {
        &self.values[self.start(id.position() / PAGE) + id.position() % PAGE]
    }
}

impl<K: Id, V: Default> IndexMut<K> for IdTable<K, V> {
    #[inline]
    fn index_mut(&mut self, id: K) -> &mut V {
        let page: usize = id.position() / PAGE;
        let start: usize = match self.start(page) {
            0 => self.add_page(page),
            start => start,
        };
        &mut self.values[start + id.position() % PAGE]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_shows_only_under_its_own_id() {
        let [low, high] = [5, 5 + 64_000].map(Sym::from_index);
        let mut table = IdTable::<Sym, u8>::default();
        table[high] = 2;
        assert_eq!((table[low], table[high], table[Sym::from_index(900_000)]), (0, 2, 0));
        table[low] = 1;
        let set: Vec<_> = table.written().filter(|entry| *entry.1 != 0).collect();
        assert_eq!(set, [(low, &1), (high, &2)]);
    }
}
