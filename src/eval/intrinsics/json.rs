//! JSON, read and written in the order of its keys.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::eval::files::documents::{self, Booleans};
use crate::eval::state::MAX_STRING_BYTES;
use crate::eval::{Entry, Machine, ObjectId, ObjectKind, V, Val};
use crate::model::{Scalar, Symbol, TextPart};
use crate::source::Span;

const MAX_DEPTH: usize = 64;

/// `None` if the text is not known, or is no JSON.
pub fn parse(machine: &mut Machine<'_>, text: &Val) -> Option<Val> {
    let content = text
        .as_str()
        .filter(|text| machine.spend(text.len() / 64))?;
    let json: Json = serde_json::from_str(content).ok()?;
    if documents::is_whole_file(text)
        && let Some(placed) = documents::parse(machine, text, Booleans::TrueAndFalse)
    {
        return Some(placed);
    }
    Some(json.into_val(machine, &text.span))
}

enum Json {
    Null,
    Scalar(Scalar),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    fn into_val(self, machine: &mut Machine<'_>, span: &Span) -> Val {
        match self {
            Self::Null => Val::new(V::Null, span),
            Self::Scalar(scalar) => Val::new(V::Scalar(scalar), span),
            Self::List(items) => {
                let items = items
                    .into_iter()
                    .map(|item| Entry::certain(item.into_val(machine, span)))
                    .collect();
                machine.new_list(items, false, span)
            }
            Self::Object(members) => {
                let id = machine.new_object_id();
                for (key, member) in members {
                    let val = member.into_val(machine, span);
                    machine.set_field(id, &key.into(), span, val);
                }
                Val::new(V::Object(id), span)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(Json::Scalar(Scalar::Bool(value)))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(Json::Scalar(Scalar::Number(value as f64)))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(Json::Scalar(Scalar::Number(value as f64)))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
        Ok(Json::Scalar(Scalar::Number(value)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Scalar(Scalar::String(text.into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Json, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Json::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Json, A::Error> {
        let mut members = Vec::new();
        while let Some(member) = object.next_entry()? {
            members.push(member);
        }
        Ok(Json::Object(members))
    }
}

/// How a library lays out its JSON.
#[derive(Clone, Hash)]
pub struct Layout {
    pub comma: String,
    pub colon: String,
    /// For each level. With one, every member has a line of its own.
    pub indent: Option<String>,
    pub sorts_keys: bool,
    pub escapes_non_ascii: bool,
    /// A member whose value is undefined is left out.
    pub omits_undefined: bool,
}

impl Layout {
    pub fn compact() -> Self {
        Self {
            comma: ",".into(),
            colon: ":".into(),
            indent: None,
            sorts_keys: false,
            escapes_non_ascii: false,
            omits_undefined: false,
        }
    }
}

/// What [`write`] gave, with each known part as a writer that escapes more would have it.
pub fn escape_further(written: Val, escape: impl Fn(&str) -> String) -> Val {
    let escape_part = |part: &TextPart| match part {
        TextPart::Literal(text) => TextPart::Literal(escape(text).into()),
        hole => hole.clone(),
    };
    match (&written.kind, written.as_str()) {
        (_, Some(text)) => Val::string(escape(text), &written.span),
        (V::Text(parts), _) => Val::new(
            V::Text(parts.iter().map(escape_part).collect()),
            &written.span,
        ),
        _ => written,
    }
}

/// Text with a hole for each part that is not known.
pub fn write(machine: &mut Machine<'_>, val: &Val, layout: &Layout, span: &Span) -> Val {
    let mut writer = Writer {
        layout,
        parts: Vec::new(),
        text: String::new(),
        size: 0,
    };
    // Only a check of edits has a use for the text.
    let is_written = machine.wants_all_resources() && writer.value(machine, val, 0).is_some();
    machine.note_escape(val);
    machine.spend((writer.size + writer.text.len()) / 64);
    let is_secret = machine.holds_secret(val);
    let text = match (is_written, writer.parts.is_empty()) {
        (false, _) => machine.derive_strict(("json", layout), [val], span),
        (true, true) => Val::string(writer.text, span),
        (true, false) => {
            writer.flush();
            Val::new(V::Text(writer.parts.into()), span)
        }
    };
    if is_secret {
        machine.secret(&text)
    } else {
        text
    }
}

struct Writer<'a> {
    layout: &'a Layout,
    parts: Vec<TextPart>,
    /// What follows the last of `parts`.
    text: String,
    size: usize,
}

/// A member of an object, or with no key an entry of a list.
struct Member {
    key: Option<crate::ir::Name>,
    val: Val,
    /// Stands for what decides whether it is there.
    condition: Option<Symbol>,
}

impl Writer<'_> {
    fn flush(&mut self) {
        self.size += self.text.len();
        if !self.text.is_empty() {
            self.parts
                .push(TextPart::Literal(std::mem::take(&mut self.text).into()));
        }
    }

    fn hole(&mut self, what: impl std::hash::Hash) {
        self.flush();
        self.parts
            .push(TextPart::Hole(Symbol::strict((self.layout, what))));
    }

    fn escaped(&mut self, text: &str) {
        let quoted = serde_json::Value::from(text).to_string();
        for character in quoted[1..quoted.len() - 1].chars() {
            if character.is_ascii() || !self.layout.escapes_non_ascii {
                self.text.push(character);
                continue;
            }
            for unit in character.encode_utf16(&mut [0; 2]) {
                self.text.push_str(&format!("\\u{unit:04x}"));
            }
        }
    }

    fn quoted(&mut self, parts: &[TextPart]) {
        self.text.push('"');
        for part in parts {
            match part {
                TextPart::Literal(text) => self.escaped(text),
                TextPart::Hole(symbol) => self.hole(("escaped", symbol)),
            }
        }
        self.text.push('"');
    }

    fn new_line(&mut self, depth: usize) {
        if let Some(indent) = &self.layout.indent {
            self.text.push('\n');
            self.text.push_str(&indent.repeat(depth));
        }
    }

    /// `None` past a limit.
    fn value(&mut self, machine: &mut Machine<'_>, val: &Val, depth: usize) -> Option<()> {
        if depth > MAX_DEPTH || self.size + self.text.len() > MAX_STRING_BYTES || !machine.spend(1)
        {
            return None;
        }
        let val = machine.settle(val);
        match &val.kind {
            V::Missing | V::Undefined | V::Null => self.text.push_str("null"),
            V::Scalar(Scalar::String(text)) => self.quoted(&[TextPart::Literal(text.clone())]),
            V::Scalar(scalar) => self.text.push_str(&scalar.to_string()),
            V::Text(parts) => self.quoted(parts),
            V::List(_) => {
                let members = entries(machine, &val);
                self.members(machine, members, ['[', ']'], depth)?;
            }
            V::Object(id) if is_plain(machine, *id) => {
                let members = self.fields(machine, *id);
                self.members(machine, members, ['{', '}'], depth)?;
            }
            _ => self.hole(machine.symbol(&val)),
        }
        Some(())
    }

    fn fields(&self, machine: &mut Machine<'_>, id: ObjectId) -> Vec<Member> {
        let is_omitted = |val: &Val| match val.kind {
            V::Missing | V::Function(_) => true,
            V::Undefined => self.layout.omits_undefined,
            _ => false,
        };
        let mut members = Vec::new();
        for (key, field) in machine.heap[id].fields.clone() {
            let val = machine.settle(&field.val);
            let may_be_omitted = match val.kind {
                V::Choice(_) => true,
                V::Unknown(_) | V::External(_) => self.layout.omits_undefined,
                _ => false,
            };
            if !is_omitted(&val) {
                members.push(Member {
                    key: Some(key),
                    val,
                    condition: may_be_omitted.then(|| Symbol::of("is set")),
                });
            }
        }
        members.sort_by_key(|member| member.key.as_ref().map(|key| machine.rank_of_key(key)));
        if self.layout.sorts_keys {
            members.sort_by(|a, b| a.key.cmp(&b.key));
        }
        members
    }

    fn members(
        &mut self,
        machine: &mut Machine<'_>,
        members: Vec<Member>,
        [open, close]: [char; 2],
        depth: usize,
    ) -> Option<()> {
        self.text.push(open);
        let (mut has_certain, mut has_uncertain) = (false, false);
        for member in members {
            // Its comma and its key are there only if it is.
            if let Some(condition) = member.condition {
                self.hole((condition, &member.key, machine.symbol(&member.val)));
                has_uncertain = true;
                continue;
            }
            if has_certain {
                self.text.push_str(&self.layout.comma);
            } else if has_uncertain {
                self.hole("comma");
            }
            has_certain = true;
            self.new_line(depth + 1);
            if let Some(key) = member.key {
                self.quoted(&[TextPart::Literal(key)]);
                self.text.push_str(&self.layout.colon);
            }
            self.value(machine, &member.val, depth + 1)?;
        }
        if has_certain {
            self.new_line(depth);
        }
        self.text.push(close);
        Some(())
    }
}

fn is_plain(machine: &Machine<'_>, id: ObjectId) -> bool {
    let cell = &machine.heap[id];
    cell.rest.is_none()
        && cell.class.is_none()
        && cell.resource.is_none()
        && cell.kind == ObjectKind::Plain
}

fn entries(machine: &mut Machine<'_>, list: &Val) -> Vec<Member> {
    let mut members = Vec::new();
    for entry in machine.entries(list) {
        let condition = Symbol::of((machine.assumptions.symbol_of(&entry.when), entry.repeats));
        members.push(Member {
            key: None,
            condition: (!entry.is_certain()).then_some(condition),
            val: entry.val,
        });
    }
    members
}
