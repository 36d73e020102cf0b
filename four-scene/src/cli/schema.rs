//! `schema`: the linked types, for editors.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::input::{Input, is_standard_stream};
use super::output::deliver;
use super::types::Types;
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::format::LoadOptions;

#[derive(Args)]
#[command(
    after_help = r#"An editor completes and checks a scene file whose "$schema" key is the schema's path.

Examples:
  four-scene schema assets/scene.schema.json"#
)]
pub(super) struct Schema {
    /// The file to write, or - to print
    #[arg(value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

impl Schema {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        let types = Types::of(options)?;
        // An easy slip for someone who wants the schema of a scene.
        let holds_scene =
            || Input::read(&self.output, options.limits).and_then(|it| it.kind()).is_ok();
        if !is_standard_stream(&self.output) && self.output.is_file() && holds_scene() {
            let message =
                "this is a scene or a model, which the schema would replace; name another file";
            return Err(Error::new(DiagnosticKind::InvalidArgument, message).in_file(&self.output));
        }
        deliver(types.registry.json_schema().as_bytes(), &self.output, console)?;
        if types.is_stock {
            console.note(
                "this command has only four-scene's own types. \
                 Your project's own tool describes yours too; see --help",
            );
        }
        Ok(())
    }
}
