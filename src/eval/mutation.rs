//! Writes to values that are not known, and calls of their methods. Whatever is read from such a value afterwards
//! depends on them, which only a check of edits needs to know.

use std::hash::Hash;

use super::val::{V, Val};
use super::{Args, Machine};
use crate::ir::{Expr, ExprKind, Reach};
use crate::model::{Symbol, UnreadKind};

/// The functions of common packages that change their first argument.
const CHANGERS: [&str; 14] = [
    "assign",
    "defaults",
    "defaultsDeep",
    "delattr",
    "heappop",
    "heappush",
    "insort",
    "merge",
    "mergeWith",
    "pull",
    "remove",
    "set",
    "shuffle",
    "unset",
];

fn is_log_level(method: &str) -> bool {
    matches!(
        method,
        "debug" | "error" | "info" | "log" | "warn" | "warning"
    )
}

impl Machine<'_> {
    /// Whether a call that is not followed is known to leave its arguments alone. If not, notes what it may change.
    pub(super) fn only_reads(&mut self, function: &Val, reach: Reach, args: &Args) -> bool {
        let is_of_package = match &function.kind {
            V::External(external) => {
                if external
                    .path
                    .last()
                    .is_some_and(|name| CHANGERS.contains(&&**name))
                    && let Some(first) = args.vals().next()
                {
                    let call = self.derive(
                        "change",
                        [function].into_iter().chain(args.vals()),
                        &args.span,
                    );
                    let by = self.symbol(&call);
                    if matches!(first.kind, V::Unknown(_)) {
                        self.note_change(first, by);
                    }
                    return false;
                }
                external.path.last().is_none_or(|name| &**name != "delete")
            }
            kind => matches!(kind, V::Unknown(_)),
        };
        is_of_package && matches!(reach, Reach::Log | Reach::Result)
    }

    /// The unread code may look at what it made later on.
    pub(super) fn note_write_to_unread(&mut self, holder: &Val, key: &Val, val: &Val) {
        let is_own = matches!(holder.kind, V::Object(id) if self.heap[id].class.is_some() );
        if !is_own && self.is_from_unread_package(holder) {
            let (key, val, span) = (self.symbol(key), self.symbol(val), &key.span);
            self.note_unread(UnreadKind::Write, span, key, val);
        }
    }
    /// `result` is what a statement gave. A call that is not followed, and whose result is dropped, is made for its effect.
    pub(super) fn note_statement(&mut self, statement: &Expr, result: &Val) {
        if let ExprKind::Marked(_, inner) = &statement.kind {
            return self.note_statement(inner, result);
        }
        if self.wants_all_resources()
            && let ExprKind::Call(callee, _) = &statement.kind
            && let ExprKind::Member(parts) = &callee.kind
            && let V::Unknown(unknown) = &result.kind
            && result.span.range == statement.range
        {
            for holder in self.holders(&parts[0]) {
                // Whatever its name, it may add to what the unread code declares.
                if self.is_from_unread_package(&holder)
                    && !parts[1].as_str().is_some_and(is_log_level)
                {
                    let (span, subject) = (self.span(callee.range), Symbol::of(parts[1].as_str()));
                    self.note_unread(UnreadKind::Call, &span, subject, unknown.symbol);
                }
                // A function of a package, such as one that logs, is not taken to change the package.
                if !matches!(holder.kind, V::External(_)) {
                    self.note_change(&holder, unknown.symbol);
                }
            }
        }
    }

    /// Whatever changes an unknown part, under any name, changes what holds it.
    pub fn note_read_from(&mut self, part: &Val, holder: &Val) {
        if let (V::Unknown(part), V::Unknown(holder)) = (&part.kind, &holder.kind)
            && self.is_tracking()
        {
            self.changes.note_holder(part.symbol, holder.symbol);
        }
    }

    /// For a call of a method of what `place` gives.
    pub(super) fn note_method_result(
        &mut self,
        place: &Expr,
        receiver: &Val,
        name: &str,
        result: &Val,
    ) {
        if !self.is_tracking() {
            return;
        }
        if name == "get" {
            self.note_read_from(result, receiver);
        }
        let is_kept = !matches!(place.kind, ExprKind::Call(..));
        if !is_kept || !self.runtime().is_changing_method(name) {
            return;
        }
        for (_, leaf) in self.leaves(receiver) {
            let is_instance =
                self.is_from_unread_package(&leaf) && !self.has_own_method(&leaf, name);
            if is_instance || matches!(leaf.kind, V::Unknown(_)) {
                let by = self.symbol(result);
                self.note_change(&leaf, by);
            }
        }
    }

    /// For a write to a member of what `holder` gives. That also changes all that it lies in.
    pub(super) fn note_write_within(&mut self, holder: &Expr, key: &Val, val: &Val) {
        if !self.wants_all_resources() {
            return;
        }
        let mut holders = self.holders(holder);
        holders.retain(|holder| matches!(holder.kind, V::Unknown(_)));
        for holder in holders {
            self.note_write(&holder, key, val);
        }
    }

    /// For a write to a member of a value that is no known object or list.
    pub(super) fn note_write(&mut self, holder: &Val, key: &Val, val: &Val) {
        if !self.wants_all_resources() {
            return;
        }
        let by = (self.symbol(key), self.symbol(val));
        self.note_change(holder, by);
        if self.holds_code(val) {
            self.note_unread(UnreadKind::Definition, &key.span, by.0, by);
        } else if matches!(holder.kind, V::External(_) | V::Function(_)) {
            self.note_unread(UnreadKind::Write, &key.span, by.0, by);
        }
        // The members of a package are named by their paths, and not derived from it.
        if matches!(holder.kind, V::External(_)) {
            let member = self.member(holder, key, &key.span);
            self.note_change(&member, by);
        }
    }

    pub fn note_change(&mut self, val: &Val, by: impl Hash) {
        if !self.wants_all_resources() {
            return;
        }
        let by = Symbol::of((by, self.assumptions.symbol_of(&self.assumptions.after(0))));
        match &val.kind {
            V::Unknown(unknown) => {
                self.changes.note(unknown.symbol, by);
                for round in &mut self.rounds {
                    round.changed.push(unknown.symbol);
                }
            }
            V::External(external) => self.changes.note(Symbol::of(external), by),
            // An instance of a class that is not followed.
            V::Object(id) if self.heap[*id].resource.is_none() => {
                let rest = self.heap[*id].rest.as_ref().map(|rest| rest.derive(by));
                self.heap.set_rest(*id, rest);
            }
            _ => {}
        }
    }

    /// The alternatives of the last value on the way to `place` that can be looked up without a call.
    fn holders(&mut self, place: &Expr) -> Vec<Val> {
        match self.look_up_place(place) {
            Some((val, _)) => self
                .leaves(&val)
                .into_iter()
                .map(|(_, leaf)| leaf)
                .collect(),
            None => Vec::new(),
        }
    }

    /// Also says whether it is the value of the whole of `place`.
    fn look_up_place(&mut self, place: &Expr) -> Option<(Val, bool)> {
        match &place.kind {
            ExprKind::Name(name) => Some((self.peek(name, &self.span(place.range)), true)),
            ExprKind::This => Some((self.scopes.receiver(self.frame.scope)?.this.clone(), true)),
            ExprKind::Call(callee, _) => Some((self.look_up_place(callee)?.0, false)),
            ExprKind::Member(parts) => {
                let (holder, is_whole) = self.look_up_place(&parts[0])?;
                if is_whole
                    && let Some(key) = parts[1].as_str()
                    && let Some(member) = self.own_member(&holder, &key.into())
                {
                    return Some((member, true));
                }
                Some((holder, false))
            }
            _ => None,
        }
    }
}
