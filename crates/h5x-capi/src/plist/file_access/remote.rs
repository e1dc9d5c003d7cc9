//! The calls for the settings of the ros3 driver.

use h5x_core::storage::{S3Keys, S3Settings};

use super::drivers::{choose, chosen, other_driver};
use super::*;
use crate::driver::{
    Config, H5FD_CURR_ROS3_FAPL_T_VERSION, H5FD_ROS3_MAX_SECRET_TOK_LEN,
    HDF5_ROS3_VFD_DEFAULT_BLOCK_CACHE_SIZE, HDF5_ROS3_VFD_DEFAULT_BLOCK_SIZE,
};

/// The region and keys for reading from S3.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub(crate) struct H5FD_ros3_fapl_t {
    pub version: i32,
    pub authenticate: bool,
    pub aws_region: [c_char; 33],
    pub secret_id: [c_char; 129],
    pub secret_key: [c_char; 129],
}

/// All that a list knows of the ros3 driver.
#[derive(Clone, PartialEq)]
pub(crate) struct RemoteConfig {
    pub keys: H5FD_ros3_fapl_t,
    token: Option<Vec<u8>>,
    endpoint: Option<Vec<u8>>,
    block_size: usize,
    cache_size: usize,
    keeps_superblock: bool,
}

impl RemoteConfig {
    /// Without `keys`, those of the environment serve, if it has any.
    pub(crate) fn new(keys: Option<H5FD_ros3_fapl_t>) -> Arc<Self> {
        let anonymous = H5FD_ros3_fapl_t {
            version: H5FD_CURR_ROS3_FAPL_T_VERSION,
            authenticate: false,
            aws_region: [0; _],
            secret_id: [0; _],
            secret_key: [0; _],
        };
        Arc::new(Self {
            keys: keys.unwrap_or(anonymous),
            token: None,
            endpoint: None,
            block_size: HDF5_ROS3_VFD_DEFAULT_BLOCK_SIZE,
            cache_size: HDF5_ROS3_VFD_DEFAULT_BLOCK_CACHE_SIZE,
            keeps_superblock: true,
        })
    }

    /// What these settings say in place of the environment.
    pub(crate) fn settings(&self) -> S3Settings {
        fn text(bytes: &[u8]) -> Option<String> {
            let text = bytes.split(|&byte| byte == 0).next().filter(|text| !text.is_empty())?;
            Some(String::from_utf8_lossy(text).into())
        }
        let field = |field: &[c_char]| text(bytemuck::cast_slice(field));
        let keys = self.keys.authenticate.then(|| S3Keys {
            id: field(&self.keys.secret_id).unwrap_or_default(),
            secret: field(&self.keys.secret_key).unwrap_or_default(),
            token: self.token.as_deref().and_then(text),
        });
        let endpoint = self.endpoint.as_deref().and_then(text);
        S3Settings { endpoint, region: field(&self.keys.aws_region), keys }
    }
}

fn config(list: hid_t) -> Result<Arc<RemoteConfig>> {
    if let Config::Ros3(config) = chosen(list)? { Ok(config) } else { Err(other_driver()) }
}

fn amend(list: hid_t, change: impl FnOnce(&mut RemoteConfig)) -> Result<()> {
    let mut config = config(list)?;
    change(Arc::make_mut(&mut config));
    choose(list, Config::Ros3(config))
}

/// # Safety
/// `buffer` is null, or has room for `size` bytes.
unsafe fn give_text(text: Option<&[u8]>, size: usize, buffer: Out<c_char>) -> Result<()> {
    ensure!(size > 0 && !buffer.is_null(), ARGS, BADVALUE, "there is no room for the result");
    // SAFETY: the caller's promise.
    unsafe { copy_name(text.unwrap_or_default(), buffer, size) };
    Ok(())
}

/// Chooses the ros3 driver, which gives the region and keys for a file that is named by a URL.
#[api]
fn H5Pset_fapl_ros3(list: hid_t, keys: In<H5FD_ros3_fapl_t>) -> Result<()> {
    let keys = keys.read()?;
    let is_complete = !keys.authenticate || (keys.aws_region[0] != 0 && keys.secret_id[0] != 0);
    let is_valid = keys.version == H5FD_CURR_ROS3_FAPL_T_VERSION && is_complete;
    ensure!(is_valid, ARGS, BADVALUE, "invalid ros3 config");
    amend(list, |config| config.keys = keys)
        .or_else(|_| choose(list, Config::Ros3(RemoteConfig::new(Some(keys)))))
}

/// Gives what `H5Pset_fapl_ros3` sets.
#[api]
fn H5Pget_fapl_ros3(list: hid_t, keys: Out<H5FD_ros3_fapl_t>) -> Result<()> {
    Ok(keys.write(config(list)?.keys)?)
}

/// Sets the session token of the ros3 driver.
#[api]
fn H5Pset_fapl_ros3_token(list: hid_t, token: Str) -> Result<()> {
    let token = token.bytes()?;
    ensure!(token.len() <= H5FD_ROS3_MAX_SECRET_TOK_LEN, ARGS, BADVALUE, "the token is too long");
    amend(list, |config| config.token = Some(token.into()))
}

/// Copies the session token.
#[api]
fn H5Pget_fapl_ros3_token(list: hid_t, size: usize, token: Out<c_char>) -> Result<()> {
    // SAFETY: the caller has room for `size` bytes.
    unsafe { give_text(config(list)?.token.as_deref(), size, token) }
}

/// Sets the URL of the server for the ros3 driver.
#[api]
fn H5Pset_fapl_ros3_endpoint(list: hid_t, url: Str) -> Result<()> {
    let url = url.bytes()?;
    amend(list, |config| config.endpoint = Some(url.into()))
}

/// Copies the URL of the server.
#[api]
fn H5Pget_fapl_ros3_endpoint(list: hid_t, size: usize, url: Out<c_char>) -> Result<()> {
    // SAFETY: the caller has room for `size` bytes.
    unsafe { give_text(config(list)?.endpoint.as_deref(), size, url) }
}

/// Sets how libhdf5's ros3 driver caches blocks.
#[api(hint)]
fn H5Pset_fapl_ros3_block_caching(
    list: hid_t,
    block_size: usize,
    cache_size: usize,
    keeps_superblock: bool,
) -> Result<()> {
    amend(list, |config| {
        (config.block_size, config.cache_size) = (block_size, cache_size);
        config.keeps_superblock = keeps_superblock;
    })
}

/// Gives what `H5Pset_fapl_ros3_block_caching` sets.
#[api]
fn H5Pget_fapl_ros3_block_caching(
    list: hid_t,
    block_size: Out<usize>,
    cache_size: Out<usize>,
    keeps_superblock: Out<bool>,
) -> Result<()> {
    let config = config(list)?;
    block_size.offer(config.block_size);
    cache_size.offer(config.cache_size);
    keeps_superblock.offer(config.keeps_superblock);
    Ok(())
}
