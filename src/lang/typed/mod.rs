//! What the compiled, statically typed languages have in common.

pub mod classes;
pub mod companions;
pub mod format;
pub mod numbers;
pub mod sdk;
pub mod spelling;

use crate::ir::Operator;
use crate::model::Symbol;

/// For the operators that come from C.
pub fn operator(token: &str) -> Operator {
    match token {
        "&&" => Operator::And,
        "||" => Operator::Or,
        "??" => Operator::Coalesce,
        "==" => Operator::LooseEqual,
        "!=" => Operator::LooseNotEqual,
        "<" => Operator::Less,
        "<=" => Operator::LessOrEqual,
        ">" => Operator::Greater,
        ">=" => Operator::GreaterOrEqual,
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        "%" => Operator::Remainder,
        other => Operator::Other(Symbol::of(other)),
    }
}
