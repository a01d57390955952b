//! Whether a module is deployed with Terraform or with OpenTofu, where the two differ.

use std::path::Path;

use crate::eval::Machine;
use crate::model::Answer;

/// Whether it is OpenTofu. The nearest folder whose files choose a version decides.
pub fn is_fork(machine: &mut Machine<'_>, folder: &Path) -> Answer {
    let files = &machine.request.loader.files;
    let is_tofu_file = |path: &Path| path.extension().is_some_and(|ending| ending == "tofu");
    if files.list(folder).iter().any(|path| is_tofu_file(path)) {
        return Answer::Yes;
    }
    for folder in folder.ancestors() {
        let listed = files.source(&folder.join(".tool-versions"));
        let is_chosen = |tool: &str| {
            let mut lines = listed.iter().flat_map(|file| file.text.lines());
            files.is_file(&folder.join(format!(".{tool}-version")))
                || lines.any(|line| line.split_whitespace().next() == Some(tool))
        };
        match (is_chosen("opentofu"), is_chosen("terraform")) {
            (true, false) => return Answer::Yes,
            (false, true) => return Answer::No,
            (true, true) => break,
            (false, false) if files.kind(&folder.join(".git")).is_some() => break,
            (false, false) => {}
        }
    }
    Answer::Maybe
}
