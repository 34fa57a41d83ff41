//! What compile-time code needs from outside the checker: checked plugins, and native builds and their processes.

mod confine;
mod native;
mod options;
mod plugins;
mod process;

use aowlsem_check::{MacroMode, NativeProgram, NativeRun};
use aowlsem_diag::Diagnostic;

pub use options::MacroOptions;
pub use plugins::CheckedPlugin;

use crate::host::FileHost;
use confine::Access;
use native::Recipe;

impl FileHost<'_> {
    /// The plugin whose main module is `source`, which is brought up to date once in each check.
    pub(crate) fn checked_plugin(&self, source: &aowlsem_check::SourceFile) -> Result<&CheckedPlugin, Vec<Diagnostic>> {
        let outcome = self.plugins.get(&source.absolute_path).unwrap_or_else(|| {
            let outcome = CheckedPlugin::new(self.workspace, source, &mut self.consulted.borrow_mut().data_files);
            self.plugins.insert(source.absolute_path.clone(), Box::new(outcome))
        });
        outcome.as_ref().map_err(Clone::clone)
    }

    pub(crate) fn build_and_run(
        &self,
        program: NativeProgram<'_>,
        inputs: &[Vec<u8>],
        folder: &str,
    ) -> Result<NativeRun, Vec<Diagnostic>> {
        let options = &self.workspace.options;
        let access = if options.macros.mode == MacroMode::Compiled { Access::Full } else { Access::ReadOnly };
        let recipe = match program {
            NativeProgram::Plugin(source) => {
                let plugin: &CheckedPlugin = self.checked_plugin(source)?;
                Recipe::new(plugin.project.workspace(), &plugin.main, None)
            }
            NativeProgram::Module { suffix, typed } => Recipe::new(self.workspace, suffix, Some(typed)),
        };
        let mut consulted = self.consulted.borrow_mut();
        consulted.has_unseen_inputs = true;
        recipe
            .and_then(|recipe| recipe.build(access))
            .and_then(|program| {
                process::run(&program, inputs, folder, options.engines.at_compile_time().limits, access)
            })
            .map_err(|failure| vec![*failure])
    }
}
