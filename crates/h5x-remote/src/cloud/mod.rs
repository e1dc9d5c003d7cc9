//! Objects in S3, Google Cloud Storage and Azure.

mod address;
mod clients;
mod profile;
mod transport;

use std::io::{self, ErrorKind};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use async_trait::async_trait;
use bytes::Bytes;
use h5x_storage::Fetching;
use object_store::multipart::MultipartStore;
use object_store::path::Path;
use object_store::{Error, GetOptions, ObjectStore, ObjectStoreExt};

pub(crate) use self::address::Address;
use self::address::Service;
use self::clients::Fallback;
use self::transport::Transport;
use crate::reader::{HEAD_SIZE, Source, reader};
use crate::{cause, changed, network};

pub(crate) trait Store: ObjectStore + MultipartStore {}

impl<T: ObjectStore + MultipartStore> Store for T {}

/// An object, and a client that may reach it.
#[derive(Clone)]
pub(crate) struct Object {
    pub store: Arc<dyn Store>,
    pub key: Path,
    transport: Transport,
}

/// What an object is reached for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Read,
    Change,
    /// Making one that must not exist yet.
    CreateNew,
}

pub(crate) fn failure(error: Error) -> io::Error {
    let kind = match error {
        Error::NotFound { .. } => ErrorKind::NotFound,
        Error::PermissionDenied { .. } | Error::Unauthenticated { .. } => {
            ErrorKind::PermissionDenied
        }
        _ => ErrorKind::Other,
    };
    io::Error::new(kind, cause(&error).trim_end_matches([':', ' ']))
}

/// Makes the `first` requests for an object, as whoever they succeed for and in the bucket's region.
pub(crate) fn reach<T: Send + 'static, F: Future<Output = io::Result<T>> + Send>(
    address: &Address,
    purpose: Purpose,
    first: impl Fn(Object) -> F + Send + Sync + 'static,
) -> io::Result<T> {
    let address = address.clone();
    network::wait_for(async move {
        let is_s3 = matches!(address.service, Service::S3 { .. });
        let is_exclusive = is_s3 && purpose == Purpose::CreateNew;
        let transport = Transport { is_exclusive, ..Transport::default() };
        // Reading a public bucket must not wait for a metadata service that may not exist.
        let fallbacks = match purpose {
            Purpose::Read => [Fallback::Anonymous, Fallback::Instance],
            _ => [Fallback::Instance, Fallback::Anonymous],
        };
        let mut refusal = ErrorKind::PermissionDenied.into();
        for fallback in fallbacks {
            for may_move in [is_s3, false] {
                let region = transport.region.lock().clone();
                let Some(store) = clients::connect(&address, fallback, &transport).await? else {
                    break;
                };
                let (key, transport) = (address.key.clone(), transport.clone());
                refusal = match first(Object { store, key, transport: transport.clone() }).await {
                    Ok(value) => return Ok(value),
                    Err(error) => error,
                };
                if may_move
                    && refusal.kind() == ErrorKind::Other
                    && *transport.region.lock() != region
                {
                    continue;
                }
                // Azure hides a private container from those without keys.
                let is_hidden = matches!(address.service, Service::Azure);
                if purpose == Purpose::Read
                    && (refusal.kind() == ErrorKind::PermissionDenied || is_hidden)
                {
                    break;
                }
                return Err(refusal);
            }
        }
        Err(refusal)
    })
}

pub(crate) fn read(address: &Address) -> io::Result<Fetching> {
    reach(address, Purpose::Read, |object| async move {
        let options = GetOptions { range: Some((0..HEAD_SIZE).into()), ..GetOptions::default() };
        let reply = match object.store.get_opts(&object.key, options).await {
            Err(_) if object.transport.refused_range.load(Ordering::Relaxed) => {
                return Ok(reader(Pinned { object, tag: None }, 0, Bytes::new()));
            }
            reply => reply.map_err(failure)?,
        };
        let (size, tag) = (reply.meta.size, reply.meta.e_tag.clone());
        let head = exactly(reply.bytes().await.map_err(failure)?, size.min(HEAD_SIZE))?;
        Ok(reader(Pinned { object, tag }, size, head))
    })
}

pub(crate) fn delete(address: &Address) -> io::Result<()> {
    reach(address, Purpose::Change, |Object { store, key, .. }| async move {
        // S3 reports success for an object that does not exist.
        store.head(&key).await.map_err(failure)?;
        store.delete(&key).await.map_err(failure)
    })
}

fn exactly(bytes: Bytes, size: u64) -> io::Result<Bytes> {
    let cut_short = || io::Error::other("the reply has the wrong length");
    Some(bytes).filter(|bytes| bytes.len() as u64 == size).ok_or_else(cut_short)
}

/// The version of an object that has an entity tag.
struct Pinned {
    object: Object,
    tag: Option<String>,
}

#[async_trait]
impl Source for Pinned {
    async fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        let (size, if_match) = (range.end - range.start, self.tag.clone());
        let options = GetOptions { range: Some(range.into()), if_match, ..GetOptions::default() };
        match self.object.store.get_opts(&self.object.key, options).await {
            // Not every server that speaks S3 heeds the condition.
            Ok(reply) if reply.meta.e_tag == self.tag => {
                exactly(reply.bytes().await.map_err(failure)?, size)
            }
            Ok(_) | Err(Error::Precondition { .. } | Error::NotFound { .. }) => Err(changed()),
            Err(error) => Err(failure(error)),
        }
    }
}
