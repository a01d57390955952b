//! Valid code that a grammar rejects, rewritten to an equivalent that it accepts.
//!
//! Each rewrite keeps every byte offset, and text is always read from the original, so strings that match
//! come to no harm.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Grammar;

#[derive(Clone, Copy)]
enum Rewrite {
    /// Writes this over the start of group 1, and blanks over the rest.
    To(&'static str),
    /// Turns group 1 into one long name.
    Name,
}

const BLANK: Rewrite = Rewrite::To("");

type Gaps = LazyLock<Vec<(Regex, Rewrite)>>;

static TYPESCRIPT: Gaps = LazyLock::new(|| {
    compile(&[
        (r"\bexport\s+(type)\s*\*", BLANK),
        (
            r#"\bfrom\s*["'][^"'\n]*["'] *((?:with|assert)\s*\{[^{}]*\})"#,
            BLANK,
        ),
        (r"\bimport\s+(defer)\s*\*", BLANK),
        (
            r"\b(?:static|override|abstract)\s+(accessor)\s+[\w#]",
            BLANK,
        ),
        (
            r"\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+\w",
            Rewrite::To("const"),
        ),
        (
            r"[<,]\s*(in\s+out|in|out)\s+\w+\s*(?:[,>=]|extends\b)",
            BLANK,
        ),
        (
            r#"\btypeof\s+(import\s*\(\s*["'][^"'\n]*["']\s*\))"#,
            Rewrite::Name,
        ),
        (
            r#"(import\s*\(\s*["'][^"'\n]*["']\s*\))\.[A-Z]"#,
            Rewrite::Name,
        ),
        (r"\bkeyof\s+(readonly)\b", BLANK),
        (r"(?m)^\s+(global)\s*\{", BLANK),
        (r"\w(<[^\n`;()]*>)`", BLANK),
        (
            r"(?m)[\w>\])]\r?\n[ \t]*([ \t])<\w+[^\n]*>\s*\(",
            Rewrite::To(";"),
        ),
        (
            r"\b(using|abstract|satisfies|accessor|declare|module|namespace|unique)\s*(?:[=.,;:)?]|as\b|in\b|of\b)",
            Rewrite::Name,
        ),
        (r"(\x00)", BLANK),
    ])
});

static HCL: Gaps = LazyLock::new(|| {
    compile(&[
        (r"\b\d+([eE][+-]?)\d+\b", Rewrite::To("00")),
        (r"\[(\s*\*\s*\])", Rewrite::To("*]")),
    ])
});

fn compile(gaps: &[(&str, Rewrite)]) -> Vec<(Regex, Rewrite)> {
    gaps.iter()
        .filter_map(|(pattern, rewrite)| {
            Some((Regex::new(&format!("(?-u){pattern}")).ok()?, *rewrite))
        })
        .collect()
}

/// `None` when no known gap occurs in the text.
pub(super) fn rewrite(text: &str, grammar: Grammar) -> Option<Vec<u8>> {
    let gaps = match grammar {
        Grammar::TypeScript | Grammar::Tsx => &TYPESCRIPT,
        Grammar::Hcl => &HCL,
        Grammar::Yaml | Grammar::Python => return None,
    };
    let mut bytes = text.as_bytes().to_vec();
    for (pattern, rewrite) in gaps.iter() {
        for found in pattern
            .captures_iter(text.as_bytes())
            .filter_map(|captures| captures.get(1))
        {
            for (offset, byte) in bytes[found.range()].iter_mut().enumerate() {
                *byte = match rewrite {
                    Rewrite::To(start) => start.as_bytes().get(offset).copied().unwrap_or(b' '),
                    Rewrite::Name => b'_',
                };
            }
        }
    }
    (bytes != text.as_bytes()).then_some(bytes)
}
