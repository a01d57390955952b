//! The lists and objects of a program, which values share and statements change.

use std::hash::Hash;
use std::ops::{Index, Range};
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Moment;
use crate::eval::val::{Class, Entry, Field, Literal, V, Val};
use crate::ir::{Mark, Name};
use crate::model::{Symbol, Unknown};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ListId(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectId(usize);

pub struct ListCell {
    pub entries: Vec<Entry>,
    pub is_computed: bool,
    /// Its keys are its values.
    pub is_set: bool,
    /// For another kind of sequence than the language's list, which only code that is not followed tells apart.
    pub mark: Option<Mark>,
    pub born: Moment,
    is_clobbered: bool,
    /// It has been written to since it was last sealed.
    is_written: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ObjectKind {
    #[default]
    Plain,
    Keywords,
    /// Made by an SDK that spells options in its own way. It holds the engine's names.
    Options,
    /// The inputs as such an SDK spells them. The names become the engine's when it is frozen.
    Inputs,
}

#[derive(Clone, Default)]
pub struct ObjectCell {
    pub kind: ObjectKind,
    pub fields: IndexMap<Name, Field, FxBuildHasher>,
    /// Present when the object is open: it may hold other keys.
    pub rest: Option<Unknown>,
    pub class: Option<Rc<Class>>,
    /// An index into the program's resources.
    pub resource: Option<usize>,
    pub born: Moment,
    is_clobbered: bool,
    is_written: bool,
}

/// The lists and the objects that were made in some stretch of time.
pub struct Cells {
    lists: Range<usize>,
    objects: Range<usize>,
}

/// A part of the heap that was changed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Touched {
    List(ListId),
    Field(ObjectId, Name),
    Rest(ObjectId),
}

/// A write to a cell from before the fence.
#[derive(Clone)]
pub struct Crossing {
    part: Touched,
    /// Stands for where in the cell it writes, and for all that the entries do not tell.
    pub how: Symbol,
    pub entries: Vec<Entry>,
}

/// Indexing reads a cell. Only the methods here change one.
#[derive(Default)]
pub struct Heap {
    lists: Vec<ListCell>,
    objects: Vec<ObjectCell>,
    /// While there is one, the changes to cells that were born by then are logged.
    watched: Option<Moment>,
    log: Vec<Touched>,
    /// While there is one, the changes to cells that were made before it are kept in `crossings`.
    fence: Option<Cells>,
    crossings: Vec<Crossing>,
    /// The cells that a resource or unread code was given, each with the first such place.
    sent_lists: FxHashMap<ListId, Span>,
    sent_objects: FxHashMap<ObjectId, Span>,
    /// What the program wrote to them afterwards.
    late_writes: IndexMap<Touched, Span, FxBuildHasher>,
}

impl Index<ListId> for Heap {
    type Output = ListCell;

    fn index(&self, id: ListId) -> &ListCell {
        &self.lists[id.0]
    }
}

impl Index<ObjectId> for Heap {
    type Output = ObjectCell;

    fn index(&self, id: ObjectId) -> &ObjectCell {
        &self.objects[id.0]
    }
}

impl Heap {
    fn list_mut(&mut self, id: ListId) -> &mut ListCell {
        let list = &mut self.lists[id.0];
        list.is_written = true;
        list
    }

    fn object_mut(&mut self, id: ObjectId) -> &mut ObjectCell {
        let object = &mut self.objects[id.0];
        object.is_written = true;
        object
    }

    /// None so far. [`Self::seal`] adds all that are made until then.
    pub fn next_cells(&self) -> Cells {
        Cells {
            lists: self.lists.len()..self.lists.len(),
            objects: self.objects.len()..self.objects.len(),
        }
    }

    /// Lets [`Self::is_intact`] tell whether anything writes to them from now on.
    pub fn seal(&mut self, mut cells: Cells) -> Cells {
        (cells.lists.end, cells.objects.end) = (self.lists.len(), self.objects.len());
        for list in &mut self.lists[cells.lists.clone()] {
            list.is_written = false;
        }
        for object in &mut self.objects[cells.objects.clone()] {
            object.is_written = false;
        }
        cells
    }

    pub fn is_intact(&self, cells: &Cells) -> bool {
        let mut lists = self.lists[cells.lists.clone()].iter();
        let mut objects = self.objects[cells.objects.clone()].iter();
        lists.all(|list| !list.is_written) && objects.all(|object| !object.is_written)
    }

    pub fn reserve_fields(&mut self, id: ObjectId, count: usize) {
        self.objects[id.0].fields.reserve(count);
    }

    /// Logs the changes to what was born by `start`. Gives what [`Self::end_watch`] needs.
    pub fn begin_watch(&mut self, start: Moment) -> (Option<Moment>, usize) {
        (self.watched.replace(start), self.log.len())
    }

    pub fn end_watch(&mut self, (outer, first): (Option<Moment>, usize)) -> Vec<Touched> {
        self.watched = outer;
        let touched = self.log.split_off(first);
        for part in &touched {
            self.touch(part.clone());
        }
        touched
    }

    /// Keeps the changes to all the cells so far. Gives what [`Self::end_fence`] needs.
    pub fn begin_fence(&mut self) -> (Option<Cells>, usize) {
        (self.fence.replace(self.next_cells()), self.crossings.len())
    }

    pub fn end_fence(&mut self, (outer, first): (Option<Cells>, usize)) -> Vec<Crossing> {
        self.fence = outer;
        let crossings = self.crossings.split_off(first);
        for crossing in &crossings {
            if self.is_before_fence(&crossing.part) {
                self.crossings.push(crossing.clone());
            }
        }
        crossings
    }

    fn is_before_fence(&self, part: &Touched) -> bool {
        self.fence.as_ref().is_some_and(|fence| match part {
            Touched::List(id) => id.0 < fence.lists.start,
            Touched::Field(id, _) | Touched::Rest(id) => id.0 < fence.objects.start,
        })
    }

    fn note_crossing(&mut self, part: Touched, how: impl Hash, entries: &[Entry]) {
        if self.is_before_fence(&part) {
            let (how, entries) = (Symbol::of(how), entries.to_vec());
            self.crossings.push(Crossing { part, how, entries });
        }
    }

    fn touch(&mut self, part: Touched) {
        let Some(start) = self.watched else { return };
        let born = match part {
            Touched::List(id) => self[id].born,
            Touched::Field(id, _) | Touched::Rest(id) => self[id].born,
        };
        if born <= start {
            self.log.push(part);
        }
    }

    pub fn note_sent(&mut self, val: &Val, reader: &Span) {
        match val.kind {
            V::List(id) => {
                self.sent_lists.entry(id).or_insert_with(|| reader.clone());
            }
            V::Object(id) if self[id].resource.is_none() => {
                self.sent_objects
                    .entry(id)
                    .or_insert_with(|| reader.clone());
            }
            _ => {}
        }
    }

    pub fn take_late_writes(&mut self) -> Vec<(Touched, Span)> {
        self.sent_lists.clear();
        self.sent_objects.clear();
        self.late_writes.drain(..).collect()
    }

    /// Handing a list to code that is not followed is no write of the program's.
    fn note_write_to_list(&mut self, id: ListId) {
        self.touch(Touched::List(id));
        if let Some(reader) = self.sent_lists.get(&id)
            && !self[id].is_clobbered
        {
            self.late_writes.insert(Touched::List(id), reader.clone());
        }
    }

    pub fn mark_list(&mut self, id: ListId, mark: Mark) {
        self.list_mut(id).mark = Some(mark);
    }
    pub fn add_list(&mut self, entries: Vec<Entry>, is_computed: bool, born: Moment) -> ListId {
        self.lists.push(ListCell {
            entries,
            is_computed,
            is_set: false,
            mark: None,
            born,
            is_clobbered: false,
            is_written: false,
        });
        ListId(self.lists.len() - 1)
    }

    /// The list that will be made next.
    pub fn next_list(&self) -> ListId {
        ListId(self.lists.len())
    }

    pub fn mark_computed_from(&mut self, first: ListId) {
        for list in &mut self.lists[first.0..] {
            list.is_computed = true;
        }
    }

    pub fn mark_as_set(&mut self, id: ListId) {
        self.list_mut(id).is_set = true;
    }

    pub fn insert_entries(&mut self, id: ListId, at: usize, added: Vec<Entry>) {
        self.list_mut(id).is_clobbered = false;
        self.splice(id, at..at, added);
    }

    /// Gives the entries that were taken out.
    pub fn splice(&mut self, id: ListId, gone: Range<usize>, added: Vec<Entry>) -> Vec<Entry> {
        self.note_write_to_list(id);
        self.note_crossing(Touched::List(id), &gone, &added);
        let list = self.list_mut(id);
        list.is_computed = true;
        list.entries.splice(gone, added).collect()
    }

    /// Changes what is known of some entries, where the program wrote nothing.
    pub fn merge_entries(&mut self, id: ListId, merged: Range<usize>, fewer: Vec<Entry>) {
        self.list_mut(id).entries.splice(merged, fewer);
    }

    pub fn set_entry(&mut self, id: ListId, index: usize, val: Val) {
        self.note_write_to_list(id);
        self.note_crossing(Touched::List(id), index, &[Entry::certain(val.clone())]);
        self.list_mut(id).entries[index].val = val;
    }

    /// Lets each entry stand anywhere, and only if `kept` holds. One that already may is left alone, unless `is_for_all`.
    pub fn loosen(&mut self, id: ListId, kept: Literal, is_for_all: bool) {
        self.touch(Touched::List(id));
        self.note_crossing(Touched::List(id), kept, &[]);
        let list = self.list_mut(id);
        list.is_computed = true;
        for entry in &mut list.entries {
            if is_for_all || !entry.repeats {
                entry.when.push(kept);
                entry.repeats = true;
            }
        }
    }

    /// False if nothing was added since it was last handed to code that is not followed.
    pub fn clobber_list(&mut self, id: ListId) -> bool {
        !std::mem::replace(&mut self.list_mut(id).is_clobbered, true)
    }

    /// False if nothing was written since it was last handed to code that is not followed.
    pub fn clobber_object(&mut self, id: ObjectId) -> bool {
        !std::mem::replace(&mut self.object_mut(id).is_clobbered, true)
    }

    pub fn add_object(&mut self, born: Moment) -> ObjectId {
        self.objects.push(ObjectCell {
            born,
            ..ObjectCell::default()
        });
        ObjectId(self.objects.len() - 1)
    }

    pub fn copy_object(&mut self, id: ObjectId, born: Moment) -> ObjectId {
        self.objects.push(ObjectCell {
            born,
            ..self[id].clone()
        });
        ObjectId(self.objects.len() - 1)
    }

    /// For an object that was just made.
    pub fn copy_fields(&mut self, id: ObjectId, original: ObjectId) {
        self.object_mut(id).fields = self[original].fields.clone();
    }

    /// For an object that no value refers to.
    pub fn take_object(&mut self, id: ObjectId) -> ObjectCell {
        std::mem::take(self.object_mut(id))
    }

    pub fn insert_field(&mut self, id: ObjectId, name: Name, field: Field) {
        if let Some(reader) = self.sent_objects.get(&id) {
            let written = Touched::Field(id, name.clone());
            self.late_writes.insert(written, reader.clone());
        }
        if self.is_before_fence(&Touched::Rest(id)) {
            self.note_crossing(
                Touched::Rest(id),
                &name,
                &[Entry::certain(field.val.clone())],
            );
        }
        if self.watched.is_some() {
            self.touch(Touched::Field(id, name.clone()));
        }
        let object = self.object_mut(id);
        object.is_clobbered = false;
        object.fields.insert(name, field);
    }

    /// Changes what is known of a field, where the program wrote nothing.
    pub fn revise_field(&mut self, id: ObjectId, position: usize, val: Val) {
        self.object_mut(id).fields[position].val = val;
    }

    pub fn remove_field(&mut self, id: ObjectId, name: &str) {
        self.object_mut(id).fields.shift_remove(name);
    }

    pub fn set_rest(&mut self, id: ObjectId, rest: Option<Unknown>) {
        self.touch(Touched::Rest(id));
        self.note_crossing(
            Touched::Rest(id),
            rest.as_ref().map(|rest| rest.symbol),
            &[],
        );
        self.object_mut(id).rest = rest;
    }

    pub fn set_kind(&mut self, id: ObjectId, kind: ObjectKind) {
        self.object_mut(id).kind = kind;
    }

    pub fn set_class(&mut self, id: ObjectId, class: &Rc<Class>) {
        self.object_mut(id).class = Some(Rc::clone(class));
    }

    pub fn set_resource(&mut self, id: ObjectId, resource: Option<usize>) {
        self.object_mut(id).resource = resource;
    }
}
