//! Searches that mostly end within a few dozen bytes. Those of `memchr` take longer than that to begin, and their
//! first use asks the processor what it can do, which is slow in a virtual machine.

use wide::u8x16;

/// A bit for each byte of `chunk` that is one of `wanted`.
#[inline(always)]
pub fn matches_in<const N: usize>(chunk: &[u8; 16], wanted: [u8; N]) -> u32 {
    let bytes = u8x16::from_array(*chunk);
    wanted.iter().fold(u8x16::splat(0), |found, &byte| found | bytes.simd_eq(u8x16::splat(byte))).to_bitmask()
}

/// The place of the first byte from `start` on that is one of `wanted`.
#[inline(always)]
pub fn find<const N: usize>(text: &[u8], mut start: usize, wanted: [u8; N]) -> Option<usize> {
    while let Some(chunk) = text.get(start..)?.first_chunk() {
        match matches_in(chunk, wanted) {
            0 => start += 16,
            found => return Some(start + found.trailing_zeros() as usize),
        }
    }
    text[start..].iter().position(|byte| wanted.contains(byte)).map(|place| start + place)
}

/// The place of the last byte that is `wanted`.
#[inline(always)]
pub fn find_last(mut text: &[u8], wanted: u8) -> Option<usize> {
    while let Some((front, chunk)) = text.split_last_chunk() {
        match matches_in(chunk, [wanted]) {
            0 => text = front,
            found => return Some(front.len() + found.ilog2() as usize),
        }
    }
    text.iter().rposition(|&byte| byte == wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_is_found_at_every_place() {
        for place in 0..50 {
            let mut text = [b'a'; 50];
            text[place] = b')';
            assert_eq!((find(&text, 0, *b"()"), find_last(&text, b')')), (Some(place), Some(place)));
            assert_eq!((find(&text, place + 1, *b"()"), find_last(&text[..place], b')')), (None, None));
        }
    }
}
