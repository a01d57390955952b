//! The parts of a class that shape it in ways that are not followed.

use super::definitions::{base_word, decorator_word};
use super::{Lowering, children, field_children};
use crate::ir::{Expr, ExprKind};
use crate::lang::sdk_reach::lists;
use crate::syntax::{self, Fields, Node, range};

/// The decorators and bases whose meaning is known, or that have none for a deployment.
const FOLLOWED: &str = "ABC ABCMeta BaseModel Enum Generic IntEnum NamedTuple Protocol StrEnum TypedDict dataclass define
    final frozen input_type int object output_type runtime_checkable str total_ordering unique";

/// The methods that Python calls by itself, and that may do more than give a value.
const HOOKS: &str =
    "__aenter__ __aexit__ __attrs_post_init__ __enter__ __exit__ __getattr__ __getitem__
    __init_subclass__ __iter__ __new__ __set__ __setattr__ __setitem__";

impl Lowering<'_> {
    /// `parent` is the base that is followed.
    pub(super) fn unfollowed_parts(
        &mut self,
        class: Node<'_>,
        parent: Option<Node<'_>>,
    ) -> Vec<Expr> {
        let mut parts = Vec::new();
        let around = class
            .parent()
            .filter(|around| around.kind() == "decorated_definition");
        for part in around.map(children).unwrap_or_default() {
            if part.kind() == "decorator"
                && (!lists(FOLLOWED, decorator_word(self.text(part)))
                    || self.is_own_decorator(part))
                && let Some(decorator) = part.named_child(0)
            {
                parts.push(self.expression(decorator));
            }
        }
        for base in field_children(class, "superclasses") {
            let base = match base.kind() {
                "keyword_argument" if self.field_text(base, "name") != "metaclass" => continue,
                "keyword_argument" => base.field("value").unwrap_or(base),
                _ => base,
            };
            if Some(base) != parent && !lists(FOLLOWED, base_word(self.text(base))) {
                parts.push(self.expression(base));
            }
        }
        for member in field_children(class, "body") {
            let is_unfollowed = match member.kind() {
                "if_statement" | "for_statement" | "try_statement" | "while_statement"
                | "with_statement" => true,
                "expression_statement" => {
                    member
                        .named_child(0)
                        .is_some_and(|first| match first.kind() {
                            "assignment" => first
                                .field("left")
                                .is_some_and(|target| target.kind() != "identifier"),
                            kind => matches!(kind, "call" | "augmented_assignment"),
                        })
                }
                _ => {
                    let definition = member.field("definition").unwrap_or(member);
                    lists(HOOKS, self.field_text(definition, "name"))
                }
            };
            if is_unfollowed || self.converts_fields(member) {
                parts.push(self.as_written(member));
            }
        }
        parts
    }

    /// Whether it is the configuration of a model, with a setting that changes what the fields are given.
    fn converts_fields(&self, member: Node<'_>) -> bool {
        const SETTINGS: [&str; 5] = [
            "alias_generator",
            "anystr_",
            "str_strip_",
            "str_to_",
            "use_enum_values",
        ];
        let text = self.text(member);
        (text.starts_with("class Config") || text.starts_with("model_config"))
            && SETTINGS.iter().any(|setting| text.contains(setting))
    }

    pub(super) fn has_metaclass(&self, class: Node<'_>) -> bool {
        field_children(class, "superclasses")
            .into_iter()
            .any(|base| {
                self.field_text(base, "name") == "metaclass"
                    && !lists(FOLLOWED, base_word(self.field_text(base, "value")))
            })
    }

    /// A statement as its text and the names in it.
    fn as_written(&mut self, statement: Node<'_>) -> Expr {
        let at = range(statement);
        let mut parts = vec![Expr::new(ExprKind::Verbatim, at)];
        syntax::walk(statement, |part| {
            if part.kind() == "identifier" {
                parts.push(Expr::name(self.text(part), range(part)));
            }
            true
        });
        Expr::opaque("statement", parts, at)
    }
}
