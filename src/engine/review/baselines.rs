//! The baselines that apply to a check.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::engine::{Error, Options};
use crate::model::finding::Finding;
use crate::policy::{Baseline, Settings};
use crate::source::{Files, paths};

pub(super) struct Baselines<'a> {
    /// From a flag. It replaces those of the configuration.
    given: Option<&'a PathBuf>,
    settings: &'a Settings,
    by_path: BTreeMap<&'a PathBuf, Baseline>,
}

impl<'a> Baselines<'a> {
    pub fn read(
        options: &'a Options,
        settings: &'a Settings,
        files: &dyn Files,
    ) -> Result<Self, Error> {
        let given = options.baseline.as_ref();
        let used = match given {
            _ if options.no_baseline => Vec::new(),
            Some(path) => vec![path],
            None => settings
                .all()
                .filter_map(|(_, config)| config.baseline.as_ref())
                .collect(),
        };
        let mut by_path = BTreeMap::new();
        for path in used {
            let baseline = Baseline::read(files, path).map_err(|cause| Error::Baseline {
                name: paths::relative(path, &options.folder),
                cause,
            })?;
            by_path.insert(path, baseline);
        }
        Ok(Self {
            given,
            settings,
            by_path,
        })
    }

    pub fn take(&mut self, finding: &Finding) -> bool {
        let configured = || {
            self.settings
                .governing(finding.span.path())?
                .baseline
                .as_ref()
        };
        let Some(path) = self.given.or_else(configured) else {
            return false;
        };
        self.by_path
            .get_mut(path)
            .is_some_and(|baseline| baseline.take(finding))
    }
}
