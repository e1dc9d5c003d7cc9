//! Which cluster to use, and as whom.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, io};

/// How to reach a cluster. What is left open is found as by Ceph's own programs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The configuration file. The default is `CEPH_CONF`, and then Ceph's usual places.
    pub file: Option<PathBuf>,
    /// The cluster's name, which is part of the names of those places.
    pub cluster: Option<String>,
    /// Who connects, such as `client.admin`.
    pub client: String,
    /// Ceph options by name, such as `keyring`. They override all others.
    pub options: Vec<(String, String)>,
    /// How long a writer keeps a file after it was last heard of.
    pub lease: Duration,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            file: None,
            cluster: None,
            client: "client.admin".into(),
            options: Vec::new(),
            // Outlasts the 20 seconds that Ceph takes to give up on a silent OSD.
            lease: Duration::from_secs(60),
        }
    }
}

impl Config {
    /// What `CEPH_CONF`, `CEPH_ARGS` and `H5X_RADOS_LEASE` ask for.
    pub fn from_env() -> io::Result<Self> {
        let file = env::var_os("CEPH_CONF").filter(|file| !file.is_empty()).map(PathBuf::from);
        let mut config = Self { file, ..Self::default() };
        config.take_arguments(&env::var("CEPH_ARGS").unwrap_or_default());
        if let Ok(seconds) = env::var("H5X_RADOS_LEASE") {
            let seconds = seconds.trim().parse().map_err(|_| {
                let message = "H5X_RADOS_LEASE must be a whole number of seconds";
                io::Error::new(io::ErrorKind::InvalidInput, message)
            })?;
            config.lease = Duration::from_secs(seconds);
        }
        Ok(config)
    }

    /// Takes the arguments that librados leaves to programs. It reads the others itself.
    fn take_arguments(&mut self, arguments: &str) {
        let mut words = arguments.split_whitespace();
        while let Some(word) = words.next() {
            let (flag, attached) = word.split_once('=').map_or((word, None), |(f, v)| (f, Some(v)));
            let Some(value) = attached.or_else(|| words.clone().next()) else { return };
            match flag {
                "--id" | "--user" => self.client = format!("client.{value}"),
                "--name" | "-n" => self.client = value.into(),
                "--cluster" => self.cluster = Some(value.into()),
                "--conf" | "-c" => self.file = Some(value.into()),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_name_the_client_cluster_and_file() {
        let mut config = Config::default();
        config.take_arguments("--keyring /k  --id=lab --no-mon-config -c /a=b.conf --cluster far");
        assert_eq!(config.client, "client.lab");
        assert_eq!(config.file, Some("/a=b.conf".into()));
        assert_eq!(config.cluster.as_deref(), Some("far"));
        config.take_arguments("-n client.other --id");
        assert_eq!(config.client, "client.other");
    }
}
