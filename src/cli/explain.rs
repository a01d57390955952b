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
    print(|out| {
        if let Some(rule) = arguments.rule {
            return out.write_all(rule.page().as_bytes());
        }
        for rule in Rule::ALL {
            writeln!(out, "{rule:21} {}", rule.summary())?;
        }
        Ok(())
    })?;
    Ok(true)
}
