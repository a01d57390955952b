//! Classes whose attributes are the members of an enum. A member stands for its value.

use std::rc::Rc;

use super::val::Class;
use super::{Args, Machine, V, Val};
use crate::ir::Name;
use crate::source::Span;

impl Machine<'_> {
    /// `value_of` may give a member another value, from its name, its number and what is written.
    pub fn define_enum(&mut self, class: &Rc<Class>, value_of: &dyn Fn(&str, usize, &Val) -> Val) {
        for (position, (name, field)) in self.heap[class.statics]
            .fields
            .clone()
            .into_iter()
            .enumerate()
        {
            if name.starts_with('_') || matches!(field.val.kind, V::Function(_) | V::Class(_)) {
                continue;
            }
            let val = value_of(&name, position + 1, &field.val);
            self.library
                .enum_members
                .insert(val.span.clone(), (Rc::clone(class), name));
            self.heap.revise_field(class.statics, position, val);
        }
    }

    /// `None` for any other value than an enum with members.
    pub fn enum_members(&self, class: &Val) -> Option<Vec<(Name, Val)>> {
        let V::Class(class) = &class.kind else {
            return None;
        };
        let mut members = Vec::new();
        for (name, field) in &self.heap[class.statics].fields {
            if self
                .enum_member(&field.val)
                .is_some_and(|(own, _)| Rc::ptr_eq(own, class))
            {
                members.push((name.clone(), field.val.clone()));
            }
        }
        (!members.is_empty()).then_some(members)
    }

    /// Its enum and its name.
    pub fn enum_member(&self, val: &Val) -> Option<&(Rc<Class>, Name)> {
        if self.library.enum_members.is_empty() {
            return None;
        }
        self.library.enum_members.get(&val.span)
    }

    /// A method or a property that the enum gives to its members.
    pub fn enum_method(&mut self, member: &Val, name: &str, span: &Span) -> Option<Val> {
        let class = Rc::clone(&self.enum_member(member)?.0);
        self.method(&class, member, name, false, span)
    }

    /// What calling an enum gives: the member that has a value.
    pub(super) fn enum_member_with(&mut self, class: &Val, args: &Args) -> Option<Val> {
        let members = self.enum_members(class)?;
        let wanted = self.arg(args, 0);
        Some(self.each(&wanted, &mut |this, wanted| {
            let key = wanted.as_key();
            match members
                .iter()
                .find(|(_, val)| key.is_some() && val.as_key() == key)
            {
                Some((_, member)) => member.clone(),
                None => this.derive("member with", [wanted, class], &args.span),
            }
        }))
    }
}
