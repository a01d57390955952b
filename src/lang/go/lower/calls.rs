//! Calls, conversions, Go's own functions, and the SDK's options.

use super::types::NUMBERS;
use super::{Lowering, builtin};
use crate::ir::{Element, Expr, ExprKind, Member, Mention, Operator, Pattern};
use crate::lang::go::{BUILTINS, LANGUAGE};
use crate::lang::sdk_reach::lists;
use crate::lang::typed::spelling::engine_name;
use crate::source::Range;
use crate::syntax::{Fields, Node, children, range};

const FUNCTIONS: &str =
    "append cap clear close copy len max min panic print println recover string bool any";
/// Each fills in the variable whose address is its last argument.
const DECODERS: &str = "Unmarshal UnmarshalStrict Decode GetObject RequireObject TryObject GetSecretObject RequireSecretObject TrySecretObject";

impl<'t> Lowering<'t> {
    pub(super) fn note_mention(&mut self, name: &str, key: Range, value: Range) {
        if LANGUAGE.option_names.contains(&name) {
            self.module.mentions.push(Mention { key, value });
        }
    }

    fn arguments(&mut self, written: &[Node<'t>], are_copied: bool) -> Vec<Element> {
        let mut lowered = Vec::new();
        for &argument in written {
            lowered.push(match argument.named_child(0) {
                Some(list) if argument.kind() == "variadic_argument" => {
                    Element::Spread(self.expression(list))
                }
                _ if are_copied => Element::Single(self.value(argument)),
                _ => Element::Single(self.expression(argument)),
            });
        }
        lowered
    }

    /// The grammar also takes a call of a generic function for one.
    pub(super) fn conversion(&mut self, node: Node<'t>) -> Expr {
        let operand = self.part(node, "operand");
        match node.field("type") {
            Some(callee) if callee.kind() == "generic_type" => {
                self.type_value(callee).call(vec![operand], range(node))
            }
            _ => operand,
        }
    }

    pub(super) fn call(&mut self, node: Node<'t>) -> Expr {
        let at = range(node);
        let (Some(callee), Some(arguments)) = (node.field("function"), node.field("arguments"))
        else {
            return Expr::damaged(at);
        };
        let arguments = children(arguments);
        if callee.kind() == "identifier"
            && !self.is_declared(self.text(callee))
            && let Some(own) = self.own_function(callee, &arguments, at)
        {
            return own;
        }
        let method = self.field_text(callee, "field");
        if let ([paths], Some(field)) = (&arguments[..], callee.field("field"))
            && LANGUAGE.option_names.contains(&method)
            && self.is_sdk(self.field_text(callee, "operand"))
        {
            let (key, value) = (
                Expr::string(&engine_name(method), range(field)),
                self.expression(*paths),
            );
            self.note_mention(method, key.range, value.range);
            return Expr::new(ExprKind::Object(vec![Member::Field(key, value)]), at);
        }
        if let Some((last, others)) = arguments.split_last()
            && lists(DECODERS, method)
            && self.field_text(*last, "operator") == "&"
            && let Some(target) = last.field("operand")
        {
            return self.decoding(callee, others, target, at);
        }
        let is_lent = |argument: &Node<'t>| {
            self.text(*argument).starts_with('&')
                && self.field_text(*argument, "operator") == "&"
                && argument.field("operand").is_some_and(|own| {
                    own.kind() == "identifier" && self.is_declared(self.text(own))
                })
        };
        let lent: Vec<Node<'t>> = arguments
            .iter()
            .copied()
            .filter(is_lent)
            .filter_map(|argument| argument.field("operand"))
            .collect();
        let call = ExprKind::Call(
            Box::new(self.expression(callee)),
            self.arguments(&arguments, false),
        );
        if lent.is_empty() || self.is_sdk(self.field_text(callee, "operand")) {
            return Expr::new(call, at);
        }
        self.lending(Expr::new(call, at), callee, &arguments, &lent)
    }

    /// Only a struct is followed through a pointer, so any other variable whose address a call is given is unknown after it.
    fn lending(
        &mut self,
        call: Expr,
        callee: Node<'t>,
        arguments: &[Node<'t>],
        lent: &[Node<'t>],
    ) -> Expr {
        let at = call.range;
        let is_repeatable = |node: &&Node<'t>| !self.text(**node).contains('(');
        let named: Vec<Node<'t>> = [callee]
            .iter()
            .chain(arguments)
            .filter(is_repeatable)
            .copied()
            .collect();
        let mut given: Vec<Expr> = named.iter().map(|node| self.expression(*node)).collect();
        if named.len() <= arguments.len() {
            given.push(Expr::skipped(at));
        }
        let variables = lent
            .iter()
            .map(|variable| self.expression(*variable))
            .collect();
        let after = builtin(
            "lent",
            vec![call, Expr::list(variables, at), Expr::list(given, at)],
            at,
        );
        let targets = [Pattern::Skip]
            .into_iter()
            .chain(lent.iter().map(|variable| self.target(*variable)));
        Expr::assign(Pattern::List(targets.collect(), None), after, at)
            .member(Expr::number(0.0, at), at)
    }

    /// Assigns what the call reads, and gives no error.
    fn decoding(
        &mut self,
        callee: Node<'t>,
        arguments: &[Node<'t>],
        target: Node<'t>,
        at: Range,
    ) -> Expr {
        let read = Expr::new(
            ExprKind::Call(
                Box::new(self.expression(callee)),
                self.arguments(arguments, false),
            ),
            at,
        );
        let name = self.text(target);
        let written = self
            .scopes
            .iter()
            .rev()
            .find_map(|scope| scope.get(name))
            .copied()
            .flatten();
        let own_type = written.map_or(Expr::new(ExprKind::Undefined, at), |written| {
            self.type_value(written)
        });
        let decoded = builtin("decode", vec![read, self.expression(target), own_type], at);
        let error = if self.field_text(callee, "field").starts_with("Try") {
            let again = Expr::new(
                ExprKind::Call(
                    Box::new(self.expression(callee)),
                    self.arguments(arguments, false),
                ),
                at,
            );
            builtin("error if unset", vec![again], at)
        } else {
            super::null(at)
        };
        self.assign(target, decoded, at)
            .binary(Operator::Then, error, at)
    }

    fn own_function(
        &mut self,
        callee: Node<'t>,
        arguments: &[Node<'t>],
        at: Range,
    ) -> Option<Expr> {
        let name = self.text(callee);
        Some(match (name, arguments) {
            ("make", [written, sizes @ ..]) => {
                let mut parts = vec![self.type_value(*written)];
                parts.extend(sizes.first().map(|length| self.expression(*length)));
                builtin("make", parts, at)
            }
            ("new", [written]) => builtin("address", vec![self.zero(Some(*written), at)], at),
            ("copy", [target, source]) if target.kind() == "identifier" => {
                let copied = builtin(
                    "copied",
                    vec![self.expression(*target), self.expression(*source)],
                    at,
                );
                Expr::opaque(
                    "count",
                    vec![Expr::assign(self.target(*target), copied, at)],
                    at,
                )
            }
            ("delete", [map, key]) => Expr::new(
                ExprKind::Delete(Box::new([self.expression(*map), self.expression(*key)])),
                at,
            ),
            _ if lists(FUNCTIONS, name) || lists(NUMBERS, name) => {
                let function = Expr::new(ExprKind::Builtin(BUILTINS, name.into()), range(callee));
                Expr::new(
                    ExprKind::Call(
                        Box::new(function),
                        self.arguments(arguments, name == "append"),
                    ),
                    at,
                )
            }
            _ => return None,
        })
    }
}
