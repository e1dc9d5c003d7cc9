//! The flags that give S3's settings in place of the environment.

use std::ffi::OsStr;
use std::sync::Arc;

use h5x_core::OpenOptions;
use h5x_core::storage::S3Keys;

/// Takes the value of `--endpoint-url` or `--s3-cred`. No message repeats it.
pub(crate) fn take_s3_flag(
    flag: &str,
    value: &OsStr,
    access: &mut OpenOptions,
) -> Result<(), String> {
    let (settings, value) =
        (Arc::make_mut(access.s3.get_or_insert_default()), value.to_string_lossy());
    let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    if flag == "endpoint-url" {
        settings.endpoint = given(&value);
        return Ok(());
    }
    let mistake = || format!("--{flag} takes (REGION,ID,KEY) or (REGION,ID,KEY,TOKEN)");
    let list = value.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let (region, id, secret, token) =
        match list.ok_or_else(mistake)?.split(',').collect::<Vec<_>>()[..] {
            [region, id, secret] => (region, id, secret, ""),
            [region, id, secret, token] => (region, id, secret, token),
            _ => return Err(mistake()),
        };
    settings.region = given(region);
    settings.keys = match (given(id), given(secret), given(token)) {
        (Some(id), Some(secret), token) => Some(S3Keys { id, secret, token }),
        (None, None, None) => None,
        _ => return Err(format!("--{flag} needs both an ID and a key, or neither")),
    };
    Ok(())
}

#[cfg(test)]
mod tests {
    use h5x_core::storage::S3Settings;

    use super::*;

    fn settings(tuple: &str) -> Result<S3Settings, String> {
        let mut access = OpenOptions::default();
        take_s3_flag("s3-cred", tuple.as_ref(), &mut access)?;
        Ok(Arc::unwrap_or_clone(access.s3.unwrap()))
    }

    #[test]
    fn a_tuple_has_a_region_keys_and_perhaps_a_token() {
        let keys = S3Keys { id: "a".into(), secret: "b/+".into(), token: Some("c=".into()) };
        let full = settings("(north, a, b/+,c=)").unwrap();
        assert_eq!((full.region.as_deref(), full.keys), (Some("north"), Some(keys)));
        assert_eq!(settings("(,,)"), Ok(S3Settings::default()));
        for wrong in ["north,a,hush", "(north,hush)", "(north,,hush)"] {
            assert!(!settings(wrong).unwrap_err().contains("hush"));
        }
    }
}
