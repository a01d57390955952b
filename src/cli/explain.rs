//! `pulint explain`.

use super::{RuleName, Verdict, print};
use crate::model::finding::Rule;

#[derive(clap::Args)]
pub struct Arguments {
    /// The rule's name
    #[arg(value_parser = RuleName, hide_possible_values = true)]
    rule: Option<Rule>,
}

pub fn run(arguments: &Arguments) -> Verdict {
    print(|out| match arguments.rule {
        Some(rule) => out.write_all(rule.page().as_bytes()),
        None => Rule::ALL
            .iter()
            .try_for_each(|rule| writeln!(out, "{rule:21} {}", rule.summary())),
    })?;
    Ok(true)
}
