//! `schema`: the linked types, for editors.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::output::{deliver, refuse_scene};
use super::types::Types;
use crate::base::error::Result;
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
        refuse_scene(&self.output, "schema", options)?;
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
