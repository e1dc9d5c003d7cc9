//! Sets up the client of each service from the settings and the environment.

use std::sync::Arc;
use std::time::Duration;
use std::{env, io};

use h5x_storage::{S3Keys, S3Settings};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey, AwsCredential};
use object_store::azure::{AzureConfigKey, MicrosoftAzureBuilder};
use object_store::gcp::{GoogleCloudStorageBuilder, GoogleConfigKey};
use object_store::{BackoffConfig, CredentialProvider, RetryConfig, StaticCredentialProvider};

use super::address::{Address, Service};
use super::transport::Transport;
use super::{Store, failure, profile};
use crate::invalid;
use crate::network::{FIRST_PAUSE, RETRIES};

/// Outside a cloud, nothing answers at the address of the metadata service.
const INSTANCE_PATIENCE: Duration = Duration::from_secs(2);

/// Who to be if no keys are configured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fallback {
    Anonymous,
    /// The virtual machine that the process runs on.
    Instance,
}

/// `None` if that identity is not to be had. Configured keys stand in for [`Fallback::Anonymous`].
pub(super) async fn connect(
    address: &Address,
    fallback: Fallback,
    transport: &Transport,
) -> io::Result<Option<Arc<dyn Store>>> {
    let (bucket, transport) = (&address.bucket, transport.clone());
    match &address.service {
        Service::S3 { settings, is_whole_url } => {
            s3(bucket, settings, *is_whole_url, fallback, transport).await
        }
        Service::Google => google(bucket, fallback, transport).await,
        Service::Azure => azure(bucket, fallback, transport).await,
    }
}

fn retries() -> RetryConfig {
    let backoff = BackoffConfig { init_backoff: FIRST_PAUSE, ..BackoffConfig::default() };
    // The transport has its own time limits, which grow with the size of an upload.
    RetryConfig { backoff, max_retries: RETRIES, retry_timeout: Duration::MAX }
}

async fn answers<C>(provider: &Arc<dyn CredentialProvider<Credential = C>>) -> bool {
    let answer = tokio::time::timeout(INSTANCE_PATIENCE, provider.get_credential()).await;
    matches!(answer, Ok(Ok(_)))
}

async fn s3(
    bucket: &str,
    given: &S3Settings,
    is_whole_url: bool,
    fallback: Fallback,
    transport: Transport,
) -> io::Result<Option<Arc<dyn Store>>> {
    use AmazonS3ConfigKey as Key;
    let mut builder = AmazonS3Builder::from_env().with_bucket_name(bucket).with_retry(retries());
    let set = |key| builder.get_config_value(&key).filter(|value| !value.is_empty());
    let profile = if given.keys.is_some() { S3Settings::default() } else { profile::load()? };
    let endpoint = given.endpoint.clone().or(set(Key::S3Endpoint)).or(set(Key::Endpoint));
    let endpoint = endpoint.or(profile.endpoint);
    let region = transport.region.lock().clone().or(given.region.clone()).or(set(Key::Region));
    let region = region.or(profile.region).unwrap_or_else(|| "us-east-1".into());
    let in_environment = set(Key::AccessKeyId).is_some();
    let keys = given.keys.clone().or(profile.keys.filter(|_| !in_environment));
    let roles = [
        Key::WebIdentityTokenFile,
        Key::ContainerCredentialsRelativeUri,
        Key::ContainerAuthorizationTokenFile,
    ];
    let has_keys =
        keys.is_some() || in_environment || roles.into_iter().any(|it| set(it).is_some());
    let is_disabled =
        env::var("AWS_EC2_METADATA_DISABLED").is_ok_and(|it| it.eq_ignore_ascii_case("true"));
    let is_amazon = endpoint.as_ref().is_none_or(|it| it.ends_with(".amazonaws.com"));
    if fallback == Fallback::Instance && (has_keys || is_disabled || !is_amazon) {
        return Ok(None);
    }
    if let Some(endpoint) = endpoint {
        if !url::Url::parse(&endpoint).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
            return Err(invalid(
                "the S3 endpoint must be a URL that starts with http:// or https://",
            ));
        }
        builder = builder.with_config(Key::S3Endpoint, endpoint);
    }
    if is_whole_url {
        builder = builder.with_virtual_hosted_style_request(true);
    }
    if let Some(S3Keys { id, secret, token }) = keys {
        let keys = AwsCredential { key_id: id, secret_key: secret, token };
        builder = builder.with_credentials(Arc::new(StaticCredentialProvider::new(keys)));
    } else if !has_keys && fallback == Fallback::Anonymous {
        builder = builder.with_skip_signature(true);
    }
    // Deleting one object needs no permission to delete in bulk.
    let builder = builder.with_region(region).with_disable_bulk_delete(true);
    let store = builder.with_http_connector(transport).build().map_err(failure)?;
    let is_usable = fallback == Fallback::Anonymous || answers(store.credentials()).await;
    Ok(is_usable.then(|| Arc::new(store) as _))
}

async fn google(
    bucket: &str,
    fallback: Fallback,
    transport: Transport,
) -> io::Result<Option<Arc<dyn Store>>> {
    use GoogleConfigKey as Key;
    let mut builder = GoogleCloudStorageBuilder::from_env().with_bucket_name(bucket);
    let is_set = |key| builder.get_config_value(&key).is_some();
    let login =
        env::home_dir().map(|it| it.join(".config/gcloud/application_default_credentials.json"));
    let keys = [
        Key::ServiceAccount,
        Key::ServiceAccountKey,
        Key::ApplicationCredentials,
        Key::BearerToken,
    ];
    let has_keys = keys.into_iter().any(is_set) || login.is_some_and(|login| login.exists());
    match fallback {
        Fallback::Instance if has_keys || is_set(Key::BaseUrl) => return Ok(None),
        Fallback::Anonymous if !has_keys => builder = builder.with_skip_signature(true),
        _ => {}
    }
    let store =
        builder.with_retry(retries()).with_http_connector(transport).build().map_err(failure)?;
    let is_usable = fallback == Fallback::Anonymous || answers(store.credentials()).await;
    Ok(is_usable.then(|| Arc::new(store) as _))
}

async fn azure(
    container: &str,
    fallback: Fallback,
    transport: Transport,
) -> io::Result<Option<Arc<dyn Store>>> {
    use AzureConfigKey as Key;
    let mut builder = MicrosoftAzureBuilder::from_env().with_container_name(container);
    let is_set = |key| builder.get_config_value(&key).is_some_and(|value| value != "false");
    let keys = [
        Key::AccessKey,
        Key::Token,
        Key::SasKey,
        Key::ClientSecret,
        Key::FederatedTokenFile,
        Key::FabricSessionToken,
        Key::MsiEndpoint,
        Key::UseAzureCli,
        Key::UseEmulator,
    ];
    let has_keys = keys.into_iter().any(is_set);
    match fallback {
        Fallback::Instance if has_keys || is_set(Key::Endpoint) => return Ok(None),
        Fallback::Anonymous if !has_keys => builder = builder.with_skip_signature(true),
        _ => {}
    }
    let store =
        builder.with_retry(retries()).with_http_connector(transport).build().map_err(failure)?;
    let is_usable = fallback == Fallback::Anonymous || answers(store.credentials()).await;
    Ok(is_usable.then(|| Arc::new(store) as _))
}
