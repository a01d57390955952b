//! Python expressions.

use super::definitions::base_word;
use super::{Lowering, builtin, children, fields};
use crate::ir::{Element, Expr, ExprKind, Intrinsic, Mark, Member, Operator};
use crate::lang::literals::number;
use crate::lang::sdk_reach::lists;
use crate::model::{Scalar, Symbol};
use crate::source::Range;
use crate::syntax::{Fields, Node, range, shape};

/// From here on, a float does not hold every integer.
const LEAST_ROUNDED: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Each clause of a comprehension makes its tree deeper.
const MAX_COMPREHENSION_PARTS: usize = 20;

pub(super) fn operator(token: &str) -> Operator {
    match token {
        "and" => Operator::And,
        "or" => Operator::Or,
        "==" => Operator::LooseEqual,
        "!=" => Operator::LooseNotEqual,
        "is" => Operator::Equal,
        "is not" => Operator::NotEqual,
        "<" => Operator::Less,
        "<=" => Operator::LessOrEqual,
        ">" => Operator::Greater,
        ">=" => Operator::GreaterOrEqual,
        "+" | "+=" => Operator::Add,
        "-" | "-=" => Operator::Subtract,
        "*" | "*=" => Operator::Multiply,
        "|" | "|=" => Operator::Merge,
        _ => Operator::Other(Symbol::of(token.trim_end_matches('='))),
    }
}

