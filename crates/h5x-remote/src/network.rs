//! The threads and connections that all remote files of a process share.

use std::io;
use std::sync::{Arc, LazyLock, OnceLock, mpsc};
use std::time::Duration;

use bytes::Bytes;
use reqwest::{Client, Request, Response};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;
use url::{Host, Url};

use crate::cause;

/// How often a request is repeated.
pub(crate) const RETRIES: usize = 5;
/// The pause before the first repeat. Each later one is up to twice as long.
pub(crate) const FIRST_PAUSE: Duration = Duration::from_millis(100);
/// The most reads under way at once.
const MOST_READS: usize = 128;
/// The bytes a second at which an upload still counts as moving.
const SLOWEST_UPLOAD: u64 = 8 << 10;
const MOST_THREADS: usize = 8;

/// How long a server may stay silent.
fn patience() -> Duration {
    static SECONDS: LazyLock<u32> = LazyLock::new(|| {
        std::env::var("H5X_REMOTE_TIMEOUT").ok().and_then(|text| text.parse().ok()).unwrap_or(30)
    });
    Duration::from_secs((*SECONDS).into())
}

pub(crate) struct Network {
    process: u32,
    runtime: Runtime,
    pub reads: Semaphore,
    /// By whether they use TLS, and whether they stay on this machine.
    clients: [[OnceLock<Result<Client, String>>; 2]; 2],
    /// A forked child has none of the threads and must not use the connections, so it starts anew.
    in_child: OnceLock<io::Result<Box<Network>>>,
}

impl Network {
    fn start() -> io::Result<Box<Self>> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        runtime.worker_threads(cores.min(MOST_THREADS)).thread_name("h5x-remote").enable_all();
        Ok(Box::new(Self {
            process: std::process::id(),
            runtime: runtime.build()?,
            reads: Semaphore::new(MOST_READS),
            clients: Default::default(),
            in_child: OnceLock::new(),
        }))
    }

    /// That of this process, which starts on first use.
    pub(crate) fn get() -> io::Result<&'static Self> {
        static FIRST: OnceLock<io::Result<Box<Network>>> = OnceLock::new();
        let mut place = &FIRST;
        loop {
            let network = place.get_or_init(Self::start).as_deref();
            let network = network.map_err(|error| io::Error::other(error.to_string()))?;
            if network.process == std::process::id() {
                return Ok(network);
            }
            place = &network.in_child;
        }
    }

    pub(crate) fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.runtime.spawn(task);
    }

    pub(crate) fn client(&self, url: &Url) -> io::Result<&Client> {
        let is_secure = url.scheme() == "https";
        let is_near = match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        };
        let place = &self.clients[usize::from(is_secure)][usize::from(is_near)];
        let client = place.get_or_init(|| new_client(is_secure, is_near).map_err(|it| cause(&*it)));
        client.as_ref().map_err(|message| io::Error::other(message.clone()))
    }
}

fn new_client(is_secure: bool, is_near: bool) -> Result<Client, Box<dyn std::error::Error>> {
    // The process's default provider is the application's to choose.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is light to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = rustls::ClientConfig::builder_with_provider(provider);
    let tls = tls.with_safe_default_protocol_versions()?;
    // Loading the system's certificates takes longer than a request.
    let tls = match is_secure {
        true => tls.with_platform_verifier()?,
        false => tls.with_root_certificates(rustls::RootCertStore::empty()),
    };
    let builder = Client::builder()
        .tls_backend_preconfigured(tls.with_no_client_auth())
        .user_agent(concat!("h5x/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .pool_idle_timeout(Duration::from_secs(15));
    Ok(if is_near { builder.no_proxy() } else { builder }.build()?)
}

/// Runs `task` on the network's threads, and waits for it.
pub(crate) fn wait_for<T: Send + 'static>(
    task: impl Future<Output = io::Result<T>> + Send + 'static,
) -> io::Result<T> {
    let (sender, receiver) = mpsc::channel();
    Network::get()?.spawn(async move { drop(sender.send(task.await)) });
    receiver.recv().map_err(io::Error::other)?
}

async fn within<T>(
    limit: Duration,
    step: impl Future<Output = reqwest::Result<T>>,
) -> io::Result<T> {
    match tokio::time::timeout(limit, step).await {
        Ok(outcome) => outcome.map_err(|error| io::Error::other(cause(&error.without_url()))),
        Err(_) => Err(io::Error::new(io::ErrorKind::TimedOut, "the server did not answer in time")),
    }
}

/// Sends `request`, whose body has `size` bytes, once. It follows no redirect.
pub(crate) async fn send(request: Request, size: u64) -> io::Result<Response> {
    let client = Network::get()?.client(request.url())?;
    within(patience() + Duration::from_secs(size / SLOWEST_UPLOAD), client.execute(request)).await
}

/// The next bytes of a body.
pub(crate) async fn next_bytes(response: &mut Response) -> io::Result<Option<Bytes>> {
    within(patience(), response.chunk()).await
}

/// A whole body, which must have at most `limit` bytes.
pub(crate) async fn body(response: &mut Response, limit: u64) -> io::Result<Bytes> {
    let mut body = Vec::with_capacity(response.content_length().unwrap_or(0).min(limit) as usize);
    while let Some(bytes) = next_bytes(response).await? {
        if (body.len() + bytes.len()) as u64 > limit {
            return Err(io::Error::other("the server sent more than was asked for"));
        }
        body.extend_from_slice(&bytes);
    }
    Ok(body.into())
}
