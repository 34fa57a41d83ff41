//! A question about the expression at one place, and the choice among the checker's answers for its line.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use aowlsem_diag::{Code, Diagnostic, Explained, Location, Sources};

use crate::fault::Fallible;

pub struct Inquiry {
    pub place: Location,
    /// Those of the main module's last check; none if it could not be checked.
    answers: Mutex<Option<Vec<Explained>>>,
}

impl Inquiry {
    pub fn new(place: Location) -> Self {
        Inquiry { place, answers: Mutex::default() }
    }

    pub fn answer(&self, on_line: Vec<Explained>) {
        *self.answers.lock().unwrap_or_else(PoisonError::into_inner) = Some(on_line);
    }

    /// The checks of the expression at the place. `failures` tell why, if the module was never checked.
    pub fn conclude(self, failures: Vec<Diagnostic>) -> Fallible<Vec<Explained>> {
        let Inquiry { place, answers } = self;
        let mut on_line: Vec<Explained> = match answers.into_inner().unwrap_or_else(PoisonError::into_inner) {
            Some(on_line) => on_line,
            None => failures.into_iter().find(Diagnostic::is_error).map_or(Ok(Vec::new()), Err)?,
        };
        let sources: Sources = Sources::read([&place], |file| std::fs::read(file).ok());
        let tokens = |check: &Explained| -> Vec<Range<usize>> {
            let anchors = check.anchors.iter().filter(|at| (&at.file, at.line) == (&place.file, place.line));
            // A call is also meant by its parenthesis, and a field by its dot.
            let with_mark = |at: &Location| {
                let (token, mark): (Range<usize>, usize) = (sources.columns(at), at.column as usize);
                token.start.min(mark)..token.end.max(mark + 1)
            };
            anchors.map(with_mark).collect()
        };
        let reach = |check: &Explained| {
            tokens(check)
                .into_iter()
                .filter(|token| token.contains(&(place.column as usize)))
                .map(|token| token.len())
                .min()
        };
        let least: Option<usize> = on_line.iter().filter_map(reach).min();
        let is_nearest = |check: &&Explained| reach(check).zip(least).is_some_and(|(reach, least)| reach == least);
        let Some(meant) = on_line.iter().find(is_nearest).cloned() else {
            let starts = on_line.iter().filter_map(|check| Some(sources.columns(check.anchors.last()?).start + 1));
            return Err(nothing_at(place.clone(), starts.collect()));
        };
        on_line.retain(|check| {
            let is_copy: bool = check.trace != meant.trace && check.anchors.first() == Some(&meant.place_in_uses);
            is_copy || check.anchors.first() == meant.anchors.first()
        });
        // The first for each use is the outermost.
        let mut uses: Vec<Vec<Location>> = Vec::new();
        on_line.retain(|check| {
            let is_new: bool = !uses.contains(&check.trace);
            uses.push(check.trace.clone());
            is_new
        });
        Ok(on_line)
    }
}

fn nothing_at(place: Location, mut starts: Vec<usize>) -> Box<Diagnostic> {
    starts.sort_unstable();
    starts.dedup();
    let columns: Vec<String> = starts.iter().map(usize::to_string).collect();
    let error = Diagnostic::error(Code::BadOption, place, "no expression is checked at this place");
    Box::new(if columns.is_empty() {
        error.note("types, signatures and branches of `when` that are not taken have no derivation")
    } else {
        error.help(format!("this line has expressions at these columns: {}", columns.join(", ")))
    })
}
