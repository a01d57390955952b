//! `pulint schema`.

use std::path::{Path, PathBuf};

use super::{Verdict, current_folder, print};
use crate::catalog::{Catalog, commands};
use crate::engine::{self, Options};
use crate::policy::Settings;
use crate::source::Disk;

#[derive(clap::Args)]
pub struct Supplied {
    /// Also use this Pulumi package schema or imported table
    #[arg(long, value_name = "FILE")]
    schema: Vec<PathBuf>,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the embedded and imported tables
    List(Supplied),
    /// Show a provider's types, or a type's inputs, outputs and replacement facts
    Show {
        /// A provider such as `aws`, or a type such as `aws:s3:Bucket`
        name: String,
        #[command(flatten)]
        supplied: Supplied,
    },
    /// Turn a package schema or an SDK folder into a table that later runs find
    Import {
        /// The output of `pulumi package get-schema`, or the folder of a Node or Python SDK
        source: PathBuf,
        /// Write the table to this file, for `--schema`, and not to the user's data folder
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

impl Supplied {
    fn catalog(&self, folder: &Path) -> Result<Catalog, engine::Error> {
        let options = Options {
            schemas: self.schema.clone(),
            ..Options::new(folder)
        };
        let starts = std::iter::once(folder);
        let settings = Settings::load(
            &options.config,
            &Disk::default(),
            starts,
            Vec::new(),
            folder,
        )?;
        engine::catalog(&options, &settings)
    }
}

pub fn run(command: &Command) -> Verdict {
    let folder = current_folder()?;
    let text = match command {
        Command::List(supplied) => commands::list(&supplied.catalog(&folder)?, &folder),
        Command::Show { name, supplied } => {
            commands::show(&supplied.catalog(&folder)?, name, &folder)?
        }
        Command::Import { source, output } => commands::import(source, output.as_deref())?,
    };
    print(|out| out.write_all(text.as_bytes()))?;
    Ok(true)
}
