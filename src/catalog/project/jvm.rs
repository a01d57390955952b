//! The versions that a Maven or Gradle project depends on.

use std::path::Path;

use super::compiled::{Package, version_among};
use super::{Projects, within_repository};

#[derive(Default)]
struct Declared {
    packages: Vec<Package>,
    /// Each as it is written where it is used.
    properties: Vec<(String, String)>,
}

impl Declared {
    fn add(&mut self, group: &str, artifact: &str, version: &str) {
        if (group, artifact) != ("com.pulumi", "pulumi") {
            let provider =
                matches!(group, "com.pulumi" | "com.pulumiverse").then(|| artifact.to_owned());
            self.packages.push(Package {
                name: format!("{group}:{artifact}"),
                provider,
                version: version.into(),
            });
        }
    }

    fn read_pom(&mut self, text: &str) {
        let Ok(document) = roxmltree::Document::parse(text) else {
            return;
        };
        for item in document.descendants() {
            let value = |name: &str| {
                item.children()
                    .find(|child| child.tag_name().name() == name)?
                    .text()
                    .map(str::trim)
            };
            if item.tag_name().name() == "dependency"
                && let [Some(group), Some(artifact), Some(version)] =
                    ["groupId", "artifactId", "version"].map(value)
            {
                self.add(group, artifact, version);
            } else if item
                .parent()
                .is_some_and(|list| list.tag_name().name() == "properties")
                && item.is_element()
            {
                self.properties.extend(
                    item.text().map(|value| {
                        (format!("${{{}}}", item.tag_name().name()), value.to_owned())
                    }),
                );
            }
        }
    }

    /// Also for a file of properties, and a catalog of versions.
    fn read_gradle(&mut self, text: &str) {
        for line in text
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with("//") && !line.starts_with('#'))
        {
            let quoted: Vec<&str> = line.split(['"', '\'']).skip(1).step_by(2).collect();
            match (
                &quoted.join(":").split(':').collect::<Vec<_>>()[..],
                line.split_once('='),
            ) {
                ([group, artifact, version], _) if line.contains("version.ref") => {
                    self.add(group, artifact, &format!("${{{version}}}"))
                }
                ([group, artifact, version], _) => self.add(group, artifact, version),
                (_, Some((name, value))) => {
                    let name = name.trim().rsplit([' ', '.']).next().unwrap_or_default();
                    let value = value.trim().trim_matches(['"', '\'']);
                    self.properties.extend(
                        [format!("${{{name}}}"), format!("${name}")]
                            .map(|used| (used, value.to_owned())),
                    );
                }
                _ => {}
            }
        }
    }
}

impl Projects {
    pub(super) fn jvm_version(&self, package: &str, folder: &Path) -> Option<String> {
        let mut declared = Declared::default();
        for above in within_repository(folder) {
            if let Some(text) = self.text(&above.join("pom.xml")) {
                declared.read_pom(&text);
            }
            for name in [
                "build.gradle",
                "build.gradle.kts",
                "gradle.properties",
                "gradle/libs.versions.toml",
            ] {
                declared.read_gradle(&self.text(&above.join(name)).unwrap_or_default());
            }
        }
        version_among(package, &declared.packages, &declared.properties)
    }
}
