//! What a stack is called.

use std::path::Path;

use crate::engine::PlannedStack;
use crate::lang::roots;
use crate::source::paths;

/// Such as `billing/prod`. A root is named from `folder`.
pub fn title_of(stack: &PlannedStack, folder: &Path) -> String {
    match (&stack.project, &stack.stack) {
        (Some(project), Some(own)) => format!("{project}/{own}"),
        (Some(project), None) => project.clone(),
        (None, own) => {
            let root = paths::relative(&stack.unit.root, folder);
            let own = own.as_ref().map(|own| format!(", {own}"));
            let tool = stack.unit.tool.name();
            format!("{root} ({tool}{})", own.unwrap_or_default())
        }
    }
}

/// Every name by which a configuration in `folder` may mean it.
pub fn names_of_stack(stack: &PlannedStack, folder: &Path) -> Vec<String> {
    let root = paths::relative(&stack.unit.root, folder);
    let units = stack.project.iter().chain([&root]);
    let Some(own) = &stack.stack else {
        let last = paths::file_name(&stack.unit.root).to_owned();
        return units.cloned().chain([last]).collect();
    };
    let mut names = vec![own.clone()];
    let file = Path::new(own);
    if roots::is_variable_file(file) {
        // `prod/terraform.tfvars` goes by its folder, and `envs/prod.tfvars` by its stem.
        let parts = [paths::stem(file), paths::file_name(paths::parent(file))];
        names.extend(
            parts
                .into_iter()
                .filter(|part| !part.is_empty())
                .map(str::to_owned),
        );
    }
    let short = names.clone();
    for unit in units {
        names.extend(short.iter().map(|name| format!("{unit}/{name}")));
    }
    if stack.project.is_none() {
        names.push(root);
    }
    names
}
