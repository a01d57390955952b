//! Ordinary programs, in the encodings and line endings that editors save them in.

use crate::PROGRAMS;
use crate::support::Sandbox;

#[test]
fn every_way_of_saving_gives_the_finding_at_the_right_column() {
    for (name, program) in PROGRAMS {
        let plain = program.replace("VALUE", "{}");
        let latin = plain.replace("очередь", "façade");
        let marked = format!("\u{feff}{plain}");
        let stored: [(&str, Vec<u8>); 7] = [
            (&plain, plain.clone().into()),
            (&plain, plain.trim_end().into()),
            (&plain, plain.replace('\n', "\r\n").into()),
            (&plain, marked.clone().into()),
            (
                &plain,
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            ),
            (
                &plain,
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ),
            (
                &latin,
                latin.chars().map(|character| character as u8).collect(),
            ),
        ];
        for (text, bytes) in stored {
            let (line, code) = text
                .lines()
                .enumerate()
                .find(|(_, code)| code.contains("\"tagz"))
                .unwrap();
            let column = code.split("\"tagz").next().unwrap().chars().count() + 1;
            let sandbox = Sandbox::with(&[]);
            sandbox.write(&format!("my проект/{name}"), &bytes);
            let said = sandbox.run(&["check", "--format", "concise"]).stdout;
            let wanted = format!(
                "my проект/{name}:{}:{column}: error[unknown-property]",
                line + 1
            );
            assert!(
                said.starts_with(&wanted) && said.lines().count() == 2,
                "{}\n{said}",
                bytes.escape_ascii()
            );
        }
    }
}
