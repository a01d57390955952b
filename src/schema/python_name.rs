//! The names that Pulumi's generator gives to properties in Python.

const KEYWORDS: [&str; 34] = [
    "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif",
    "else", "except", "exec", "finally", "for", "from", "global", "if", "import", "in", "is",
    "lambda", "nonlocal", "not", "or", "pass", "print", "raise", "return", "try", "while", "with",
    "yield",
];

/// Unlike plain snake_case, this keeps an acronym whole: `podIPs` is `pod_ips`, and `enableIMDSv2` is `enable_imd_sv2`.
pub(super) fn generated(name: &str) -> String {
    let letters: Vec<char> = name
        .chars()
        .map(|c| if c.is_alphanumeric() { c } else { '_' })
        .collect();
    let mut python = String::from(if name.starts_with(|c: char| c.is_ascii_digit()) {
        "_"
    } else {
        ""
    });
    for (index, letter) in letters.iter().enumerate() {
        let ends_acronym = || {
            letters
                .get(index + 1)
                .is_some_and(|&c| !c.is_uppercase() && !c.is_numeric() && c != 's')
        };
        let starts_word = letter.is_uppercase()
            && index > 0
            && (!letters[index - 1].is_uppercase() || ends_acronym());
        if starts_word && !python.ends_with('_') {
            python.push('_');
        }
        python.extend(letter.to_lowercase());
    }
    if KEYWORDS.contains(&python.as_str()) {
        python + "_"
    } else {
        python
    }
}
