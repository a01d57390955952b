use crate::support::{Output, Sandbox};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_readme_shows_the_plan_of_its_example() {
    let sandbox = Sandbox::committed(&[]);
    for version in ["before", "after"] {
        sandbox.commit();
        for name in ["Pulumi.yaml", "Pulumi.prod.yaml", "index.ts"] {
            sandbox.write(
                name,
                std::fs::read(format!("{ROOT}/examples/billing/{version}/{name}")).unwrap(),
            );
        }
    }
    let plan = Output::of(sandbox.pulint().arg("plan").env("FORCE_COLOR", "1")).stdout;
    let drawn = anstyle_svg::Term::new().render_svg(&format!("$ pulint plan\n{plan}"));
    let path = format!("{ROOT}/docs/images/plan.svg");
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        std::fs::write(&path, &drawn).unwrap();
    }
    assert_eq!(
        std::fs::read_to_string(path).unwrap().replace('\r', ""),
        drawn,
        "INSTA_UPDATE=always draws it again"
    );
}
