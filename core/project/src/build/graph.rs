//! The modules of a build, in the groups that are checked together, and which group needs which.

use std::sync::OnceLock;

use aowlsem_diag::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::Relation;
use super::scan::{FileId, Scan};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct GroupId(usize);

/// How a group's turn ended.
#[derive(Default)]
pub struct Outcome {
    pub is_importable: bool,
    pub was_checked: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// A module, or the modules that import each other with `{.cyclic.}`.
#[derive(Default)]
pub struct Group {
    pub members: Vec<FileId>,
    /// The members and all that they include.
    pub files: Vec<FileId>,
    /// Leaves out an import that would close a cycle, which is an error only if the checker comes to it.
    pub imports: Vec<GroupId>,
    pub is_main: bool,
    pub outcome: OnceLock<Outcome>,
    /// Whether its imports are still being followed.
    is_open: bool,
}

#[derive(Default)]
pub struct Graph {
    groups: Vec<Group>,
    group_of: FxHashMap<FileId, GroupId>,
    /// Each importer with each of its imports other than `system`.
    edges: FxHashSet<(GroupId, GroupId)>,
    /// What every later module imports without saying so.
    pub system: Option<GroupId>,
}

impl std::ops::Index<GroupId> for Graph {
    type Output = Group;

    fn index(&self, id: GroupId) -> &Group {
        &self.groups[id.0]
    }
}

impl std::ops::IndexMut<GroupId> for Graph {
    fn index_mut(&mut self, id: GroupId) -> &mut Group {
        &mut self.groups[id.0]
    }
}

impl Graph {
    pub fn find(&self, module: FileId) -> Option<GroupId> {
        self.group_of.get(&module).copied()
    }

    /// Adds a scanned module and its imports. Groups form in the driver's order, which their output depends on.
    pub fn add(&mut self, scan: &Scan<'_>, module: FileId) -> GroupId {
        if let Some(group) = self.find(module) {
            return group;
        }
        let group = GroupId(self.groups.len());
        self.groups.push(Group { imports: Vec::from_iter(self.system), is_open: true, ..Group::default() });
        self.add_member(scan, group, module);
        self[group].is_open = false;
        group
    }

    fn add_member(&mut self, scan: &Scan<'_>, group: GroupId, module: FileId) {
        self.group_of.insert(module, group);
        self[group].members.push(module);
        self.add_file(scan, group, module);
    }

    fn add_file(&mut self, scan: &Scan<'_>, group: GroupId, file: FileId) {
        if self[group].files.contains(&file) {
            return;
        }
        self[group].files.push(file);
        for &(relation, target) in &scan[file].links {
            let Some(target) = target else { continue };
            match relation {
                Relation::Include => self.add_file(scan, group, target),
                Relation::Cyclic if self.find(target).is_none() => self.add_member(scan, group, target),
                Relation::Import | Relation::Cyclic => {
                    let import: GroupId = self.add(scan, target);
                    if !self[import].is_open {
                        self.connect(group, import);
                    }
                }
            }
        }
    }

    pub fn connect(&mut self, importer: GroupId, import: GroupId) {
        if self[importer].imports.first() != Some(&import) && self.edges.insert((importer, import)) {
            self[importer].imports.push(import);
        }
    }

    /// The groups that `roots` lead to through those that are `wanted`, each after its imports.
    pub fn in_order(&self, roots: &[GroupId], wanted: impl Fn(&Group) -> bool) -> Vec<GroupId> {
        let (mut order, mut seen): (Vec<GroupId>, Vec<bool>) = (Vec::new(), vec![false; self.groups.len()]);
        let mut stack: Vec<(GroupId, bool)> = roots.iter().rev().map(|&root| (root, false)).collect();
        while let Some((group, is_expanded)) = stack.pop() {
            if is_expanded {
                order.push(group);
            } else if !std::mem::replace(&mut seen[group.0], true) && wanted(&self[group]) {
                stack.push((group, true));
                stack.extend(self[group].imports.iter().rev().map(|&import| (import, false)));
            }
        }
        order
    }

    /// A chain of imports that starts at `from` and ends at `to`, if there is one.
    pub fn chain(&self, from: GroupId, to: GroupId) -> Option<Vec<GroupId>> {
        let order: Vec<GroupId> = self.in_order(&[from], |_| true);
        let mut chain: Vec<GroupId> = vec![to];
        for &group in order.iter().skip_while(|&&group| group != to) {
            if self[group].imports.contains(&chain[0]) {
                chain.insert(0, group);
            }
        }
        (chain[0] == from).then_some(chain)
    }
}
