//! Converts between the engine's names for properties and those of Python SDKs.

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
    let mut python = String::new();
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        python.push('_');
    }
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

/// The spelling that [`Property::python_name`](super::Property::python_name) records exceptions to.
pub fn snake_case(name: &str) -> String {
    let mut snake = String::with_capacity(name.len() + 4);
    for character in name.chars() {
        if character.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(character.to_ascii_lowercase());
    }
    snake
}

/// The engine's name for a Python one, where no schema gives it. A trailing underscore only avoids a keyword.
pub fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        if let Some(first) = letters.next() {
            camel.extend(first.to_uppercase());
            camel.push_str(letters.as_str());
        }
    }
    camel
}
