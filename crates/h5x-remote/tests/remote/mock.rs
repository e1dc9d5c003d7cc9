//! A server on loopback that speaks enough of HTTP and S3, and misbehaves on request.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    /// Closes the connection without a reply.
    Drop,
    /// Answers with this status, and a body that repeats the request.
    Status(u16),
    /// Closes the connection halfway through the body.
    CutShort,
    /// Says nothing until the client gives up.
    Stall,
    /// Says that the bucket is in another region.
    Moved,
}

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub method: String,
    pub path: String,
    pub query: String,
    pub headers: BTreeMap<String, String>,
}

#[derive(Default)]
pub(crate) struct State {
    /// The content and version of each path.
    pub objects: BTreeMap<String, (Vec<u8>, usize)>,
    /// The parts of each upload that has not ended.
    pub uploads: BTreeMap<String, BTreeMap<usize, Vec<u8>>>,
    /// What happens to the next requests.
    pub faults: VecDeque<Fault>,
    /// The server to which all requests are redirected.
    pub redirect: Option<String>,
    pub ignores_ranges: bool,
    pub hides_versions: bool,
    pub log: Vec<Request>,
    pub bytes_sent: usize,
}

pub(crate) struct Server {
    /// `http://127.0.0.1:PORT`
    pub origin: String,
    state: Arc<Mutex<State>>,
}

/// A status, header lines and a body.
type Reply = (u16, String, Vec<u8>);

impl Server {
    pub(crate) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = shared.clone();
                std::thread::spawn(move || serve(&stream, &state));
            }
        });
        Self { origin, state }
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub(crate) fn put(&self, path: &str, content: &[u8]) {
        self.state().put(path, content.into());
    }
}

fn serve(mut stream: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    loop {
        let (request, body) = read_request(&mut reader)?;
        let mut state = state.lock().unwrap();
        state.log.push(request.clone());
        let fault = state.faults.pop_front();
        let (status, headers, body) = match fault {
            Some(Fault::Drop) => return Ok(()),
            Some(Fault::Stall) => {
                drop(state);
                return reader.read(&mut [0]).map(drop);
            }
            Some(Fault::Status(status)) => {
                let body = format!("<Error><Code>Staged</Code><Was>{request:?}</Was></Error>");
                (status, String::new(), body.into())
            }
            Some(Fault::Moved) => (301, "x-amz-bucket-region: eu-west-3\r\n".into(), Vec::new()),
            Some(Fault::CutShort) | None => state.answer(&request, body),
        };
        let is_cut = matches!(fault, Some(Fault::CutShort));
        let sent = if request.method == "HEAD" { 0 } else { body.len() >> u8::from(is_cut) };
        state.bytes_sent += sent;
        drop(state);
        let head =
            format!("HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\n\r\n", body.len());
        stream.write_all(&[head.as_bytes(), &body[..sent]].concat())?;
        if is_cut {
            return Ok(());
        }
    }
}

fn read_request(reader: &mut impl BufRead) -> io::Result<(Request, Vec<u8>)> {
    let mut lines = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)?;
    let header = |line: String| line.split_once(": ").map(|(name, it)| (name.into(), it.into()));
    let headers: BTreeMap<String, String> = lines.filter_map(header).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |size| size.parse().unwrap())];
    reader.read_exact(&mut body)?;
    let words: Vec<_> = first.split(' ').collect();
    let (path, query) = words[1].split_once('?').unwrap_or((words[1], ""));
    Ok((Request { method: words[0].into(), path: path.into(), query: query.into(), headers }, body))
}

impl Request {
    pub(crate) fn parameter(&self, name: &str) -> Option<&str> {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }
}

impl State {
    fn put(&mut self, path: &str, content: Vec<u8>) {
        let version = self.objects.get(path).map_or(0, |(_, version)| version + 1);
        self.objects.insert(path.into(), (content, version));
    }

    fn answer(&mut self, request: &Request, body: Vec<u8>) -> Reply {
        let plain = |status| (status, String::new(), Vec::new());
        let xml =
            |name, text| (200, String::new(), format!("<R><{name}>{text}</{name}></R>").into());
        if let Some(origin) = &self.redirect {
            return (307, format!("location: {origin}{}\r\n", request.path), Vec::new());
        }
        match (request.method.as_str(), request.parameter("uploadId")) {
            ("POST", None) => {
                let id = self.log.len().to_string();
                self.uploads.insert(id.clone(), BTreeMap::new());
                xml("UploadId", id)
            }
            ("PUT", Some(id)) => {
                let number = request.parameter("partNumber").unwrap().parse().unwrap();
                self.uploads.get_mut(id).unwrap().insert(number, body);
                (200, "etag: \"part\"\r\n".into(), Vec::new())
            }
            ("POST", Some(id)) => {
                let count = String::from_utf8(body).unwrap().matches("<PartNumber>").count();
                let parts = self.uploads.remove(id).unwrap();
                let parts: Vec<_> = (1..=count).map(|number| &parts[&number][..]).collect();
                self.put(&request.path, parts.concat());
                xml("ETag", "whole".into())
            }
            ("DELETE", Some(id)) => plain(self.uploads.remove(id).map_or(404, |_| 204)),
            ("DELETE", None) => plain(self.objects.remove(&request.path).map_or(404, |_| 204)),
            _ => self.get(request).unwrap_or_else(plain),
        }
    }

    fn get(&self, request: &Request) -> Result<Reply, u16> {
        let (content, version) = self.objects.get(&request.path).ok_or(404u16)?;
        let tag = format!("\"{version}\"");
        if request.headers.get("if-match").is_some_and(|wanted| *wanted != tag) {
            return Err(412);
        }
        let mut headers =
            format!("etag: {tag}\r\nlast-modified: Mon, 01 Jan 2024 00:00:00 GMT\r\n");
        if self.hides_versions {
            headers.clear();
        }
        let Some(range) = request.headers.get("range").filter(|_| !self.ignores_ranges) else {
            return Ok((200, headers, content.clone()));
        };
        let (first, last) = range.strip_prefix("bytes=").unwrap().split_once('-').unwrap();
        let (first, size): (usize, _) = (first.parse().unwrap(), content.len());
        if first >= size {
            return Err(416);
        }
        let last = (size - 1).min(last.parse().unwrap());
        headers += &format!("content-range: bytes {first}-{last}/{size}\r\n");
        Ok((206, headers, content[first..=last].into()))
    }
}
