//! Go, C# and Java, seen through the plan. Cases are written as in [`crate::runtime`].
//!
//! The project lies in `app`. What a case gives as the main file goes inside the one in `runtime/LANGUAGE`, and every
//! source file beside it starts with that folder's imports.

use std::fs;
use std::path::Path;

use crate::runtime::{assert_laid_out, steps_of};
use crate::support::Sandbox;
use crate::versions;

pub struct Frame {
    name: &'static str,
    runtime: &'static str,
    main: &'static str,
    manifest: &'static str,
}

pub const GO: Frame = Frame {
    name: "go",
    runtime: "go",
    main: "main.go",
    manifest: "go.mod",
};
pub const C_SHARP: Frame = Frame {
    name: "csharp",
    runtime: "dotnet",
    main: "Program.cs",
    manifest: "Shop.csproj",
};
pub const JAVA: Frame = Frame {
    name: "java",
    runtime: "java",
    main: "App.java",
    manifest: "pom.xml",
};

impl Frame {
    fn part(&self, name: &str) -> String {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/edits/runtime");
        fs::read_to_string(folder.join(self.name).join(format!("{name}.txt"))).unwrap()
    }

    fn source(&self, path: &str, content: &str) -> String {
        let is_beside_main =
            !path.contains('/') && Path::new(path).extension() == Path::new(self.main).extension();
        if path == self.main {
            self.part("imports") + &self.part(path).replace("BODY", content)
        } else if is_beside_main {
            self.part("imports") + content
        } else {
            content.to_owned()
        }
    }

    pub fn lay_out(&self, text: &str) -> Sandbox {
        let sandbox = Sandbox::with(&[]);
        for (folder, text) in ["before", "after"].into_iter().zip(versions(text)) {
            let write = |path: &str, content: String| {
                sandbox.write(&format!("{folder}/app/{path}"), content)
            };
            write(
                "Pulumi.yaml",
                format!("name: shop\nruntime: {}\n", self.runtime),
            );
            write("Pulumi.prod.yaml", "config: {}\n".into());
            write(self.manifest, self.part(self.manifest));
            for file in format!("\n{text}").split("\n-- ").skip(1) {
                let (path, content) = file.split_once('\n').unwrap_or((file, ""));
                if !content.trim().is_empty() {
                    write(path, self.source(path, content.trim_end()) + "\n");
                }
            }
        }
        sandbox
    }

    /// Writing the text in place of the expression changes nothing only if the expression is known to give it.
    fn assert_values(&self, call: &str) {
        let lines = self.part("values");
        let (mut program, mut count) = (format!("-- {}\n", self.main), 0);
        for (expression, text) in lines.lines().filter_map(|line| line.split_once("  =>  ")) {
            count += 1;
            program.push_str(&format!(
                "{call}(\"line {count}\", «{expression}→{text}»);\n"
            ));
        }
        assert_eq!(steps_of(&self.lay_out(&program)), format!("{count} same"));
    }
}

#[test]
fn go_programs_are_planned() {
    assert_laid_out(include_str!("runtime/go.txt"), |text| GO.lay_out(text));
}

#[test]
fn c_sharp_programs_are_planned() {
    assert_laid_out(include_str!("runtime/csharp.txt"), |text| {
        C_SHARP.lay_out(text)
    });
}

#[test]
fn java_programs_are_planned() {
    assert_laid_out(include_str!("runtime/java.txt"), |text| JAVA.lay_out(text));
}

#[test]
fn expressions_give_the_text_that_the_language_does() {
    C_SHARP.assert_values("Disk");
    JAVA.assert_values("disk");
}

#[test]
fn one_program_has_one_plan_in_all_six_languages() {
    for (runtime, file) in [
        ("nodejs", "index.ts"),
        ("python", "__main__.py"),
        ("yaml", "Main.yaml"),
        ("go", "main.go"),
        ("dotnet", "Program.cs"),
        ("java", "App.java"),
    ] {
        let marked = fs::read_to_string(
            Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("tests/six_languages")
                .join(file),
        )
        .unwrap();
        let sandbox = Sandbox::with(&[]);
        for (folder, text) in ["before", "after"].into_iter().zip(versions(&marked)) {
            sandbox.write(
                &format!("{folder}/Pulumi.yaml"),
                format!("name: shop\nruntime: {runtime}\n"),
            );
            sandbox.write(&format!("{folder}/Pulumi.prod.yaml"), "config: {}\n");
            sandbox.write(&format!("{folder}/{file}"), text);
        }
        let expected =
            "backup replace, data replace, guarded fail, mail update, old delete, tasks move";
        assert_eq!(steps_of(&sandbox), expected, "{file}");
    }
}
