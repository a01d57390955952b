//! Finds where a Terraform root keeps its state, without parsing.

/// The `backend` or `cloud` block without its blanks. `None` also if it is empty, and so filled in elsewhere.
pub fn backend_in(text: &str) -> Option<String> {
    let is_start = |line: &&str| {
        let line = line.trim_start();
        line.starts_with("backend \"") || line.starts_with("cloud {")
    };
    let mut block = String::new();
    for line in text.lines().skip_while(|line| !is_start(line)) {
        if line.trim_start().starts_with('#') {
            continue;
        }
        block.extend(line.split_whitespace());
        if line.contains('}') && block.matches('}').count() >= block.matches('{').count() {
            return block.contains('=').then_some(block);
        }
        if block.len() > 10_000 {
            break;
        }
    }
    None
}
