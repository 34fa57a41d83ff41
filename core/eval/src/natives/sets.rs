//! Operations on sets that are arrays of bytes.

use super::take;
use crate::failure::Outcome;
use crate::memory::Memory;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum SetOp {
    Union,
    Difference,
    Intersection,
    SymmetricDifference,
    Equal,
    Subset,
    ProperSubset,
    Count,
    IncludeRange,
}

impl SetOp {
    pub fn include(set: &mut [u8], first: u64, last: u64) {
        for bit in first..last.saturating_add(1).min(8 * set.len() as u64) {
            set[bit as usize / 8] |= 1 << (bit % 8);
        }
    }

    /// The set that this gives, if it gives one.
    pub fn combine(self, a: &[u8], b: &[u8]) -> Option<Vec<u8>> {
        let combine: fn((&u8, &u8)) -> u8 = match self {
            SetOp::Union => |(a, b)| a | b,
            SetOp::Difference => |(a, b)| a & !b,
            SetOp::Intersection => |(a, b)| a & b,
            SetOp::SymmetricDifference => |(a, b)| a ^ b,
            _ => return None,
        };
        Some(a.iter().zip(b).map(combine).collect())
    }

    /// After the size come two sets and where the result goes, or a set and a range.
    pub fn run(self, memory: &mut Memory, args: &[u64]) -> Outcome<u64> {
        let [size, first, second] = take(args)?;
        if self == SetOp::IncludeRange {
            let last: u64 = take::<4>(args)?[3];
            return memory.modify(first, size as usize, |set| SetOp::include(set, second, last)).map(|()| 0);
        }
        let (a, b) = (memory.bytes(first, size as usize)?, memory.bytes(second, size as usize)?);
        if let Some(result) = self.combine(&a, &b) {
            return memory.write(take::<4>(args)?[3], &result).map(|()| 0);
        }
        let is_subset = || a.iter().zip(b.iter()).all(|(a, b)| a & !b == 0);
        Ok(match self {
            SetOp::Equal => (a == b).into(),
            SetOp::Subset => is_subset().into(),
            SetOp::ProperSubset => (is_subset() && a != b).into(),
            _ => a.iter().map(|byte| u64::from(byte.count_ones())).sum(),
        })
    }
}
