//! A byte search for the clock and for random calls, in any language.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

const WORDS: [&str; 33] = [
    ".Now",
    ".UtcNow",
    ".Today",
    "new Random",
    "Random.Shared",
    "GetRandomFileName",
    "currentTimeMillis",
    "nanoTime",
    "/rand\"",
    "NewGuid",
    "new Date",
    "Date()",
    "now(",
    "today(",
    "time.time",
    "time.monotonic",
    "from time ",
    "strftime",
    "hrtime",
    "timestamp(",
    "bcrypt(",
    "Math.random",
    "randomUUID",
    "randomBytes",
    "randomInt",
    "urandom",
    "import random",
    "from random ",
    "import secrets",
    "from secrets ",
    "uuid",
    "nanoid",
    "getRandomValues",
];

pub fn may_use_chance(text: &str) -> bool {
    static SEARCH: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        let mut builder = AhoCorasick::builder();
        builder.kind(Some(AhoCorasickKind::NoncontiguousNFA));
        builder.match_kind(aho_corasick::MatchKind::LeftmostFirst);
        builder.build(WORDS).ok()
    });
    SEARCH
        .as_ref()
        .is_none_or(|search| search.find(text).is_some())
}
