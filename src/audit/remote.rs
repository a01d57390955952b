//! Git URLs, and keeping their credentials out of everything that is written.

use percent_encoding::percent_decode_str;

pub const PROTOCOLS: [&str; 5] = ["https", "http", "ssh", "git", "file"];

/// It quotes nothing of the URL.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum UrlError {
    #[error("its protocol is none of {}", PROTOCOLS.join(", "))]
    Protocol,
    #[error("it is not a git URL")]
    Malformed,
    #[error("it is unclear where its credentials end; percent-encode `@`, `/`, `?` and `#`")]
    UnclearCredentials,
}

/// It has no `Debug` or `Display`, so that the whole URL cannot be printed by accident.
pub struct Remote {
    /// For git alone.
    pub url: String,
    /// Without user, password, query and fragment.
    pub name: String,
    /// Longest first.
    secrets: Vec<String>,
}

/// `scheme://…`, `helper::…` or `user@host:path`.
pub fn is_url(text: &str) -> bool {
    let host = text.split(['/', '\\']).next().unwrap_or_default();
    text.contains("://")
        || host.contains("::")
        || (text.contains('@') && text.contains(':'))
        || host
            .split_once(':')
            .is_some_and(|(host, _)| host.contains('.'))
}

impl Remote {
    pub fn parse(url: &str) -> Result<Self, UrlError> {
        let (start, rest) = match url.split_once("://") {
            Some((scheme, rest)) if PROTOCOLS.contains(&scheme) => (format!("{scheme}://"), rest),
            None if !url.contains("::") => (String::new(), url),
            _ => return Err(UrlError::Protocol),
        };
        if rest.starts_with('-') || url.chars().any(char::is_control) {
            return Err(UrlError::Malformed);
        }
        let has_no_host = start == "file://" && rest.starts_with('/');
        let (user, rest) = match rest.rsplit_once('@') {
            Some(parts) if !has_no_host => parts,
            _ => ("", rest),
        };
        // A password with a slash and a path with an `@` look alike, and git would print a part of either.
        if user.contains(['/', '?', '#']) || (start.is_empty() && user.contains(':')) {
            return Err(UrlError::UnclearCredentials);
        }
        let (place, query) = rest.split_once(['?', '#']).unwrap_or((rest, ""));
        let values = query
            .split(['&', '#'])
            .map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value));
        let parts = [user, query]
            .into_iter()
            .chain(user.split([':', '@']))
            .chain(values);
        let mut secrets: Vec<String> = parts
            .filter(|part| !matches!(*part, "" | "git"))
            .flat_map(|part| {
                [
                    part.to_owned(),
                    percent_decode_str(part).decode_utf8_lossy().into_owned(),
                ]
            })
            .collect();
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Ok(Self {
            url: url.to_owned(),
            name: format!("{start}{}", place.trim_end_matches('/')),
            secrets,
        })
    }

    /// What git said, made fit to keep.
    pub fn scrub(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for secret in &self.secrets {
            text = text.replace(secret, "***");
        }
        without_credentials(&text)
    }
}

/// Cleans every URL in a message. Git's own configuration can put credentials into one.
pub fn without_credentials(text: &str) -> String {
    let clean = |word: &str| match word.split_once("://") {
        Some((scheme, rest)) => {
            let has_query = |text: &str| text.contains(['?', '#']);
            let (user, place) = rest.rsplit_once('@').unwrap_or(("", rest));
            let place = if has_query(user) {
                "***"
            } else {
                place.split(['?', '#']).next().unwrap_or_default()
            };
            format!("{scheme}://{place}")
        }
        None => word.to_owned(),
    };
    text.split(' ').map(clean).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_no_credentials() {
        for (url, name) in [
            (
                "https://me:p@ss@example.com/a.git?token=t#x",
                "https://example.com/a.git",
            ),
            ("git@example.com:team/a.git", "example.com:team/a.git"),
            ("ssh://git@example.com:22/a/", "ssh://example.com:22/a"),
            ("file:///srv/a@b", "file:///srv/a@b"),
        ] {
            assert!(is_url(url));
            assert_eq!(Remote::parse(url).unwrap().name, name);
        }
    }

    #[test]
    fn doubtful_urls_are_refused() {
        for url in [
            "https://me:a/b@example.com/a",
            "me:pw@example.com/a",
            "ext::a",
            "ftp://example.com",
            "-a@b:c",
        ] {
            assert!(is_url(url) && Remote::parse(url).is_err(), "{url}");
        }
    }

    #[test]
    fn messages_lose_decoded_and_foreign_credentials() {
        let remote = Remote::parse("https://me:a%2Fb@example.com/a").unwrap();
        assert_eq!(
            remote.scrub("a/b at https://other:pw@example.org/x?k=v"),
            "*** at https://example.org/x"
        );
    }
}
