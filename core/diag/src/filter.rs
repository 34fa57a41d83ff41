//! Which warnings are shown. Errors always are.

use crate::{Code, Diagnostic};

#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct WarningFilter {
    all_off: bool,
    /// The codes that are switched the other way.
    exceptions: Vec<Code>,
}

impl WarningFilter {
    pub fn switch_all(&mut self, is_on: bool) {
        *self = WarningFilter { all_off: !is_on, exceptions: Vec::new() };
    }

    pub fn switch(&mut self, code: Code, is_on: bool) {
        self.exceptions.retain(|&other| other != code);
        self.exceptions.extend((is_on == self.all_off).then_some(code));
    }

    pub fn shows(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.is_error() || self.exceptions.contains(&diagnostic.code) == self.all_off
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Location;

    #[test]
    fn the_last_switch_wins_and_errors_stay() {
        let warning = |code| Diagnostic::warning(code, Location::default(), "");
        let mut filter = WarningFilter::default();
        filter.switch(Code::AddZero, false);
        assert!(!filter.shows(&warning(Code::AddZero)) && filter.shows(&warning(Code::WhileFalse)));
        filter.switch_all(false);
        filter.switch(Code::AddZero, true);
        assert!(filter.shows(&warning(Code::AddZero)) && !filter.shows(&warning(Code::WhileFalse)));
        assert!(filter.shows(&Diagnostic::error(Code::WhileFalse, Location::default(), "")));
    }
}
