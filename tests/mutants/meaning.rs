//! What a program deploys, worked out from its tree. Nothing here is shared with pulint's evaluator.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::tree::Node;

#[derive(PartialEq, Eq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

struct Run<'p> {
    program: &'p Node,
    /// Decides every value that pulint cannot know.
    world: u64,
    texts: BTreeMap<&'static str, String>,
    number: i64,
    list: Vec<String>,
    /// The callbacks that run when the program has ended.
    waiting: Vec<(String, &'p Node)>,
    deployed: Vec<(String, String)>,
}

/// The name and input of each resource. A call of the unread package stands for what that declares.
pub fn of(program: &Node, world: u64) -> Vec<(String, String)> {
    let mut run = Run {
        program,
        world,
        texts: BTreeMap::from([("p", "a".to_owned()), ("q", "b".to_owned())]),
        number: 0,
        list: Vec::new(),
        waiting: Vec::new(),
        deployed: Vec::new(),
    };
    for (name, position) in [("t0", 2), ("t1", 3)] {
        let text = run.text(&program.parts[position], "");
        run.texts.insert(name, text);
    }
    let body = program.parts.last().unwrap();
    run.block(body, "");
    if body.parts[0].form.sort == 'S' {
        let (texts, list) = (&run.texts, run.list.join("-"));
        let state = format!("{}{}{}{list}", texts["t0"], run.number, texts["p"]);
        run.deployed.push(("last".to_owned(), state));
    }
    for (name, input) in std::mem::take(&mut run.waiting) {
        let input = run.text(input, "");
        run.deployed.push((name, input));
    }
    run.deployed.sort();
    run.deployed
}

/// Keeps a program that doubles a value in nested loops within bounds.
const MOST_ITEMS: usize = 64;

impl<'p> Run<'p> {
    fn unknown(&self, question: impl Hash, answers: u64) -> usize {
        let mut hasher = DefaultHasher::new();
        (self.world, question).hash(&mut hasher);
        (hasher.finish() % answers) as usize
    }

    fn unknown_word(&self, question: impl Hash) -> String {
        ["a", "b", "c", "d"][self.unknown(question, 4)].to_owned()
    }

    fn text(&self, node: &Node, item: &str) -> String {
        let part = |position: usize| self.text(&node.parts[position], item);
        match node.form.name {
            word @ ("a" | "b" | "c") => word.to_owned(),
            "word" => part(0),
            name @ ("t0" | "t1") => self.texts[name].clone(),
            "item" => item.to_owned(),
            "field p" => self.texts["p"].clone(),
            "field q" => self.texts["q"].clone(),
            "setting x" => self.text(&self.program.parts[0], item),
            "setting y" => self.text(&self.program.parts[1], item),
            name @ ("given u" | "given v") => self.unknown_word(name),
            "join" => part(0) + &part(1),
            "choose" if self.holds(&node.parts[0], item) => part(1),
            "choose" => part(2),
            name @ ("pick" | "digest") => self.unknown_word((name, part(0))),
            "upper" => part(0).to_uppercase(),
            "call f" => self.text(&self.program.parts[4], &part(0)),
            "spell" => self.number(&node.parts[0], item).to_string(),
            "glue" => self.items(&node.parts[0], item).join("-"),
            other => unreachable!("{other} is no text"),
        }
    }

    fn number(&self, node: &Node, item: &str) -> i64 {
        let part = |position: usize| self.number(&node.parts[position], item);
        match node.form.name {
            "n" => self.number,
            "plus" => part(0).wrapping_add(part(1)),
            "minus" => part(0).wrapping_sub(part(1)),
            "length" => self.items(&node.parts[0], item).len() as i64,
            digit => digit.parse().unwrap(),
        }
    }

    fn holds(&self, node: &Node, item: &str) -> bool {
        let text = |position: usize| self.text(&node.parts[position], item);
        let number = |position: usize| self.number(&node.parts[position], item);
        let holds = |position: usize| self.holds(&node.parts[position], item);
        match node.form.name {
            "equal" => text(0) == text(1),
            "unequal" => text(0) != text(1),
            "less" => number(0) < number(1),
            "at most" => number(0) <= number(1),
            "and" => holds(0) && holds(1),
            "or" => holds(0) || holds(1),
            "contains" => self.items(&node.parts[0], item).contains(&text(1)),
            "flag" => self.unknown(("flag", text(0)), 2) == 1,
            "no flag" => self.unknown(("flag", text(0)), 2) == 0,
            other => unreachable!("{other} is no test"),
        }
    }

