//! Reads the addresses in the records. `cargo xtask compare-roots` shares it.

pub fn without_keys(address: &str) -> String {
    let pieces = address.split(['[', ']']);
    pieces.step_by(2).collect()
}

/// Whether an instance is of this block, or lies in this call. `block` has no keys.
pub fn is_within(instance: &str, block: &str) -> bool {
    format!("{}.", without_keys(instance)).starts_with(&format!("{block}."))
}
