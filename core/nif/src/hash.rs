//! The hash in module suffixes and instance names.

/// Jenkins's one-at-a-time hash of `text` in base 36, least significant digit first.
pub fn short_hash(text: &[u8]) -> String {
    let mut hash: u32 = text.iter().fold(0, |hash: u32, &byte| {
        let mixed: u32 = hash.wrapping_add(byte.into()).wrapping_mul(1025);
        mixed ^ mixed >> 6
    });
    hash = hash.wrapping_mul(9);
    hash = (hash ^ hash >> 11).wrapping_mul(32769);
    let quotients = std::iter::successors(Some(hash), |rest| Some(rest / 36)).take_while(|&rest| rest > 0);
    quotients.filter_map(|rest| char::from_digit(rest % 36, 36)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_system_module_has_its_known_suffix() {
        assert_eq!(super::short_hash(b"std/system.nim"), "vq0asl");
    }
}
