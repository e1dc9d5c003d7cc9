//! Fetches the ranges of an object on the network's threads.

use std::io;
use std::ops::Range;
use std::sync::{Arc, mpsc};

use async_trait::async_trait;
use bytes::Bytes;
use h5x_storage::{Arrival, Fetching, Origin};

use crate::network::Network;

/// The bytes that opening fetches.
pub(crate) const HEAD_SIZE: u64 = 64 << 10;
/// The most bytes in one request. One connection is far slower than several.
pub(crate) const LARGEST_REQUEST: u64 = 2 << 20;

/// One version of an object.
#[async_trait]
pub(crate) trait Source: Send + Sync {
    /// The bytes in `range`, or an error if the object has changed.
    async fn fetch(&self, range: Range<u64>) -> io::Result<Bytes>;
}

/// The storage of an object of `size` bytes, which starts with `head`.
pub(crate) fn reader(source: impl Source + 'static, size: u64, head: Bytes) -> Fetching {
    Fetching::new(Box::new(InBackground(Arc::new(source))), size, head)
}

struct InBackground(Arc<dyn Source>);

impl Origin for InBackground {
    fn request_size(&self) -> u64 {
        LARGEST_REQUEST
    }

    fn request(&self, range: Range<u64>) -> io::Result<Arrival> {
        let (network, source, (sender, receiver)) =
            (Network::get()?, Arc::downgrade(&self.0), mpsc::sync_channel(1));
        network.spawn(async move {
            let _turn = network.reads.acquire().await;
            // The file may have been closed while the request waited for its turn.
            if let Some(source) = source.upgrade() {
                let _ = sender.send(source.fetch(range).await);
            }
        });
        Ok(Box::new(move || receiver.recv().map_err(io::Error::other)?))
    }
}
