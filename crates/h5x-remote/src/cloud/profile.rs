//! The settings in `~/.aws/credentials` and `~/.aws/config`, which `object_store` does not read.

use std::path::PathBuf;
use std::{env, io};

use h5x_storage::{S3Keys, S3Settings};
use ini::{Ini, ParseOption};

use crate::invalid;

/// Those of the profile that `AWS_PROFILE` names, or else of the default one.
pub(super) fn load() -> io::Result<S3Settings> {
    let credentials = file("AWS_SHARED_CREDENTIALS_FILE", "credentials")?;
    let chosen = env::var("AWS_PROFILE").ok().filter(|name| !name.is_empty());
    settings(&credentials, &file("AWS_CONFIG_FILE", "config")?, chosen.as_deref())
}

fn file(variable: &str, name: &str) -> io::Result<Ini> {
    let usual = || Some(env::home_dir()?.join(".aws").join(name));
    let path = env::var_os(variable).map(PathBuf::from).or_else(usual);
    let text = path.and_then(|path| std::fs::read_to_string(path).ok()).unwrap_or_default();
    // The parser's own message could quote a key.
    parse(&text)
        .map_err(|it| invalid(format!("the AWS {name} file is not valid at line {}", it.line)))
}

fn parse(text: &str) -> Result<Ini, ini::ParseError> {
    let literal = ParseOption { enabled_quote: false, enabled_escape: false, ..Default::default() };
    Ini::load_from_str_opt(text, literal)
}

fn settings(credentials: &Ini, config: &Ini, chosen: Option<&str>) -> io::Result<S3Settings> {
    let name = chosen.unwrap_or("default");
    let sections = [
        credentials.section(Some(name)),
        config.section(Some(format!("profile {name}"))),
        config.section(Some(name)),
    ];
    if chosen.is_some() && sections.iter().all(Option::is_none) {
        return Err(invalid("the profile that AWS_PROFILE names does not exist"));
    }
    let value = |key| sections.iter().flatten().find_map(|it| it.get(key)).map(String::from);
    let keys = sections.iter().flatten().find_map(|section| {
        Some(S3Keys {
            id: section.get("aws_access_key_id")?.into(),
            secret: section.get("aws_secret_access_key")?.into(),
            token: section.get("aws_session_token").map(String::from),
        })
    });
    Ok(S3Settings { endpoint: value("endpoint_url"), region: value("region"), keys })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_is_gathered_from_both_files() {
        let credentials =
            "# mine\r\n[lab]\r\naws_access_key_id=a\r\naws_secret_access_key = b/+=\r\n";
        let config =
            "[default]\nregion = x\n[profile lab]\ns3 =\n  max_queue_size = 9\nregion = y\n";
        let (credentials, config) = (parse(credentials).unwrap(), parse(config).unwrap());
        let lab = settings(&credentials, &config, Some("lab")).unwrap();
        assert_eq!(lab.keys, Some(S3Keys { id: "a".into(), secret: "b/+=".into(), token: None }));
        assert_eq!(lab.region.unwrap(), "y");
        assert_eq!(settings(&credentials, &config, None).unwrap().keys, None);
        assert!(settings(&credentials, &config, Some("other")).is_err());
    }
}
