//! Declaring resources: the point at which evaluation turns into the model.

mod finish;
mod misplaced;
mod options;
mod spelling;

mod typed_objects;

use std::sync::Arc;

use super::passes::transforms;

use super::calls::Args;
use super::library::PULUMI;
use super::val::{External, V, Val};
use super::{Goal, Machine};
use crate::catalog::Query;
use crate::ir::{Block, BlockKind, Declaration, InstanceKey};
use crate::lang::python;
use crate::model::{
    Address, Answer, Instance, Key, Misplaced, Misplacement, Name, OptionName, Parent, Resource,
    Role, Route, Symbol, TypeInfo,
};
use crate::schema::{TypeName, camel_case, facts};
use crate::source::Span;

/// The parts of a declaration, in whatever language.
struct Parts {
    type_info: TypeInfo,
    role: Role,
    name: Val,
    /// Set where the resource is addressed by its block.
    instance: Option<Instance>,
    inputs: Val,
    options: Val,
}

pub(super) fn without_schema(token: &str, reason: impl Into<Arc<str>>) -> TypeInfo {
    TypeInfo {
        token: token.into(),
        schema: Err(reason.into()),
    }
}

impl Machine<'_> {
    pub(super) fn resource_symbol(&self, index: usize) -> Symbol {
        let resource = &self.registry.resources()[index];
        Symbol::of((resource.token(), resource.name.fingerprint()))
    }

    pub(super) fn input_symbol(&self, index: usize, name: &str) -> Option<Symbol> {
        // Only a check of edits compares it.
        if !matches!(self.request.goal, Goal::Resources) {
            return None;
        }
        let inputs = &self.registry.resources()[index].inputs;
        let field = inputs
            .field(name)
            .or_else(|| self.is_python().then(|| inputs.field(&camel_case(name)))?);
        field.map(|field| field.value.fingerprint())
    }

    pub(super) fn class_name(&self, external: &External) -> TypeName {
        let (package, class) = (
            external.package.to_string(),
            external.path.iter().map(|step| step.to_string()).collect(),
        );
        if self.is_python() {
            TypeName::Python { package, class }
        } else {
            TypeName::Node { package, class }
        }
    }

    /// `at` is where the type is named: the packages installed there decide its version.
    pub(super) fn look_up(
        &self,
        name: &TypeName,
        version: Option<&str>,
        at: &Span,
    ) -> (TypeInfo, Role) {
        let found = self.request.loader.catalog.find(&Query {
            name,
            folder: at.file.folder(),
            version,
        });
        let written = match name {
            TypeName::Token(token) | TypeName::Terraform { name: token, .. } => token.clone(),
            TypeName::Node { package, class } | TypeName::Python { package, class } => {
                format!("{package}:{}", class.join("."))
            }
        };
        let listed = facts::component(
            name,
            found.as_ref().ok().map(|found| found.schema.token.as_str()),
        );
        let token = found
            .as_ref()
            .map_or_else(
                |_| listed.map_or(written.as_str(), |listed| listed.token),
                |found| &found.schema.token,
            )
            .into();
        let role = match listed {
            Some(listed) => Role::PackagedComponent {
                runs_in_plugin: listed.runs_in_plugin.into(),
                forwards: listed
                    .forwards
                    .map(|known| known.map_or(Answer::Maybe, Answer::from)),
            },
            None if found.as_ref().is_ok_and(|found| found.schema.is_component) => {
                Role::PackagedComponent {
                    runs_in_plugin: Answer::Yes,
                    forwards: [Answer::Maybe; 2],
                }
            }
            None => Role::Custom,
        };
        (
            TypeInfo {
                token,
                schema: found.map_err(|missing| missing.to_string().into()),
            },
            role,
        )
    }

    pub(super) fn eval_declaration(&mut self, declaration: &Declaration, span: &Span) -> Val {
        let at = self.span(declaration.token_range);
        let (type_info, role) = match declaration.block.as_ref().map(|block| &block.kind) {
            Some(BlockKind::ModuleCall) => (
                without_schema(Address::MODULE, "a module call is not followed"),
                Role::ModuleCall,
            ),
            Some(BlockKind::Resource(provider)) => {
                let (name, version) = self.terraform.type_of(declaration, provider);
                self.look_up(&name, version.as_deref(), &at)
            }
            None => self.look_up(
                &TypeName::Token(declaration.token.to_string()),
                declaration.version.as_deref(),
                &at,
            ),
        };
        let [name, inputs, options] =
            [&declaration.name, &declaration.inputs, &declaration.options]
                .map(|part| self.eval(part));
        let of_block = declaration
            .block
            .as_ref()
            .map(|block| self.instance_of(block));
        let instance = self.new_object([], span);
        let resource = self.register(
            Parts {
                type_info,
                role,
                name,
                instance: of_block,
                inputs,
                options,
            },
            &instance,
            &Args {
                callee_span: at,
                ..Args::of([], span)
            },
        );
        for (key, range) in &declaration.stray_keys {
            if let Some(option) = OptionName::resembling(key) {
                let (key_span, how) = (self.span(*range), Misplacement::OutsideOptions);
                self.registry.note_misplaced(Misplaced {
                    resource,
                    option,
                    key: key.to_string(),
                    key_span,
                    how,
                });
            }
        }
        instance
    }

    fn instance_of(&mut self, block: &Block) -> Instance {
        let key = block.key.as_ref().map(|key| {
            let (InstanceKey::Index(expr) | InstanceKey::Text(expr)) = key;
            let val = self.eval(expr);
            let value = self.freeze(&val);
            match key {
                InstanceKey::Index(_) => Key::index(&value),
                InstanceKey::Text(_) => Key::Text(Name::of(&value)),
            }
        });
        Instance {
            label: Arc::clone(&block.label),
            key,
        }
    }

    /// Runs a constructor that the program does not define: a provider's class, a base class of the SDK, or
    /// an unknown one.
    pub(super) fn initialise_foreign(&mut self, constructor: &Val, instance: &Val, args: &Args) {
        let V::Object(id) = instance.kind else { return };
        let ordered = self
            .is_python()
            .then(|| self.as_node_arguments(constructor, args));
        if let Some(parts) = self.resource_parts(constructor, ordered.as_ref().unwrap_or(args)) {
            if parts.type_info.schema.is_err() && parts.role == Role::Custom {
                args.vals().for_each(|val| self.note_escape(val));
            }
            let is_local = matches!(parts.role, Role::LocalComponent { .. });
            self.register(parts, instance, args);
            // The SDK's constructor of a component calls this method.
            if is_local && !self.is_python() {
                let given = [2, 3, 1, 0].map(|index| self.arg(args, index));
                self.call_own_method(instance, "initialize", &Args::of(given, &args.callee_span));
            }
            return;
        }
        let built = match &constructor.kind {
            V::External(external) if !self.is_python() => {
                self.call_external(constructor, external, args)
            }
            V::External(external) if external.package.contains("pulumi") => {
                self.call_unknown(constructor, args, false)
            }
            _ => self.call_unknown(constructor, args, true),
        };
        self.open(id, self.as_unknown(&built));
    }

    fn resource_parts(&mut self, constructor: &Val, args: &Args) -> Option<Parts> {
        let external = if let V::External(external) = &constructor.kind {
            Some(external)
        } else {
            None
        };
        if let Some(external) = external.filter(|external| &*external.package == PULUMI) {
            return self.base_class_parts(&external.dotted(), args);
        }
        let (name, inputs) = (self.arg(args, 0), self.arg(args, 1));
        // Some components take their options after further arguments.
        let holder = (2..args.entries.len())
            .rev()
            .find(|index| self.has_path_option(&args.entries[*index].val));
        let options = self.arg(args, holder.unwrap_or(2));
        let Some(external) =
            external.filter(|external| !["", python::BUILTINS].contains(&&*external.package))
        else {
            let reason = format!(
                "the class `{}` is not followed",
                args.callee_span.text().chars().take(60).collect::<String>()
            );
            let type_info = without_schema(
                external
                    .map_or("resource".into(), |external| external.dotted())
                    .as_str(),
                reason,
            );
            return holder.map(|_| Parts {
                type_info,
                role: Role::Custom,
                name,
                instance: None,
                inputs,
                options,
            });
        };
        // This class is a `Function` that works out its own inputs.
        if &*external.package == "@pulumi/aws" && external.dotted() == "lambda.CallbackFunction" {
            let function = External {
                path: vec!["lambda".into(), "Function".into()],
                ..(**external).clone()
            };
            let (type_info, role) =
                self.look_up(&self.class_name(&function), None, &constructor.span);
            let built = self.call_unknown(constructor, &Args::of([inputs], &args.span), false);
            return Some(Parts {
                type_info,
                role,
                name,
                instance: None,
                inputs: built,
                options,
            });
        }
        let version = self.field(&options, "version");
        let (type_info, role) = self.look_up(
            &self.class_name(external),
            version.as_str().map(|version| &**version),
            &constructor.span,
        );
        let is_resource = type_info.schema.is_ok()
            || role != Role::Custom
            || holder.is_some()
            || (external.package.contains("pulumi") && args.entries.len() > 1);
        is_resource.then_some(Parts {
            type_info,
            role,
            name,
            instance: None,
            inputs,
            options,
        })
    }

    fn base_class_parts(&mut self, class: &str, args: &Args) -> Option<Parts> {
        let first = self.arg(args, 0);
        let token = first
            .as_key()
            .unwrap_or_else(|| format!("{:?}:component", self.symbol(&first)).into());
        let (type_info, role) = match class {
            "ComponentResource" if self.arg(args, 4).is_nullish() || args.entries.len() < 5 => (
                without_schema(&token, "it is a component"),
                Role::LocalComponent { is_followed: true },
            ),
            "ComponentResource" => (
                without_schema(&token, "it is a remote component"),
                Role::PackagedComponent {
                    runs_in_plugin: Answer::Maybe,
                    forwards: [Answer::Maybe; 2],
                },
            ),
            "CustomResource" => self.look_up(&TypeName::Token(token.to_string()), None, &args.span),
            "dynamic.Resource" => (
                without_schema(
                    "pulumi-nodejs:dynamic:Resource",
                    "a dynamic provider has no schema",
                ),
                Role::Custom,
            ),
            _ => return None,
        };
        let [name, inputs, options] = [1, 2, 3].map(|index| self.arg(args, index));
        // A component's arguments are not compared or checked, and can be large.
        let inputs = if matches!(role, Role::LocalComponent { .. }) {
            Val::undefined(&inputs.span)
        } else {
            inputs
        };
        Some(Parts {
            type_info,
            role,
            name,
            instance: None,
            inputs,
            options,
        })
    }

    fn register(&mut self, parts: Parts, instance: &Val, args: &Args) -> usize {
        let index = self.registry.resources().len();
        let (parent, parents) = self.parent_of(&parts.options);
        let inputs = match self.settle(&parts.inputs) {
            inputs if inputs.is_nullish() => self.new_object([], &args.callee_span),
            inputs => inputs,
        };
        let name = self.freeze(&parts.name);
        let token = Arc::clone(&parts.type_info.token);
        let address = match parts.instance {
            Some(instance) => Address::Block {
                modules: Vec::new(),
                token,
                instance,
            },
            None => Address::Urn {
                parents,
                token,
                name: Name::of(&name),
            },
        };
        let mut resource = Resource {
            language: self.frame.module.language,
            address,
            name,
            span: args.callee_span.clone(),
            declaration: args.span.clone(),
            callers: self.callers.clone(),
            inputs: self.freeze(&inputs),
            options: self.read_options(&parts.options, parent, Route::Direct),
            parent,
            is_speculative: self.sweep.is_running(),
            is_conditional: self.assumptions.len() > usize::from(self.sweep.is_running()),
            is_double: false,
            is_incomplete: self.budget.has_skipped_code(),
            type_info: parts.type_info,
            role: parts.role,
        };
        spelling::conform(&mut resource);
        self.note_misplaced(index, &resource, &parts.options);
        self.registry.add_resource(resource);
        self.sweep.note_resource();
        transforms::note_transforms(self, index, &parts.options);
        if let V::Object(id) = instance.kind {
            self.heap.set_resource(id, Some(index));
        }
        index
    }

    /// The parent's index, and the ancestors as a URN lists them.
    fn parent_of(&mut self, options: &Val) -> (Option<usize>, Vec<Parent>) {
        let parent = self.field(options, "parent");
        if let V::Object(id) = parent.kind
            && let Some(index) = self.heap[id].resource
        {
            return (
                Some(index),
                self.registry.resources()[index].address.lineage(),
            );
        }
        if parent.is_nullish() {
            (None, Vec::new())
        } else {
            (None, vec![Parent::Unknown])
        }
    }

    /// Once a component's constructor has ended, it is known what became of the options that it was given.
    pub(super) fn finish_component(&mut self, instance: &Val, args: &Args) {
        let V::Object(id) = instance.kind else { return };
        let Some(index) = self.heap[id].resource.filter(|index| {
            matches!(
                self.registry.resources()[*index].role,
                Role::LocalComponent { .. }
            )
        }) else {
            return;
        };
        let holders: Vec<Val> = args
            .vals()
            .flat_map(|val| self.option_holders(val))
            .collect();
        for holder in holders {
            let given = self.read_paths(&holder, Route::Direct).0;
            let paths = &mut self.registry.resources_mut()[index].options.paths;
            let unseen: Vec<_> = given
                .into_iter()
                .filter(|entry| paths.iter().all(|known| known.span != entry.span))
                .collect();
            paths.extend(unseen);
        }
        let has_paths = !self.registry.resources()[index].options.paths.is_empty();
        let kept = if has_paths {
            self.strings_in(instance)
        } else {
            Vec::new()
        };
        let component = &mut self.registry.resources_mut()[index];
        // Options that are kept in a field may be used by a method that other code calls.
        component.role = Role::LocalComponent {
            is_followed: !component
                .options
                .paths
                .iter()
                .any(|entry| kept.contains(&entry.span)),
        };
        if !args.callee_span.text().is_empty() {
            component.span = args.callee_span.clone();
        }
    }

    /// `None` when it cannot be told.
    pub(super) fn is_resource_of_class(
        &mut self,
        val: &Val,
        class: &External,
        at: &Span,
    ) -> Option<bool> {
        let wanted = self.look_up(&self.class_name(class), None, at).0;
        wanted.schema.as_ref().ok()?;
        match val.kind {
            V::Object(id) => {
                Some(self.registry.resources()[self.heap[id].resource?].token() == &*wanted.token)
            }
            _ => self.transforms.is_probe_of_type(val, &wanted.token),
        }
    }
}
