//! Reads expressions.txt. `cargo xtask compare-roots` shares it.
//!
//! A line is `EXPRESSION ⇒ JSON`, with `⏎` for a line break, and starts with `?` if pulint leaves the value unknown.

/// What the expressions read.
pub const FILES: [(&str, &str); 8] = [
    ("note.txt", "héllo\n"),
    ("data/a.json", "{\"b\": [1, 2.5, null], \"a\": \"x\"}"),
    ("data/deep/b.json", "true"),
    (
        "data/c.yaml",
        "base: &base\n  size: 2\n  on_call: yes\nbig:\n  <<: *base\n  size: 3\n",
    ),
    ("lone.tftpl", "${name}"),
    (
        "script.tftpl",
        "#!/bin/sh\n# ${name} // /* \"\\n\"\n${name} # ${name}\necho $HOME $${HOME} 5% %%{x}\r\n",
    ),
    (
        "list.tftpl",
        "%{ for i, n in names ~}\n  ${i}=${upper(n)}\n%{ endfor ~}\n",
    ),
    (
        "choice.tftpl",
        "a\n%{~ if on }\n yes\n%{ else ~}\n no\n%{~ endif ~}\n\nb",
    ),
];

pub struct Sample<'a> {
    pub expression: &'a str,
    #[allow(dead_code, reason = "the command that records it does not read it")]
    pub value: &'a str,
    pub is_unknown: bool,
}

pub fn parse(text: &str) -> Vec<Sample<'_>> {
    let mut samples = Vec::new();
    for line in text.lines() {
        let (start, value) = line.split_once(" ⇒ ").unwrap_or((line, ""));
        samples.push(Sample {
            expression: start.trim_start_matches("? "),
            value,
            is_unknown: start.starts_with("? "),
        });
    }
    samples
}

impl Sample<'_> {
    pub fn as_json(&self) -> String {
        let expression = self.expression.replace('⏎', "\n");
        format!("jsonencode(try({expression}\n, \"an error\"))")
    }
}
