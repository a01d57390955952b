//! The values of string and number literals.

/// Where languages differ in what follows a backslash.
#[derive(Clone, Copy)]
pub(super) struct Escapes {
    /// `\U` takes eight digits, and `\a` is the bell.
    pub has_long_codes: bool,
    /// A backslash that starts no escape stays in the text.
    pub keeps_backslash: bool,
}

/// The text between the quotes, with its escapes worked out.
pub(super) fn unescape(raw: &str, escapes: Escapes) -> String {
    if !raw.contains(['\\', '\r']) {
        return raw.to_owned();
    }
    let raw = raw.replace("\r\n", "\n");
    let mut units: Vec<u16> = Vec::new();
    let mut rest = raw.as_str();
    while let Some((before, after)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let (code, length) = escape(after, escapes);
        match code {
            // Half of a surrogate pair is no character until it meets the other half.
            Some(code @ 0..=0xffff) => units.push(code as u16),
            Some(code) => {
                let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
            }
            None => {}
        }
        rest = after.get(length..).unwrap_or_default();
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}

/// The code that follows a backslash, and how many bytes spell it.
fn escape(text: &str, escapes: Escapes) -> (Option<u32>, usize) {
    let hex = |start: usize, end: usize| u32::from_str_radix(text.get(start..end)?, 16).ok();
    let Some(first) = text.chars().next() else {
        return (None, 0);
    };
    let code = match first {
        'x' => return (hex(1, 3), 3),
        'u' if text.starts_with("u{") => {
            return text
                .find('}')
                .map_or((None, 1), |end| (hex(2, end), end + 1));
        }
        'u' => return (hex(1, 5), 5),
        'U' if escapes.has_long_codes => return (hex(1, 9), 9),
        '\n' => return (None, 1),
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'b' => '\u{8}',
        'f' => '\u{c}',
        'v' => '\u{b}',
        'a' if escapes.has_long_codes => '\u{7}',
        '0'..='7' => {
            let length = text
                .bytes()
                .take(3)
                .take_while(|digit| (b'0'..=b'7').contains(digit))
                .count();
            return (u32::from_str_radix(&text[..length], 8).ok(), length);
        }
        '\\' | '"' | '\'' => first,
        _ if escapes.keeps_backslash => return (Some('\\'.into()), 0),
        other => other,
    };
    (Some(code.into()), first.len_utf8())
}

pub(super) fn number(text: &str) -> Option<f64> {
    let digits = text.replace('_', "").to_ascii_lowercase();
    let radix = match digits.get(..2) {
        Some("0x") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ => return digits.parse().ok(),
    };
    u64::from_str_radix(digits.get(2..)?, radix)
        .ok()
        .map(|value| value as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_worked_out() {
        let [short, long] = [false, true].map(|is_on| Escapes {
            has_long_codes: is_on,
            keeps_backslash: is_on,
        });
        assert_eq!(
            unescape(r#"tags[\"a\x2eb\"]\u0041\u{1F600}\ud83d\ude00\\"#, short),
            "tags[\"a.b\"]A😀😀\\"
        );
        assert_eq!(unescape(r"\U0001F600\d", long), "😀\\d");
        assert_eq!(unescape(r"\U\d\a\101\08", short), "UdaA\08");
        assert_eq!(unescape(r"\141\033\a", long), "a\x1b\x07");
    }

    #[test]
    fn numbers_are_read_in_every_base() {
        assert_eq!(
            ["1_000", "0x1F", "0b11", "1e3", "5n"].map(number),
            [Some(1000.0), Some(31.0), Some(3.0), Some(1000.0), None]
        );
    }
}
