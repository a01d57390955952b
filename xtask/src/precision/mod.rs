//! Measures the probe's answers, before their corrections, against other accounts of what replaces a resource.

mod go_source;
pub mod provider_code;
pub mod schemas;

#[derive(Default)]
struct Tally {
    agreed: usize,
    disputed: Vec<String>,
}

impl Tally {
    fn add(&mut self, agrees: bool, token: &str, path: &str) {
        if agrees {
            self.agreed += 1;
        } else {
            self.disputed.push(format!("{token} {path}"));
        }
    }

    fn print(&self, reference: &str, answer: &str) {
        for claim in &self.disputed {
            println!("  not {answer}: {claim}");
        }
        println!(
            "{reference}: {} of {} \"{answer}\" answers agree",
            self.agreed,
            self.agreed + self.disputed.len()
        );
    }
}
