//! Translates Terraform's version constraints.

/// A Terraform constraint in npm's syntax. Exclusions are dropped.
pub fn as_npm_range(constraint: &str) -> String {
    let parts: Vec<String> = constraint.split(',').filter_map(comparator).collect();
    match parts.iter().find(|part| part.starts_with('=')) {
        Some(pin) => pin.clone(),
        None => parts.join(" "),
    }
}

fn comparator(text: &str) -> Option<String> {
    let (operator, version) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let version = version.trim();
    let (numbers, suffix) = version.split_at(version.find(['-', '+']).unwrap_or(version.len()));
    // To Terraform a missing number is 0, and to npm it is any.
    let missing = 2usize.saturating_sub(numbers.matches('.').count());
    let full = format!("{numbers}{}{suffix}", ".0".repeat(missing));
    match operator.trim_matches([' ', 'v']) {
        "!=" => None,
        "~>" if missing == 0 => Some(format!("~{full}")),
        "~>" => {
            let major: u64 = numbers.split('.').next()?.parse().ok()?;
            Some(format!(">={full} <{}", major.saturating_add(1)))
        }
        "" => Some(format!("={full}")),
        operator => Some(format!("{operator}{full}")),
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
            ("< 6.0, >= 4.0, != 4.2.0", "<6.0.0 >=4.0.0"),
            (">= 4, 5.1", "=5.1.0"),
            ("~> 0.4", ">=0.4.0 <1"),
            ("> 5", ">5.0.0"),
            (">= 6.0-beta.1", ">=6.0.0-beta.1"),
            ("", ""),
        ] {
            assert_eq!(as_npm_range(constraint), expected);
        }
    }
}
