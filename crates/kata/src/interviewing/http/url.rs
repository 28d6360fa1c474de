//! The base URL of an API.

use std::fmt;
use std::net::IpAddr;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

const ROUTES: [&str; 2] = ["/chat/completions", "/audio/transcriptions"];

/// An HTTP or HTTPS URL with no credentials, query or trailing slash.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct BaseUrl(String);

impl TryFrom<String> for BaseUrl {
    type Error = anyhow::Error;

    /// No error repeats `text`, which could hold a key.
    fn try_from(text: String) -> Result<BaseUrl> {
        let (scheme, rest) = (text.trim().split_once("://"))
            .map(|(scheme, rest)| (scheme.to_lowercase(), rest.trim_end_matches('/')))
            .filter(|(scheme, _)| scheme == "http" || scheme == "https")
            .context(
                "the URL must start with http:// or https://, as in http://localhost:11434/v1",
            )?;
        ensure!(
            !rest.contains(['@', '?', '#']),
            "the URL must have no user name, password or query: a key goes in an environment variable"
        );
        let rest = ROUTES.iter().find_map(|route| rest.strip_suffix(route)).unwrap_or(rest);
        let (authority, path) = rest.split_once('/').unwrap_or((rest, "v1"));
        let is_host_character = |c: char| c.is_ascii_alphanumeric() || "-._:[]".contains(c);
        ensure!(
            !authority.is_empty()
                && authority.chars().all(is_host_character)
                && path.chars().all(|c| c.is_ascii_graphic()),
            "the URL has no host, or has a character that a URL cannot have"
        );
        Ok(BaseUrl(format!("{scheme}://{}/{path}", authority.to_lowercase())))
    }
}

impl BaseUrl {
    pub fn is_https(&self) -> bool {
        self.0.starts_with("https:")
    }

    pub fn is_loopback(&self) -> bool {
        let authority = self.0.split('/').nth(2).unwrap_or_default();
        let host = authority
            .rsplit_once(':')
            .filter(|(_, port)| !port.ends_with(']'))
            .map_or(authority, |(host, _)| host);
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host == "localhost"
            || address.is_ok_and(|address| address.is_loopback() || address.is_unspecified())
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[test]
fn a_url_is_normalized_or_refused() {
    let parse = |text: &str| BaseUrl::try_from(text.to_owned());
    for text in
        ["HTTP://LocalHost:1", "http://localhost:1/v1/", "http://localhost:1/v1/chat/completions"]
    {
        assert_eq!(parse(text).unwrap().0, "http://localhost:1/v1");
    }
    for text in [
        "localhost:1",
        "file:///a",
        "http://",
        "http://a:b@c",
        "http://a/?key=b",
        "http://a\\b",
        "http://a/\nb",
    ] {
        assert!(parse(text).is_err(), "{text}");
    }
    for (host, expected) in
        [("127.0.0.2:1", true), ("[::1]", true), ("[::1]:1", true), ("localhost.example", false)]
    {
        assert_eq!(parse(&format!("http://{host}")).unwrap().is_loopback(), expected, "{host}");
    }
}
