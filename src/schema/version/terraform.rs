//! Translates Terraform's version constraints.

/// A Terraform constraint in npm's syntax, lower bounds first. Exclusions are dropped.
pub fn as_npm_range(constraint: &str) -> String {
    let mut parts: Vec<String> = constraint.split(',').filter_map(comparator).collect();
    parts.sort_by_key(|part| part.starts_with('<'));
    parts
        .iter()
        .find(|part| part.starts_with('='))
        .cloned()
        .unwrap_or_else(|| parts.join(" "))
}

fn comparator(text: &str) -> Option<String> {
    let (operator, number) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let number = number.trim();
    let dots = number.matches('.').count();
    let padded = format!("{number}{}", ".0".repeat(2usize.saturating_sub(dots)));
    match operator.trim_matches([' ', 'v']) {
        "!=" => None,
        "~>" if dots >= 2 => Some(format!("~{padded}")),
        "~>" => Some(format!(
            ">={padded} <{}",
            number
                .split('.')
                .next()?
                .parse::<u64>()
                .ok()?
                .saturating_add(1)
        )),
        "" => Some(format!("={padded}")),
        operator => Some(format!("{operator}{padded}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_keep_their_meaning() {
        for (constraint, expected) in [
            ("~> 5.0", ">=5.0.0 <6"),
            ("~>5.1.2", "~5.1.2"),
            ("< 6.0, >= 4.0, != 4.2.0", ">=4.0.0 <6.0.0"),
            (">= 4, 5.1", "=5.1.0"),
            ("", ""),
        ] {
            assert_eq!(as_npm_range(constraint), expected);
        }
    }
}
