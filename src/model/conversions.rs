//! What Terraform takes a text for where it needs a number or a boolean.

/// Terraform's numbers have any number of digits. This gives those that a float holds as they are written.
pub fn exact_number(text: &str) -> Option<f64> {
    let digits = text.split(['e', 'E']).next()?.replace(['-', '+', '.'], "");
    text.parse().ok().filter(|number: &f64| {
        number.is_finite() && digits.trim_matches('0').len() <= f64::DIGITS as usize
    })
}

pub fn to_bool(text: &str) -> Option<bool> {
    match text {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}
