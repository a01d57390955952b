//! Makes text safe to print.

/// Control characters and direction overrides could rewrite the terminal.
pub fn printable_char(character: char) -> char {
    let is_direction_mark = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}');
    if character.is_control() || is_direction_mark {
        char::REPLACEMENT_CHARACTER
    } else {
        character
    }
}

/// One line of limited length, safe to print.
pub fn printable(text: &str) -> String {
    const MAX_CHARACTERS: usize = 1_000;
    let mut characters = text.chars().map(printable_char);
    let line: String = characters.by_ref().take(MAX_CHARACTERS).collect();
    if characters.next().is_some() {
        line + "…"
    } else {
        line
    }
}
