//! Floats as Nim prints them.

/// The shortest digits that read back as `value`: plain from 1e-7 up to below 1e17, else with an exponent.
pub fn float_text(value: f64) -> String {
    if !value.is_finite() {
        return value.to_string().to_lowercase();
    }
    let scientific: String = format!("{value:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    match exponent.parse::<i32>().unwrap_or(0) {
        -7..=16 if value.fract() == 0.0 => format!("{value}.0"),
        -7..=16 => value.to_string(),
        exponent => format!("{digits}e{exponent:+}"),
    }
}

#[cfg(test)]
mod tests {
    use super::float_text;

    #[test]
    fn the_layout_changes_at_the_right_sizes() {
        let texts = [100.0, 1e16, 1e17, 1e-7, 1.5e-8, -0.0].map(float_text);
        assert_eq!(texts, ["100.0", "10000000000000000.0", "1e+17", "0.0000001", "1.5e-8", "-0.0"]);
    }
}
