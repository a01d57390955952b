//! The versions that a .NET project refers to.

use std::path::{Path, PathBuf};

use super::compiled::{Package, version_among};
use super::{Projects, within_repository};
use crate::source::paths;

const INHERITED: [&str; 2] = ["Directory.Build.props", "Directory.Packages.props"];
const MAX_PROJECTS: usize = 64;

impl Projects {
    pub(super) fn dotnet_version(&self, package: &str, folder: &Path) -> Option<String> {
        let own = |folder: &Path| {
            self.entries(folder)
                .into_iter()
                .find(|file| paths::file_name(file).ends_with(".csproj"))
        };
        let mut manifests: Vec<PathBuf> = vec![within_repository(folder).find_map(own)?];
        for name in INHERITED {
            manifests.extend(
                within_repository(folder)
                    .map(|above| above.join(name))
                    .find(|file| self.text(file).is_some()),
            );
        }
        let (mut packages, mut properties, mut next) = (Vec::new(), Vec::new(), 0);
        while let Some(manifest) = manifests.get(next).cloned().filter(|_| next < MAX_PROJECTS) {
            next += 1;
            let text = self.text(&manifest).unwrap_or_default();
            let Ok(document) = roxmltree::Document::parse(&text) else {
                continue;
            };
            for item in document.descendants() {
                let value = |name: &str| {
                    item.attribute(name).or_else(|| {
                        item.children()
                            .find(|child| child.tag_name().name() == name)?
                            .text()
                    })
                };
                match (
                    item.tag_name().name(),
                    item.attribute("Include").or(item.attribute("Update")),
                ) {
                    ("PackageReference" | "PackageVersion", Some(name)) => {
                        let provider = name
                            .strip_prefix("Pulumi.")
                            .or(name.strip_prefix("Pulumiverse."))
                            .map(str::to_owned);
                        let is_plain = name == "Pulumi"
                            || name.starts_with("System.")
                            || name.starts_with("Microsoft.");
                        let version = value("VersionOverride")
                            .or(value("Version"))
                            .filter(|_| !is_plain);
                        packages.extend(version.map(|version| Package {
                            name: name.into(),
                            provider,
                            version: version.into(),
                        }));
                    }
                    ("ProjectReference", Some(other)) => manifests.push(paths::join(
                        paths::parent(&manifest),
                        other.replace('\\', "/"),
                    )),
                    (name, None)
                        if item
                            .parent()
                            .is_some_and(|group| group.tag_name().name() == "PropertyGroup") =>
                    {
                        properties.extend(
                            item.text()
                                .map(|value| (format!("$({name})"), value.to_owned())),
                        );
                    }
                    _ => {}
                }
            }
        }
        version_among(package, &packages, &properties)
    }
}
