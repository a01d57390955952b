//! The server's part in the plan: its base, its view, and approvals.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gen_lsp_types::{MessageType, ShowMessageNotification, ShowMessageParams};

use super::actions::{APPROVE, Approving};
use super::diagnostics::Converter;
use super::messages::{Failure, Params};
use super::plan_view::{Node, nodes};
use super::scope::Scope;
use super::server::{Server, open_in};
use crate::engine::{ApprovingError, Base, Targets};
use crate::policy::CONFIG_FILE;

/// For a client that does not ask for one.
const DEFAULT_REASON: &str = "Approved in the editor";

impl Server {
    /// An empty name means HEAD.
    pub(super) fn set_base(&mut self, name: Option<String>) {
        let name = name
            .map(|name| name.trim().to_owned())
            .filter(|name| !name.is_empty());
        self.base = name.map_or(Base::Head, Base::Revision);
        for scope in self
            .scopes
            .values_mut()
            .filter(|scope| scope.base != self.base)
        {
            scope.base = self.base.clone();
            scope.forget();
        }
    }

    /// The scope of each workspace folder. It stays open for the plan's view.
    pub(super) fn scopes_of_folders(&self) -> BTreeSet<PathBuf> {
        let scope = |folder: &PathBuf| {
            let inside = folder.join(CONFIG_FILE);
            Targets::scope_around(&inside).map_or(folder.clone(), Path::to_owned)
        };
        self.folders.iter().map(scope).collect()
    }

    pub(super) fn plan(&mut self) -> Vec<Node> {
        let mut roots = self.scopes_of_folders();
        roots.extend(self.scopes.keys().cloned());
        let mut all = Vec::new();
        for root in &roots {
            let documents = open_in(root, &self.documents);
            let folders = self
                .folders
                .iter()
                .filter(|folder| folder.starts_with(root));
            let scope = self
                .scopes
                .entry(root.clone())
                .or_insert_with(|| Scope::new(&self.base));
            match scope
                .live(root, &documents)
                .plan(folders.cloned().collect())
            {
                Ok(outcome) => all.extend(nodes(
                    &outcome,
                    root,
                    &Converter::new(self.encoding, &documents, &[]),
                )),
                Err(cause) => {
                    all.push(Node::new("error", "pulint cannot plan", &cause.to_string()))
                }
            }
        }
        all
    }

    pub(super) fn execute(&mut self, params: &Params) -> Result<(), Failure> {
        let command: String = params.get("/command")?;
        if command != APPROVE {
            return Err(Failure::UnknownMethod(command));
        }
        let Approving { uri, ids, reason } = params.get("/arguments/0")?;
        let reason = reason.filter(|reason| !reason.trim().is_empty());
        // The IDs must still be those of the present text.
        self.publish();
        let scope =
            (self.documents.get(&uri)).and_then(|document| self.scopes.get_mut(&document.scope));
        let scope = scope.ok_or(Failure::NotOpen)?;
        let mut lines = match scope.approve(&ids, reason.as_deref().unwrap_or(DEFAULT_REASON)) {
            Err(ApprovingError::Unknown { .. }) => return Err(Failure::EditHasChanged),
            lines => lines?,
        };
        if reason.is_none() {
            lines.push("Put your reason there.".to_owned());
        }
        self.notify::<ShowMessageNotification>(ShowMessageParams {
            kind: MessageType::Info,
            message: crate::report::printable(&lines.join(" ")),
        });
        Ok(())
    }
}