/// The two sides of `__name__ == "__main__"`.
fn is_entry_test(sides: &[Expr; 2]) -> bool {
    let is_name = |side: &Expr| matches!(&side.kind, ExprKind::Name(name) if &**name == "__name__");
    sides.iter().any(is_name) && sides.iter().any(|side| side.as_str() == Some("__main__"))
}

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> Expr {
        if !self.nesting.enter(range(node)) {
            return Expr::skipped(range(node));
        }
        let lowered = self.expression_within(node);
        self.nesting.leave();
        lowered
    }

    pub(super) fn field_expression(&mut self, node: Node<'_>, field: &str) -> Expr {
        match node.field(field) {
            Some(child) => self.expression(child),
            None => Expr::damaged(range(node)),
        }
    }

    fn parts(&mut self, node: Node<'_>) -> Vec<Expr> {
        children(node)
            .into_iter()
            .map(|part| self.expression(part))
            .collect()
    }

    fn expression_within(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let kind = match node.kind() {
            "identifier" | "attribute"
                if matches!(self.text(node), "TYPE_CHECKING" | "typing.TYPE_CHECKING") =>
            {
                ExprKind::Scalar(Scalar::Bool(false))
            }
            "identifier" => ExprKind::Name(self.text(node).into()),
            "none" => ExprKind::Null,
            "true" | "false" => ExprKind::Scalar(Scalar::Bool(node.kind() == "true")),
            // An integer has any number of digits.
            "integer" if number(self.text(node)).is_some_and(|value| value >= LEAST_ROUNDED) => {
                ExprKind::Verbatim
            }
            // `1.0` is written out with its point, which a plain number would lose.
            "float" if number(self.text(node)).is_some_and(|value| value.fract() == 0.0) => {
                ExprKind::Verbatim
            }
            "integer" | "float" => number(self.text(node)).map_or(ExprKind::Verbatim, |value| {
                ExprKind::Scalar(Scalar::Number(value))
            }),
            "string" if self.is_bytes(node) => return self.string(node).marked(Mark::Bytes, at),
            "string" => return self.string(node),
            "concatenated_string" => ExprKind::Template(self.parts(node)),
            "parenthesized_expression" => {
                return self.parts(node).pop().unwrap_or(Expr::skipped(at));
            }
            "await" => return self.last_part(node, at).marked(Mark::Awaited, at),
            "list" => return self.list(node),
            "tuple" | "expression_list" => return self.list(node).marked(Mark::Tuple, at),
            "set" => return self.list(node).marked(Mark::Set, at),
            "dictionary" => ExprKind::Object(
                children(node)
                    .into_iter()
                    .map(|entry| self.entry(entry))
                    .collect(),
            ),
            "attribute" => return self.attribute(node),
            "subscript" => return self.subscript(node),
            "call" if self.text(node) == "type(self)" => {
                return Expr::name("self", at).member(Expr::string("__class__", at), at);
            }
            "call" if self.makes_iterator(node) => {
                return self.call(node).marked(Mark::Lazy, at);
            }
            "call" => return self.call(node),
            "lambda" => {
                return self
                    .with_early_parts(node, |this| ExprKind::Function(this.function(node, false)));
            }
            "conditional_expression" => match <[Expr; 3]>::try_from(self.parts(node)) {
                Ok([then, test, otherwise]) => {
                    ExprKind::Conditional(Box::new([test, then, otherwise]))
                }
                Err(_) => ExprKind::Damaged,
            },
            "not_operator" => ExprKind::Not(Box::new(self.field_expression(node, "argument"))),
            "unary_operator" => {
                let sign = operator(self.field_text(node, "operator"));
                let operand = self.field_expression(node, "argument");
                return Expr::number(0.0, at).binary(sign, operand, at);
            }
            "binary_operator" | "boolean_operator" => self.chain(node),
            "comparison_operator" => return self.comparison(node),
            "set_comprehension" => return builtin("set", vec![self.comprehension(node)], at),
            "list_comprehension" => return self.comprehension(node),
            "generator_expression" => return self.comprehension(node).marked(Mark::Lazy, at),
            "dictionary_comprehension" => {
                return builtin("dict", vec![self.comprehension(node)], at);
            }
            "assignment" | "augmented_assignment" | "named_expression" | "as_pattern" => {
                return self.assignment(node);
            }
            "ERROR" => ExprKind::Damaged,
            _ if node.named_child_count() == 0 => ExprKind::Verbatim,
            _ => ExprKind::Opaque(Symbol::of(shape(node)), self.parts(node)),
        };
        Expr::new(kind, at)
    }

    fn list(&mut self, node: Node<'_>) -> Expr {
        let items = children(node).into_iter().map(|item| self.element(item));
        Expr::new(ExprKind::List(items.collect()), range(node))
    }

    fn is_bytes(&self, string: Node<'_>) -> bool {
        let prefix = self.text(string).split(['"', '\'']).next();
        prefix.is_some_and(|prefix| prefix.contains(['b', 'B']))
    }

    /// The last of the parts, all of which are lowered.
    fn last_part(&mut self, node: Node<'_>, at: Range) -> Expr {
        self.parts(node).pop().unwrap_or(Expr::damaged(at))
    }

    fn attribute(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let written = self.text(node);
        if self.submodules.iter().any(|module| module == written) {
            return Expr::new(ExprKind::Import(written.into()), at);
        }
        let key = node.field("attribute").unwrap_or(node);
        // Which classes these are is not in any value.
        if self.text(key) == "__subclasses__" {
            return Expr::skipped(at);
        }
        let object = self.field_expression(node, "object");
        object.member(Expr::string(self.text(key), range(key)), at)
    }

    fn element(&mut self, node: Node<'_>) -> Element {
        match node.kind() {
            "list_splat" => Element::Spread(builtin("iter", self.parts(node), range(node))),
            "ERROR" => Element::Spread(self.expression(node)),
            _ => Element::Single(self.expression(node)),
        }
    }

    /// Of a dictionary, or among keyword arguments.
    fn entry(&mut self, node: Node<'_>) -> Member {
        let key = match (node.kind(), node.field("name")) {
            ("keyword_argument", Some(name)) => Expr::string(self.text(name), range(name)),
            ("pair", _) => self.field_expression(node, "key"),
            ("dictionary_splat", _) => return Member::Spread(self.last_part(node, range(node))),
            _ => return Member::Spread(Expr::damaged(range(node))),
        };
        let value = self.field_expression(node, "value");
        self.note_mention(&key, &value);
        Member::Field(key, value)
    }

    fn subscript(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let object = self.field_expression(node, "value");
        match fields(node, "subscript")[..] {
            [key] if key.kind() == "slice" && self.text(key) == ":" => {
                builtin("list", vec![object], at)
            }
            [key] if key.kind() == "slice" => {
                object.intrinsic(Intrinsic::Slice, self.bounds(key), at)
            }
            [key] if key.kind() == "unary_operator" => {
                object.intrinsic(Intrinsic::At, vec![self.expression(key)], at)
            }
            [key] => object.member(self.expression(key), at),
            ref keys => {
                let mut parts = vec![object];
                for key in keys {
                    parts.push(self.expression(*key));
                }
                Expr::opaque(shape(node), parts, at)
            }
        }
    }

    /// The object and the key of a subscript that is written to. A slice or a count from the end is an unknown key.
    pub(super) fn place(&mut self, node: Node<'_>) -> [Expr; 2] {
        let object = self.field_expression(node, "value");
        let keys = fields(node, "subscript");
        if let [key] = keys[..]
            && !matches!(key.kind(), "slice" | "unary_operator")
        {
            return [object, self.expression(key)];
        }
        let mut parts = Vec::new();
        for key in keys {
            parts.push(match key.kind() {
                "slice" => Expr::opaque(shape(key), self.parts(key), range(key)),
                _ => self.expression(key),
            });
        }
        [object, Expr::opaque("place", parts, range(node))]
    }

    /// The start and end of a slice. With a step, neither says which entries are kept.
    fn bounds(&mut self, slice: Node<'_>) -> Vec<Expr> {
        let at = range(slice);
        let mut bounds = self.parts(slice);
        let shape = shape(slice);
        if shape.iter().filter(|token| **token == ":").count() > 1 {
            return vec![Expr::opaque(shape, bounds, at)];
        }
        if self.text(slice).starts_with(':') {
            bounds.insert(0, Expr::new(ExprKind::Null, at));
        }
        bounds
    }

    fn call(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let given = match node.field("arguments") {
            Some(list) if list.kind() == "argument_list" => children(list),
            Some(generator) => vec![generator],
            None => Vec::new(),
        };
        let (named, positional): (Vec<_>, Vec<_>) = given.into_iter().partition(|argument| {
            matches!(argument.kind(), "keyword_argument" | "dictionary_splat")
        });
        if matches!(
            self.field_text(node, "function"),
            "importlib.import_module" | "import_module" | "__import__"
        ) {
            let specifier = match positional[..] {
                [specifier] if named.is_empty() => self.expression(specifier),
                _ => Expr::skipped(at),
            };
            return Expr::new(ExprKind::ComputedImport(Box::new(specifier), false), at);
        }
        // A copy stands for the iterator, so that to advance it leaves the collection whole.
        if let ("iter", [source], true) = (
            self.field_text(node, "function"),
            &positional[..],
            named.is_empty(),
        ) {
            return builtin("list", vec![self.expression(*source)], at);
        }
        let (callee, skipped) = self.callee(node);
        let mut args: Vec<Element> = positional
            .into_iter()
            .skip(skipped)
            .map(|argument| self.element(argument))
            .collect();
        if !named.is_empty() {
            let entries = named.into_iter().map(|entry| self.entry(entry)).collect();
            args.push(Element::Keywords(Expr::new(ExprKind::Object(entries), at)));
        }
        Expr::new(ExprKind::Call(Box::new(callee), args), at)
    }

    fn makes_iterator(&self, call: Node<'_>) -> bool {
        let function = self.field_text(call, "function");
        function.starts_with("itertools.")
            || lists(
                "chain chain.from_iterable enumerate filter iter map product reversed zip",
                function,
            )
    }

    /// What a call calls, and how many of its arguments only pass the receiver.
    fn callee(&mut self, call: Node<'_>) -> (Expr, usize) {
        let function = call.field("function").unwrap_or(call);
        let method = self.field_text(function, "attribute");
        let is_super = self.field_text(function, "object").starts_with("super(");
        let parent = Expr::new(ExprKind::Super, range(function));
        let is_base =
            || self.base.is_empty() || base_word(self.field_text(function, "object")) == self.base;
        if method == "__init__" && (is_super || is_base()) {
            // `Base.__init__(self, …)` is the older way to write `super().__init__(…)`.
            return (parent, usize::from(!is_super));
        }
        let callee = if is_super {
            parent.member(Expr::string(method, range(call)), range(function))
        } else {
            self.field_expression(call, "function")
        };
        (callee, 0)
    }

    /// Goes down the left side in a loop, because chains can be very long.
    fn chain(&mut self, mut node: Node<'_>) -> ExprKind {
        let mut links = Vec::new();
        while matches!(node.kind(), "binary_operator" | "boolean_operator")
            && let Some(left) = node.field("left")
        {
            let operator = operator(self.field_text(node, "operator"));
            links.push((operator, self.field_expression(node, "right")));
            node = left;
        }
        links.reverse();
        ExprKind::Chain(Box::new(self.expression(node)), links)
    }

    fn comparison(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let token = node.field("operators").map_or("", |token| token.kind());
        match (<[Expr; 2]>::try_from(self.parts(node)), token) {
            (Ok(sides), "==") if is_entry_test(&sides) => Expr::new(ExprKind::IsEntry, at),
            (Ok(sides), "in") => builtin("contains", sides.into(), at),
            (Ok(sides), "not in") => {
                let contains = builtin("contains", sides.into(), at);
                Expr::new(ExprKind::Not(Box::new(contains)), at)
            }
            (Ok([left, right]), _) => left.binary(operator(token), right, at),
            (Err(parts), _) => Expr::opaque(shape(node), parts, at),
        }
    }

    /// From the inside out: each clause makes a list of the lists that the clauses after it make.
    fn comprehension(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let parts = children(node);
        let item = match node.field("body") {
            Some(_) if parts.len() > MAX_COMPREHENSION_PARTS => return Expr::skipped(at),
            Some(pair) if pair.kind() == "pair" => Expr::list(self.parts(pair), at),
            _ => self.field_expression(node, "body"),
        };
        // Its targets are no variables of the function around it.
        let outer = self.names.assigned.clone();
        let mut built = Expr::list(vec![item], at);
        for clause in parts.into_iter().skip(1).rev() {
            built = self.clause(clause, built, at);
        }
        self.names.assigned = outer;
        built
    }

    /// A `for` or an `if` of a comprehension, around what follows it.
    fn clause(&mut self, clause: Node<'_>, inner: Expr, at: Range) -> Expr {
        if let Some(target) = clause.field("left") {
            let each = Expr::lambda(vec![self.target(target)], inner);
            let source = builtin("iter", vec![self.field_expression(clause, "right")], at);
            return source.intrinsic(Intrinsic::FlatMap, vec![each], at);
        }
        let parts = [
            self.last_part(clause, at),
            inner,
            Expr::list(Vec::new(), at),
        ];
        Expr::new(ExprKind::Conditional(Box::new(parts)), at)
    }
}
