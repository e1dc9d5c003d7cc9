//! What a program can say about S3 in place of the environment.

use std::fmt;

/// How to reach S3. What is left out comes from the environment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct S3Settings {
    /// The URL of a server other than Amazon's.
    pub endpoint: Option<String>,
    /// The bucket's region.
    pub region: Option<String>,
    /// The keys that sign requests.
    pub keys: Option<S3Keys>,
}

/// The keys of an S3 user.
#[derive(Clone, PartialEq, Eq)]
pub struct S3Keys {
    /// The access key's ID.
    pub id: String,
    /// The secret access key.
    pub secret: String,
    /// The session token of temporary keys.
    pub token: Option<String>,
}

impl fmt::Debug for S3Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("S3Keys").finish_non_exhaustive()
    }
}
