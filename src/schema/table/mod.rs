//! The one format that every schema is held in: a sorted index and deflated blocks, each inflated on first use.

mod codec;
mod merge;
mod write;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::ResourceSchema;
use super::package::PackageInfo;
use codec::Decoder;

const MAGIC: &[u8] = b"pulint-table\0";
/// Raise this with any change to the layout, and keep reading the earlier formats: users store tables.
pub const TABLE_FORMAT: usize = 2;
const MAX_INFLATED_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error("not a pulint table")]
    NotATable,
    #[error("table format {0}, but this pulint reads 1 to {TABLE_FORMAT}; import the schema again")]
    Format(usize),
    #[error("the table is damaged")]
    Damaged,
}

pub struct Table {
    info: PackageInfo,
    bytes: Cow<'static, [u8]>,
    index: Section<String>,
    blocks: Vec<Block>,
}

struct Section<T> {
    range: Range<usize>,
    content: OnceLock<Option<T>>,
}

struct Block {
    /// The positions in the index of the resources that the block holds.
    positions: Range<usize>,
    section: Section<Vec<ResourceSchema>>,
}

/// One line of the index.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub token: &'a str,
    pub node_class: &'a str,
    pub python_class: &'a str,
    aliases: &'a str,
    position: usize,
}

impl<'a> Entry<'a> {
    fn new(position: usize, line: &'a str) -> Self {
        let mut fields = line.split('\t');
        let mut field = || fields.next().unwrap_or_default();
        let (token, node_class, python_class, aliases) = (field(), field(), field(), field());
        let python_class = if python_class.is_empty() {
            node_class
        } else {
            python_class
        };
        Self {
            token,
            node_class,
            python_class,
            aliases,
            position,
        }
    }

    /// Earlier tokens of the same type, without those that name another version of an API.
    pub fn former_tokens(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.aliases.split_whitespace()
    }
}

impl Table {
    pub fn is_table(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Reads the header only.
    pub fn open(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self, TableError> {
        let bytes = bytes.into();
        let mut decoder = Decoder {
            rest: bytes.strip_prefix(MAGIC).ok_or(TableError::NotATable)?,
        };
        let format = decoder.number().ok_or(TableError::Damaged)?;
        if !(1..=TABLE_FORMAT).contains(&format) {
            return Err(TableError::Format(format));
        }
        let info = decoder.info().ok_or(TableError::Damaged)?;
        let index_length = decoder.number().ok_or(TableError::Damaged)?;
        let sizes = decoder
            .list(|decoder| Some((decoder.number()?, decoder.number()?)))
            .ok_or(TableError::Damaged)?;

        let advance = |next: &mut usize, length: usize| {
            let start = std::mem::replace(next, next.saturating_add(length));
            start..*next
        };
        let (mut offset, mut position) = (bytes.len() - decoder.rest.len(), 0);
        let index = Section {
            range: advance(&mut offset, index_length),
            content: OnceLock::new(),
        };
        let block = |(count, length)| Block {
            positions: advance(&mut position, count),
            section: Section {
                range: advance(&mut offset, length),
                content: OnceLock::new(),
            },
        };
        let blocks = sizes.into_iter().map(block).collect();
        if offset != bytes.len() {
            return Err(TableError::Damaged);
        }
        Ok(Self {
            info,
            bytes,
            index,
            blocks,
        })
    }

    pub fn info(&self) -> &PackageInfo {
        &self.info
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn resource_count(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.positions.end)
    }

    /// In the order of their tokens. A damaged index has none.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.index()
            .lines()
            .enumerate()
            .map(|(position, line)| Entry::new(position, line))
    }

    /// The entries that have a token or class ending in `name`, found without splitting the others.
    pub fn entries_named(&self, name: &str) -> Vec<Entry<'_>> {
        let index = self.index();
        let (mut position, mut counted) = (0, 0);
        let entry_at = |at: usize| {
            let start = index[..at].rfind('\n').map_or(0, |end| end + 1);
            position += memchr::memchr_iter(b'\n', &index.as_bytes()[counted..start]).count();
            counted = start;
            Entry::new(position, index[start..].lines().next().unwrap_or_default())
        };
        memchr::memmem::find_iter(index.as_bytes(), &format!("{name}\t"))
            .map(entry_at)
            .collect()
    }

    fn index(&self) -> &str {
        let index = self
            .index
            .content
            .get_or_init(|| String::from_utf8(self.inflate(&self.index.range)?).ok());
        index.as_deref().unwrap_or_default()
    }

    /// `None` if the block is damaged.
    pub fn resource(&self, entry: &Entry<'_>) -> Option<ResourceSchema> {
        let block = self.blocks.get(
            self.blocks
                .partition_point(|block| block.positions.end <= entry.position),
        )?;
        let resources = block
            .section
            .content
            .get_or_init(|| self.decode(block))
            .as_ref()?;
        let resource = resources.get(entry.position.checked_sub(block.positions.start)?)?;
        Some(ResourceSchema {
            token: entry.token.to_owned(),
            ..resource.clone()
        })
    }

    /// Checks every section, for a file whose damage the user should hear of at once.
    pub fn verify(&self) -> Result<(), TableError> {
        let whole = |block: &Block| {
            self.decode(block)
                .is_some_and(|found| found.len() == block.positions.len())
        };
        let intact =
            self.entries().count() == self.resource_count() && self.blocks.iter().all(whole);
        if intact {
            Ok(())
        } else {
            Err(TableError::Damaged)
        }
    }

    fn decode(&self, block: &Block) -> Option<Vec<ResourceSchema>> {
        Decoder {
            rest: &self.inflate(&block.section.range)?,
        }
        .block()
    }

    fn inflate(&self, range: &Range<usize>) -> Option<Vec<u8>> {
        let deflated = self.bytes.get(range.clone())?;
        miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(deflated, MAX_INFLATED_BYTES).ok()
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Table({} {})", self.info.name, self.info.version)
    }
}
