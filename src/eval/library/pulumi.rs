//! The functions of Pulumi's SDK.

use crate::eval::Machine;
use crate::eval::calls::Args;
use crate::eval::passes::transforms;
use crate::eval::state::ObjectKind;
use crate::eval::val::{V, Val};
use crate::model::Route;
use crate::source::Span;

/// The options whose lists `mergeOptions` joins.
const JOINED_OPTIONS: [&str; 7] = [
    "ignoreChanges",
    "replaceOnChanges",
    "aliases",
    "transforms",
    "transformations",
    "dependsOn",
    "additionalSecretOutputs",
];

impl Machine<'_> {
    pub(super) fn pulumi_function(&mut self, name: &str, args: &Args) -> Option<Val> {
        let span = &args.span;
        Some(match name {
            "output" | "all" | "unsecret" | "Output.create" => self.arg(args, 0),
            "secret" => {
                let content = self.arg(args, 0);
                self.secret(&content)
            }
            "concat" => args.vals().fold(Val::string("", span), |text, part| {
                self.concat(&text, part, span)
            }),
            "mergeOptions" => {
                let (first, second) = (self.arg(args, 0), self.arg(args, 1));
                self.merge_options(&first, &second, span)
            }
            "getStack" | "runtime.getStack" => self.stack_name(span),
            "getProject" | "runtime.getProject" => Val::string(self.request.project_name?, span),
            "runtime.registerStackTransformation" => {
                transforms::register_stack_transform(self, args, Route::Transformation)
            }
            "runtime.registerResourceTransform" | "runtime.registerStackTransform" => {
                transforms::register_stack_transform(self, args, Route::Transform)
            }
            _ => return None,
        })
    }

    pub(in crate::eval) fn merge_options(&mut self, first: &Val, second: &Val, span: &Span) -> Val {
        let id = self.new_object_id();
        if self.is_python() {
            self.heap.set_kind(id, ObjectKind::Options);
        }
        self.spread(id, first);
        self.spread(id, second);
        for option in JOINED_OPTIONS {
            let Some((name, key_span)) = self.heap[id]
                .fields
                .get_key_value(option)
                .map(|(name, field)| (name.clone(), field.key_span.clone()))
            else {
                continue;
            };
            let lists = [self.field(first, option), self.field(second, option)];
            let entries = lists.iter().flat_map(|list| self.entries(list)).collect();
            let joined = self.new_list(entries, true, &lists[1].span);
            self.set_field(id, &name, &key_span, joined);
        }
        Val::new(V::Object(id), span)
    }
}
