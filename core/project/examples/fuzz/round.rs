//! One round: damage one input, and give it to the reader or to the checker.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use aowlsem_diag::Code;
use aowlsem_nif::{Arena, Name, Node, Pools, ReadError, Reader, Sym, read_binary, read_embedded_index};
use aowlsem_nif::{write_binary, write_module};
use aowlsem_project::{Checked, Imports, Input, Options, Project};
use bumpalo::Bump;
use fastrand::Rng;

use crate::mutate::{damaged_bytes, damaged_tree};

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The files in the cache that hold the round's module, and a copy of whatever else it has damaged.
pub const MODULE_FILE: &str = "subject.p.nif";
pub const DAMAGE_FILE: &str = "damage";
const MODULE: &str = "subject";

pub struct Round<'r> {
    pub rng: Rng,
    pub cache: &'r Path,
    pub options: &'r Options,
}

fn parse<'a>(text: &[u8], module: Name, pools: &mut Pools, bump: &'a Bump) -> Result<Node<'a>, ReadError> {
    Reader::new(text, module, pools, Arena::new(bump)).module()
}

impl Round<'_> {
    /// Panics, hangs or dies if it finds a fault.
    pub fn play(&mut self, sample: &[u8]) -> Outcome {
        let (mut pools, bump) = (Pools::default(), Bump::new());
        let module: Name = pools.names.intern(MODULE);
        let tree: Node = parse(sample, module, &mut pools, &bump)?;
        fs::write(self.cache.join(DAMAGE_FILE), "")?;
        match self.rng.usize(..20) {
            0 => self.damage_formats(
                &write_module(&pools, tree, module, 0),
                &write_binary(&pools, &[tree]).unwrap_or_default(),
            ),
            1 => {
                let text: Vec<u8> = damaged_bytes(&mut self.rng, sample, 0);
                self.check(&text).map(drop)
            }
            2..=4 => self.damage_imports(sample),
            kind => {
                // A checked tree holds the tags and symbols that only macros and templates put before the checker.
                let typed = if kind < 8 { self.check(sample)?.outputs.pop() } else { None };
                let tree: Node =
                    typed.and_then(|typed| parse(&typed.typed, module, &mut pools, &bump).ok()).unwrap_or(tree);
                let damaged: Node = damaged_tree(&mut self.rng, Arena::new(&bump), tree);
                self.check(&write_module(&pools, damaged, module, 0)).map(drop)
            }
        }
    }

    fn damage_formats(&mut self, text: &[u8], binary: &[u8]) -> Outcome {
        for _ in 0..10 {
            let (mut pools, bump) = (Pools::default(), Bump::new());
            let is_text: bool = self.rng.bool();
            let damaged: Vec<u8> = damaged_bytes(&mut self.rng, if is_text { text } else { binary }, 0);
            fs::write(self.cache.join(DAMAGE_FILE), &damaged)?;
            let trees = match is_text {
                true => parse(&damaged, Name::SELF, &mut pools, &bump).map(|tree| vec![tree]),
                false => read_binary(&damaged, &mut pools, Arena::new(&bump)),
            };
            read_embedded_index(&damaged, Name::SELF, &mut pools).ok();
            for tree in trees.unwrap_or_default() {
                write_module(&pools, tree, Name::SELF, 0);
                drop(write_binary(&pools, &[tree]));
            }
        }
        Ok(())
    }

    /// Damages a module that the sound `sample` takes a symbol from.
    fn damage_imports(&mut self, sample: &[u8]) -> Outcome {
        let (mut pools, bump) = (Pools::default(), Bump::new());
        let (own, arena) = (pools.names.intern(MODULE), Arena::new(&bump));
        let Some(output) = self.check(sample)?.outputs.pop() else { return Ok(()) };
        let mut used: Vec<Sym> = Vec::new();
        parse(&output.typed, own, &mut pools, &bump)
            .unwrap_or(Node::EMPTY)
            .walk(&mut |node| used.extend(node.as_sym()));
        used.retain(|&sym| pools.symbols.module(sym).is_some_and(|module| module != own));
        let Some(module) = self.rng.choice(&used).and_then(|&sym| pools.symbols.module(sym)) else { return Ok(()) };

        let kind: usize = self.rng.usize(..8);
        let extension: &str = if kind == 0 { "s.idx.nif" } else { "s.nif" };
        let path: PathBuf = self.cache.join(format!("{}.{extension}", pools.names.text(module)));
        let Ok(sound) = fs::read(&path) else { return Ok(()) };
        let damaged: Vec<u8> = match kind {
            0 | 1 => damaged_bytes(&mut self.rng, &sound, 0),
            2 => {
                let header = Reader::new(&sound, module, &mut pools, arena).header()?;
                damaged_bytes(&mut self.rng, &sound, header.index_offset.unwrap_or(0))
            }
            _ => {
                let damaged: Node = arena.map(parse(&sound, module, &mut pools, &bump)?, |decl| {
                    let is_used: bool = decl.kid(0).as_sym_def().is_some_and(|sym| used.contains(&sym));
                    if is_used && self.rng.bool() { damaged_tree(&mut self.rng, arena, decl) } else { decl }
                });
                write_module(&pools, damaged, module, sound.len())
            }
        };
        fs::write(self.cache.join(DAMAGE_FILE), &damaged)?;
        fs::write(&path, &damaged)?;
        self.check(sample)?;
        Ok(fs::write(&path, sound)?)
    }

    fn check(&self, parsed: &[u8]) -> Outcome<Checked> {
        let path: String = self.cache.join(MODULE_FILE).to_string_lossy().into_owned();
        fs::write(&path, parsed)?;
        let project = Project::for_parsed(self.options.clone(), &path, Imports::Provided);
        let mut project: Project = project.map_err(|fault| fault.message)?;
        let checked: Checked = project.check_parsed(&[Input::new(&path, parsed.to_vec())], Imports::Provided);
        let internal = checked.diagnostics.iter().find(|diagnostic| diagnostic.code == Code::Internal);
        assert!(internal.is_none(), "{internal:?}");
        Ok(checked)
    }
}
