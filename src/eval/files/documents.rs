//! Text that a program parses as data.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::eval::{Entry, Machine, V, Val};
use crate::model::{Origin, Scalar};
use crate::source::{SourceFile, Span};
use crate::syntax::data::{Data, DataKind, read_data};

/// Where the parsers of indented data differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Booleans {
    TrueAndFalse,
    /// Also `yes`, `no`, `on` and `off`.
    AlsoWords,
}

/// Reads one document, as pulint reads a stack file. `None` if the text is not known, or does not parse.
pub fn parse(machine: &mut Machine<'_>, text: &Val, booleans: Booleans) -> Option<Val> {
    let content = text.as_str()?;
    // A tag of the program's own may mean anything.
    if !machine.spend(content.len() / 64) || content.contains(": !") || content.contains("- !") {
        return None;
    }
    let is_whole_file = is_whole_file(text);
    let file = match is_whole_file {
        true => Arc::clone(&text.span.file),
        false => SourceFile::new("", &**content),
    };
    let mut reader = Reader {
        file: &file,
        place: (!is_whole_file).then_some(&text.span),
        booleans,
        anchors: FxHashMap::default(),
    };
    Some(reader.read(machine, &read_data(&file).ok()?))
}

/// Whether the text is that of the file that it lies in, so that its parts can have places of their own.
pub fn is_whole_file(text: &Val) -> bool {
    text.as_str()
        .is_some_and(|content| **content == *text.span.file.text)
}

/// A list of the documents that lines of `---` divide.
pub fn parse_all(machine: &mut Machine<'_>, text: &Val, booleans: Booleans) -> Option<Val> {
    let mut pieces = vec![String::new()];
    for line in text.as_str()?.split_inclusive('\n') {
        match line.strip_prefix("---") {
            Some(rest) if rest.trim().is_empty() => pieces.push(String::new()),
            Some(_) => return None,
            None => pieces.last_mut()?.push_str(line),
        }
    }
    let mut documents = Vec::new();
    for (nth, piece) in pieces.into_iter().enumerate() {
        let document = parse(machine, &Val::string(piece, &text.span), booleans)?;
        if nth > 0 || !document.is_nullish() {
            documents.push(Entry::certain(document));
        }
    }
    Some(machine.new_list(documents, true, &text.span))
}

struct Reader<'a> {
    file: &'a Arc<SourceFile>,
    /// For text that is no file of its own.
    place: Option<&'a Span>,
    booleans: Booleans,
    anchors: FxHashMap<&'a str, Val>,
}

impl<'a> Reader<'a> {
    fn span(&self, range: crate::source::Range) -> Span {
        self.place.cloned().unwrap_or_else(|| self.file.span(range))
    }

    fn read(&mut self, machine: &mut Machine<'_>, data: &Data) -> Val {
        let (span, written) = (self.span(data.range), self.file.slice(data.range));
        let val = match &data.kind {
            DataKind::Null => Val::new(V::Null, &span),
            DataKind::Scalar(scalar) => Val::new(V::Scalar(self.scalar(scalar, written)), &span),
            DataKind::List(items) => {
                let items = items
                    .iter()
                    .map(|item| Entry::certain(self.read(machine, item)))
                    .collect();
                machine.new_list(items, true, &span)
            }
            DataKind::Map(_) => self.mapping(machine, data, &span),
            DataKind::Alias | DataKind::Opaque => {
                let anchored = written
                    .strip_prefix('*')
                    .and_then(|name| self.anchors.get(name));
                anchored
                    .cloned()
                    .unwrap_or_else(|| Val::unknown(&self.file.text, Origin::File, &span))
            }
        };
        if let Some(name) = self.anchor_of(data) {
            self.anchors.insert(name, val.clone());
        }
        val
    }

    fn anchor_of(&self, data: &Data) -> Option<&'a str> {
        const MAX_ANCHOR_BYTES: usize = 200;
        let before = self.file.text.get(..data.range.start as usize)?.trim_end();
        let near = before.get(before.len().saturating_sub(MAX_ANCHOR_BYTES)..)?;
        near.rsplit(char::is_whitespace).next()?.strip_prefix('&')
    }

    fn scalar(&self, scalar: &Scalar, written: &str) -> Scalar {
        match written {
            _ if self.booleans == Booleans::TrueAndFalse => scalar.clone(),
            "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Scalar::Bool(true),
            "no" | "No" | "NO" | "off" | "Off" | "OFF" => Scalar::Bool(false),
            _ => scalar.clone(),
        }
    }

    /// A mapping's own keys win over merged ones, and an earlier merged mapping over a later one.
    fn mapping(&mut self, machine: &mut Machine<'_>, data: &Data, span: &Span) -> Val {
        let id = machine.new_object_id();
        let mut own = Vec::new();
        for entry in data.entries() {
            let val = self.read(machine, &entry.value);
            if &*entry.key != "<<" {
                own.push((entry, val));
                continue;
            }
            for merged in machine.known_items(&val).unwrap_or(vec![val]).iter().rev() {
                machine.spread(id, merged);
            }
        }
        for (entry, val) in own {
            machine.set_field(id, &entry.key, &self.span(entry.key_range), val);
        }
        Val::new(V::Object(id), span)
    }
}
