//! Writes a string in the style of the one that it replaces.

use crate::model::Language;

/// `None` when `written` is not one plain literal that holds `old`, as with a string that is built from parts.
pub fn respell(written: &str, old: &str, new: &str, language: Language) -> Option<String> {
    let Some(quote) = written
        .chars()
        .next()
        .filter(|first| "\"'`".contains(*first))
    else {
        return unquoted(new, language).filter(|_| written == old);
    };
    let inner = written.get(1..)?.strip_suffix(quote)?;
    let is_doubling = language == Language::Yaml && quote == '\'';
    let unescaped = if is_doubling {
        inner.replace("''", "'")
    } else {
        inner.replace('\\', "")
    };
    if unescaped != old && unescaped != old.replace('\\', "")
        || new.contains(char::is_control)
        || new.contains("${")
    {
        return None;
    }
    Some(format!("{quote}{}{quote}", escaped(new, quote, language)))
}

/// The text as it stands between these quotes.
pub fn escaped(text: &str, quote: char, language: Language) -> String {
    if language == Language::Yaml && quote == '\'' {
        text.replace('\'', "''")
    } else {
        text.replace('\\', "\\\\")
            .replace(quote, &format!("\\{quote}"))
    }
}

/// The text where it stands without quotes, in a language that allows it.
pub fn unquoted(text: &str, language: Language) -> Option<String> {
    match language {
        Language::Yaml => Some(plain_yaml(text)),
        Language::Hcl => Some(text.to_owned()),
        Language::TypeScript | Language::Python => None,
    }
}

/// Brackets and commas end a plain scalar in a `[…]` list, and a leading `*` starts an alias anywhere.
fn plain_yaml(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "._-/".contains(c));
    if is_plain {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}
