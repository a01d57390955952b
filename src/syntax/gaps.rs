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
        (r"\w(<\{[^`]*?\}(?:\[\])*>)`", BLANK),
        (r"(?m)^[ \t]*(in|instanceof)(?:[_$\d]|\??:)", Rewrite::Name),
        (r"\babstract\s+(override)\s+\w", BLANK),
        // A tagged template may hold what is no escape.
        (
            r"(\\)(?:u[[:xdigit:]]{0,3}[^{[:xdigit:]]|x[[:xdigit:]]?[^[:xdigit:]])",
            BLANK,
        ),
        // In markup, as text or in an attribute.
        (r">[^<>{}&;=()]*(&)[^&=<>{};]*<", Rewrite::To("|")),
        (r#"\w="[^"\n&]*(&)[^"\n]*""#, Rewrite::To("|")),
    ])
});

static HCL: Gaps = LazyLock::new(|| {
    compile(&[
        (r"\b\d+([eE][+-]?)\d+\b", Rewrite::To("00")),
        (r"\[(\s*\*\s*\])", Rewrite::To("*]")),
        // A line break ends an object's element, so a computed key after it is no call.
        (
            r#"[\w\])"}]\r?\n[ \t]*([ \t])\([^\n]*\)[ \t]*=[^=]"#,
            Rewrite::To(","),
        ),
    ])
});

static PYTHON: Gaps = LazyLock::new(|| {
    compile(&[
        (
            r"\b(?:def|class|type)\s+\w+(\[(?:[^\[\]]|\[[^\[\]]*\])*\])\s*[(:=]",
            BLANK,
        ),
        (r"(?m)^[^#\n]*[[:alpha:]_)\]]\.(\r?\n)", BLANK),
        // Inside brackets, the line after an operator may start anywhere. `import *` is no operator.
        (
            r"(?m)^[ \t]*from[ \t][^\n]*\n|^[^#\n]*[^\s#] (?:[-+*/%|&]|[=!<>]=|and|or|not|in|if|else) *(\r?\n)",
            BLANK,
        ),
    ])
});

/// Pulumi's decoder takes a `{…}` or `[…]` whose further lines are not indented, so each is put on one line.
fn join_flow_collections(text: &[u8]) -> Option<Vec<u8>> {
    let opening = Regex::new(r"(?m-u)^[ -]*[^\s#][^\n#]*?: +([\[{])").ok()?;
    let (mut bytes, mut next) = (text.to_vec(), 0);
    while let Some(found) = opening
        .captures_at(text, next)
        .and_then(|found| found.get(1))
    {
        let (mut depth, mut is_quoted, mut is_escaped, mut is_comment) = (0, false, false, false);
        next = bytes.len();
        for at in found.start()..bytes.len() {
            let byte = bytes[at];
            is_comment = byte != b'\n'
                && (is_comment || (byte == b'#' && !is_quoted && bytes[at - 1] == b' '));
            match byte {
                _ if is_comment || matches!(byte, b'\n' | b'\r') => bytes[at] = b' ',
                b'"' if !is_escaped => is_quoted = !is_quoted,
                b'{' | b'[' if !is_quoted => depth += 1,
                b'}' | b']' if !is_quoted => depth -= 1,
                _ => {}
            }
            is_escaped = byte == b'\\' && !is_escaped;
            if depth == 0 {
                next = at + 1;
                break;
            }
        }
        if depth != 0 {
            return None;
        }
    }
    (bytes != text).then_some(bytes)
}

/// Python's grammar reads to the end of a run of comments for each of them, so a run is made one comment. A
/// suppression stays on its own line.
pub(super) fn join_comment_lines(text: &str) -> Vec<u8> {
    let is_plain_comment =
        |line: &str| line.trim_start().starts_with('#') && !line.contains("pulint:");
    let mut bytes = text.as_bytes().to_vec();
    let (mut start, mut comment_end) = (0, None);
    for line in text.split_inclusive('\n') {
        if is_plain_comment(line) {
            bytes[comment_end.unwrap_or(start)..start].fill(b' ');
            comment_end = Some(start + line.trim_end().len());
        } else if !line.trim().is_empty() {
            comment_end = None;
        }
        start += line.len();
    }
    bytes
}

static GO: Gaps = LazyLock::new(|| compile(&[(r";[ \t]*(;)[ \t]*[^ \t{]", BLANK)]));

static C_SHARP: Gaps =
    LazyLock::new(|| compile(&[(r"\b(async)\s*(?:[=.,;:)?]|&&|\|\|)", Rewrite::Name)]));

static JAVA: Gaps = LazyLock::new(|| {
    compile(&[
        (r"(?m)^(import\s+module\s+[\w.]+\s*;)", BLANK),
        (
            r"\b(?:case|instanceof)\s+((?:\w+\.)+\w+)\s*\(",
            Rewrite::Name,
        ),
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
pub(super) fn rewrite(text: &[u8], grammar: Grammar) -> Option<Vec<u8>> {
    let gaps = match grammar {
        Grammar::TypeScript | Grammar::Tsx => &TYPESCRIPT,
        Grammar::Hcl => &HCL,
        Grammar::Python => &PYTHON,
        Grammar::Yaml => return join_flow_collections(text),
        Grammar::CSharp => &C_SHARP,
        Grammar::Java => &JAVA,
        Grammar::Go => &GO,
    };
    let mut bytes = text.to_vec();
    for (pattern, rewrite) in gaps.iter() {
        for found in pattern
            .captures_iter(text)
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
    (bytes != text).then_some(bytes)
}
