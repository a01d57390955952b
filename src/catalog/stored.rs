//! Schemas in the user's folders: imported tables, and those that the Pulumi CLI has cached.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::files::{self, MAX_FILE_BYTES, MAX_SCHEMA_BYTES};
use super::read::read_schema_json;
use super::{UserFolders, cache};
use crate::schema::{Table, version};
use crate::source::{Disk, Files};

#[derive(Debug, Default)]
pub(super) struct Stored {
    folders: UserFolders,
    imported: OnceLock<Vec<Arc<Table>>>,
    cached: OnceLock<Vec<CachedSchema>>,
}

#[derive(Debug)]
pub(super) struct CachedSchema {
    pub provider: String,
    pub version: String,
    path: PathBuf,
    table: OnceLock<Option<Arc<Table>>>,
}

impl Stored {
    pub fn new(folders: UserFolders) -> Self {
        Self {
            folders,
            ..Self::default()
        }
    }

    pub fn imported(&self) -> &[Arc<Table>] {
        self.imported.get_or_init(|| {
            let Some(folder) = &self.folders.data else {
                return Vec::new();
            };
            let disk = Disk::default();
            let mut tables = Vec::new();
            for path in disk.list(folder) {
                if path.extension() == Some("table".as_ref())
                    && let Ok(bytes) = files::read(&disk, &path, MAX_FILE_BYTES)
                    && let Ok(table) = Table::open(bytes)
                {
                    tables.push(Arc::new(table));
                }
            }
            tables
        })
    }

    pub fn cached_by_pulumi(&self) -> &[CachedSchema] {
        self.cached.get_or_init(|| {
            let Some(home) = &self.folders.pulumi_home else {
                return Vec::new();
            };
            let mut schemas = Vec::new();
            for (folder, prefix) in [("schemas", ""), ("plugins", "schema-")] {
                for path in Disk::default().list(&home.join(folder)) {
                    schemas.extend(CachedSchema::at(&path, prefix));
                }
            }
            schemas
        })
    }

    /// `None` if the file is damaged or describes another provider, as a parameterized plugin's does.
    pub fn table(&self, schema: &CachedSchema) -> Option<Arc<Table>> {
        let read = || {
            let bytes = files::read(&Disk::default(), &schema.path, MAX_SCHEMA_BYTES)?;
            let mut package = read_schema_json(&bytes)?;
            package.info.version.clone_from(&schema.version);
            Ok(package)
        };
        let load = || {
            let fingerprint = cache::hash(cache::stamp(&schema.path));
            let key = cache::Key {
                package: &schema.provider,
                version: &schema.version,
                location: &schema.path,
                is_edited: false,
                fingerprint,
            };
            let table = cache::table(self.folders.cache.as_deref(), &key, read).ok()?;
            if table.info().name != schema.provider {
                return None;
            }
            Some(Arc::new(table))
        };
        schema.table.get_or_init(load).clone()
    }
}

impl CachedSchema {
    /// The CLI writes `NAME-VERSION[-HASH][-HASH].json`; before 3.235, `schema-NAME-VERSION-.json`.
    fn at(path: &Path, prefix: &str) -> Option<Self> {
        let mut stem = path
            .file_name()?
            .to_str()?
            .strip_prefix(prefix)?
            .strip_suffix(".json")?
            .trim_end_matches('-');
        while let Some((rest, hash)) = stem.rsplit_once('-')
            && hash.len() == 12
            && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
        {
            stem = rest;
        }
        let (at, version) = stem
            .match_indices('-')
            .find_map(|(at, _)| Some((at, version::parse(&stem[at + 1..])?)))?;
        let (provider, version) = (stem[..at].to_owned(), version.to_string());
        Some(Self {
            provider,
            version,
            path: path.to_owned(),
            table: OnceLock::new(),
        })
    }
}
