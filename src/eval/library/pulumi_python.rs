//! The Python SDKs: their names and signatures, turned into those that the evaluator knows.

use super::PULUMI;
use crate::eval::Machine;
use crate::eval::calls::Args;
use crate::eval::passes::transforms;
use crate::eval::state::ObjectKind;
use crate::eval::val::{Entry, External, V, Val};
use crate::ir::Name;
use crate::model::{OptionName, Route};
use crate::schema::camel_case;

/// The engine's name for an attribute of `ResourceOptions`, an alias or a transform's argument.
pub fn engine_name(name: &str) -> Name {
    match OptionName::resembling(name) {
        // In Python the engine's own spelling is a misspelling, and must stay apart from the right one.
        Some(option) if name == option.key() => name.to_lowercase().into(),
        Some(option) if camel_case(name) != option.key() => name.into(),
        _ => camel_case(name).into(),
    }
}

impl Machine<'_> {
    /// Calls a class of a package, if it is one whose instances matter.
    pub(super) fn python_class(
        &mut self,
        class: &Val,
        external: &External,
        args: &Args,
    ) -> Option<Val> {
        let name = external
            .path
            .last()
            .filter(|name| name.starts_with(char::is_uppercase))?;
        let fields: &[&str] = match (&*external.package == PULUMI, &**name) {
            (true, "ResourceOptions") => &[
                "parent",
                "depends_on",
                "protect",
                "provider",
                "providers",
                "delete_before_replace",
                "ignore_changes",
            ],
            (true, "Alias") => &["name", "type_", "parent"],
            (true, "ResourceTransformationResult" | "ResourceTransformResult") => {
                &["props", "opts"]
            }
            (true, "Config") => {
                let args = self.in_order(args, &["name"]);
                return Some(self.new_config(&args));
            }
            (false, _)
                if external.package.contains("pulumi")
                    && (name.ends_with("Args") || name.ends_with("ArgsDict")) =>
            {
                let fields = self.python_function("dict", args)?;
                return Some(self.marked(
                    fields,
                    if name.ends_with("Dict") {
                        ObjectKind::Plain
                    } else {
                        ObjectKind::Inputs
                    },
                ));
            }
            _ => {
                let is_resource = external.package.contains("pulumi")
                    || args.vals().any(|val| self.has_path_option(val));
                return is_resource.then(|| self.construct(class, args));
            }
        };
        let (positional, keywords) = self.split_keywords(args);
        let options = self.new_object([], &args.span);
        let options = self.marked(options, ObjectKind::Options);
        if let (V::Object(id), V::Object(given)) = (&options.kind, &keywords.kind) {
            self.heap.set_rest(*id, self.heap[*given].rest.clone());
        }
        let placed = fields
            .iter()
            .zip(&positional.entries)
            .map(|(name, entry)| (Val::string(*name, &entry.val.span), entry.val.clone()));
        let named = self
            .written_fields(&keywords)
            .into_iter()
            .map(|(name, field)| (Val::string(name, &field.key_span), field.val));
        for (key, val) in placed.chain(named).collect::<Vec<_>>() {
            // `None` is the default of each, and does not win in a merge.
            let val = self.each(&val, &mut |_, leaf| {
                if leaf.is_nullish() {
                    Val::new(V::Missing, &leaf.span)
                } else {
                    leaf.clone()
                }
            });
            self.set_member(&options, &key, &val);
        }
        Some(options)
    }

    /// The arguments of a constructor, in the order of the Node SDK.
    pub(in crate::eval) fn as_node_arguments(&mut self, constructor: &Val, args: &Args) -> Args {
        if let V::External(external) = &constructor.kind
            && &*external.package == PULUMI
        {
            let first = if external.dotted().starts_with("dynamic") {
                "provider"
            } else {
                "t"
            };
            let mut ordered = self.in_order(args, &[first, "name", "props", "opts", "remote"]);
            ordered.entries.pop_if(|remote| {
                remote.val.is_nullish() || matches!(remote.val.kind, V::Unknown(_))
            });
            return ordered;
        }
        let (named, keywords) = self.arguments_named(args, &["resource_name", "args", "opts"], 3);
        let Ok([name, second, mut options]) = <[Val; 3]>::try_from(named) else {
            return args.clone();
        };
        let inputs = self.marked_inputs(keywords, &second, &mut options, args);
        Args {
            entries: [name, inputs, options].map(Entry::certain).into(),
            ..args.clone()
        }
    }

    /// The second argument is the options in `(name, opts, **inputs)`, and the inputs in `(name, args, opts)`.
    fn marked_inputs(
        &mut self,
        keywords: Val,
        second: &Val,
        options: &mut Val,
        args: &Args,
    ) -> Val {
        let is_placed = self.split_keywords(args).0.entries.len() > 1;
        let has_keywords = !self.written_fields(&keywords).is_empty();
        let is_options = self.kind_of(second) == Some(ObjectKind::Options);
        let may_be_options = is_options || has_keywords || self.has_path_option(second);
        if is_placed
            && may_be_options
            && (options.is_nullish() || matches!(options.kind, V::Unknown(_)))
        {
            *options = second.clone();
        } else if is_placed && !second.is_nullish()
            || self.kind_of(second) == Some(ObjectKind::Inputs)
        {
            return second.clone();
        } else if let (V::Object(id), false) = (
            &keywords.kind,
            second.is_nullish() || matches!(second.kind, V::Unknown(_)),
        ) {
            // Some resources have an input of this name.
            self.set_field(*id, &"args".into(), &second.span, second.clone());
        }
        self.marked(keywords, ObjectKind::Inputs)
    }

    pub(super) fn python_pulumi_function(&mut self, name: &str, args: &Args) -> Option<Val> {
        let span = &args.span;
        let shared = match name {
            "ResourceOptions.merge" => {
                let args = self.in_order(args, &["opts1", "opts2"]);
                return self.pulumi_function("mergeOptions", &args);
            }
            "Output.all" => {
                let (positional, keywords) = self.split_keywords(args);
                return Some(if positional.entries.is_empty() {
                    self.shallow_copy(&keywords)
                } else {
                    self.new_list(positional.entries, false, span)
                });
            }
            "Output.format" => {
                return self
                    .formatted_in_python(args.entries.first()?.val.as_str()?, &args.after(1));
            }
            "runtime.register_stack_transformation" => {
                return Some(transforms::register_stack_transform(
                    self,
                    args,
                    Route::Transformation,
                ));
            }
            "runtime.register_resource_transform" | "runtime.register_stack_transform" => {
                return Some(transforms::register_stack_transform(
                    self,
                    args,
                    Route::Transform,
                ));
            }
            "set" => return self.python_function("setattr", args),
            "get" => return self.python_function("getattr", args),
            "export" => return Some(Val::undefined(span)),
            "Output.from_input" | "Output.unsecret" => "output",
            "Output.secret" => "secret",
            "Output.concat" => "concat",
            "get_stack" => "getStack",
            "get_project" => "getProject",
            _ => return None,
        };
        self.pulumi_function(shared, args)
    }
}
