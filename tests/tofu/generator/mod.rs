//! Seeded Terraform roots of several dependent resources, and edits to them. `cargo xtask compare-roots` shares it.

mod edits;
mod root;
mod text;
pub mod trees;

pub use self::root::Root;

pub const BASES: u64 = 60;
const EDITS_PER_BASE: usize = 20;

pub fn base(seed: u64) -> Root {
    Root::random(&mut Dice(seed))
}

/// No two are alike. Each comes with the names of its one or two edits.
pub fn edited(seed: u64) -> Vec<(Root, Vec<&'static str>)> {
    let (base, mut dice) = (base(seed), Dice(!seed));
    let (mut all, mut seen) = (Vec::new(), vec![base.files()]);
    while all.len() < EDITS_PER_BASE {
        let mut root = base.clone();
        let mut names = vec![edits::apply(&mut root, &mut dice, true)];
        if dice.one_in(3) {
            names.push(edits::apply(&mut root, &mut dice, false));
        }
        if !seen.contains(&root.files()) {
            seen.push(root.files());
            all.push((root, names));
        }
    }
    all
}

/// Ties a recorded plan to the text of both versions.
pub fn checksum<N: AsRef<str>>(before: &[(N, String)], after: &[(N, String)]) -> String {
    let mut sum: u32 = 0x811c_9dc5;
    for (name, text) in before.iter().chain(after) {
        for byte in name.as_ref().bytes().chain(text.bytes()) {
            sum = (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
    }
    format!("{:04x}", sum >> 16)
}

/// SplitMix64, so that no new release of a library changes what a seed gives.
pub struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ bits >> 31) % limit as u64) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())].clone()
    }

    fn any_of<T: Clone>(&mut self, among: &[T]) -> Option<T> {
        (!among.is_empty()).then(|| self.pick(among))
    }
}