    fn items(&self, node: &Node, item: &str) -> Vec<String> {
        let text = |position: usize| self.text(&node.parts[position], item);
        let inner = || self.items(&node.parts[0], item).into_iter();
        match node.form.name {
            "pair" => vec![text(0), text(1)],
            "l" => self.list.clone(),
            "items" => (0..=self.unknown(("length", text(0)), 4))
                .map(|index| self.unknown_word((text(0), index)))
                .collect(),
            "map" => inner()
                .map(|item| self.text(&node.parts[1], &item))
                .collect(),
            "filter" => inner()
                .filter(|item| self.holds(&node.parts[1], item))
                .collect(),
            other => unreachable!("{other} is no list"),
        }
    }

    fn block(&mut self, block: &'p Node, item: &str) -> Flow {
        for statement in &block.parts {
            let flow = self.statement(statement, item);
            if flow != Flow::Next {
                return flow;
            }
        }
        Flow::Next
    }

    /// `next` gives the item of each round, until it gives none.
    fn repeat(&mut self, body: &'p Node, next: impl Fn(&Self, usize) -> Option<String>) -> Flow {
        for round in 0..MOST_ITEMS {
            let Some(item) = next(self, round) else { break };
            match self.block(body, &item) {
                Flow::Break => break,
                Flow::Return => return Flow::Return,
                Flow::Next | Flow::Continue => {}
            }
        }
        Flow::Next
    }

    fn statement(&mut self, node: &'p Node, item: &str) -> Flow {
        let parts = &node.parts;
        match node.form.name {
            "if" | "if else" if self.holds(&parts[0], item) => self.block(&parts[1], item),
            "if else" => self.block(&parts[2], item),
            "try" => {
                let fails = self.unknown(("fails", self.text(&parts[0], item)), 2);
                self.block(&parts[1 + fails], item)
            }
            "for" => {
                let items = self.items(&parts[0], item);
                self.repeat(&parts[1], |_, round| items.get(round).cloned())
            }
            "count" => self.repeat(&parts[1], |run, round| {
                let goes_on = (round as i64) < run.number(&parts[0], item) && round < 4;
                goes_on.then(|| round.to_string())
            }),
            "until" => self.repeat(&parts[1], |run, round| {
                (!run.holds(&parts[0], item) && round <= 3).then(|| round.to_string())
            }),
            "break if" if self.holds(&parts[0], item) => Flow::Break,
            "continue if" if self.holds(&parts[0], item) => Flow::Continue,
            "return if" if self.holds(&parts[0], item) => Flow::Return,
            "if" | "break if" | "continue if" | "return if" => Flow::Next,
            _ => {
                self.act(node, item);
                Flow::Next
            }
        }
    }

    fn act(&mut self, node: &'p Node, item: &str) {
        let (parts, name) = (&node.parts, format!("r{}", node.number));
        let text = |position: usize| {
            let mut text = self.text(&parts[position], item);
            text.truncate(MOST_ITEMS * MOST_ITEMS);
            text
        };
        match node.form.name {
            set @ ("set t0" | "set t1" | "set p" | "set q") => {
                self.texts.insert(&set["set ".len()..], text(0));
            }
            "append" if self.list.len() < MOST_ITEMS => self.list.push(text(0)),
            "append" => {}
            "add" => self.number = self.number.wrapping_add(self.number(&parts[0], item)),
            "set n" => self.number = self.number(&parts[0], item),
            "call p" => {
                self.block(&self.program.parts[5], &text(0));
            }
            "build" => self.deployed.push(("built".to_owned(), text(0))),
            "schedule" => self.waiting.push(("scheduled".to_owned(), &parts[0])),
            "late bucket" => self.waiting.push((name, &parts[0])),
            "bucket" | "block" => self.deployed.push((name, text(0))),
            "named bucket" => self.deployed.push((name + &text(0), text(1))),
            after @ ("after first" | "after second") => {
                self.deployed.push((name, format!("{after} {}", text(0))));
            }
            "counted" if self.holds(&parts[0], item) => self.deployed.push((name, text(1))),
            "counted" => {}
            "keyed" => {
                for key in BTreeSet::from_iter(self.items(&parts[0], item)) {
                    let input = self.text(&parts[1], &key);
                    self.deployed.push((format!("{name}[{key}]"), input));
                }
            }
            other => unreachable!("{other} is no statement"),
        }
    }
}
