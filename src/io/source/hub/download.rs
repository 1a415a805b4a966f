//! Brings one file into the cache, whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::client::{Client, Failure, Remote, header};
use super::layout::HubCache;
use crate::base::event::Event;
use crate::io::source::http;
use crate::io::source::retry::{Retries, Setback};

const CHUNK_BYTES: usize = 1 << 18;
const LOCK_POLL: Duration = Duration::from_millis(100);

pub(super) fn download(
    client: &Client,
    layout: &HubCache,
    commit: &str,
    file: &str,
    remote: &Remote,
) -> Result<PathBuf, Failure> {
    let lock = layout.lock_file(&remote.etag)?;
    wait_for(&lock, client, file)?;
    if let Some(path) = layout.cached(commit, file) {
        return Ok(path);
    }
    let blob = layout.blob(&remote.etag)?;
    if !blob.is_file() {
        let partial_path = layout.blob(&format!("{}.incomplete", remote.etag))?;
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let partial = options.open(&partial_path)?;
        Transfer { client, commit, file, remote, partial }.complete()?;
        fs::rename(partial_path, blob)?;
    }
    Ok(layout.link(commit, file, &remote.etag)?)
}

fn wait_for(lock: &File, client: &Client, file: &str) -> Result<(), Failure> {
    // Any other error means a file system without locks, where going on alone is the best there is.
    let is_held = || matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
    let mut polls = 0;
    while is_held() {
        polls += 1;
        if polls == 10 {
            client.watcher.notice(format!("waiting for another program to download `{file}`"));
        }
        http::pause(LOCK_POLL, &client.watcher.cancel)?;
    }
    Ok(())
}

struct Transfer<'a> {
    client: &'a Client,
    commit: &'a str,
    file: &'a str,
    remote: &'a Remote,
    /// The start of the file, which outlives a failure so that the next try goes on from it.
    partial: File,
}

impl Transfer<'_> {
    fn complete(mut self) -> Result<(), Failure> {
        let mut retries = Retries::default();
        let mut furthest = self.length()?;
        while let Err(failure) = self.attempt() {
            if self.length()? > furthest {
                furthest = self.length()?;
                retries = Retries::default();
            }
            self.client.back_off(failure, &mut retries)?;
        }
        Ok(self.partial.sync_all()?)
    }

    fn length(&self) -> io::Result<u64> {
        Ok(self.partial.metadata()?.len())
    }

    fn attempt(&mut self) -> Result<(), Failure> {
        let kept = self.length()?;
        let offset = if self.remote.size_bytes.is_some_and(|size| kept < size) { kept } else { 0 };
        let response = self.client.get(self.commit, self.file, offset)?;
        let offset = if response.status() == 206 { offset } else { 0 };
        let range = header(&response, "content-range");
        if offset > 0 && !range.is_some_and(|range| range.starts_with(&format!("bytes {offset}-")))
        {
            return self.start_again("the server sent another part than was asked for");
        }
        self.partial.set_len(offset)?;
        self.partial.seek(io::SeekFrom::Start(offset))?;

        let total_bytes = self.remote.size_bytes.or(response.body().content_length());
        let mut body = response.into_body().into_reader();
        let mut chunk = vec![0; CHUNK_BYTES];
        let mut done_bytes = offset;
        loop {
            self.client.watcher.cancel.check()?;
            let count = match body.read(&mut chunk) {
                Ok(0) => break,
                Ok(count) => count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(ureq::Error::from(error).into()),
            };
            done_bytes += count as u64;
            let total_bytes = total_bytes.unwrap_or(done_bytes);
            if done_bytes > total_bytes {
                return self.start_again("the file is longer than announced");
            }
            self.partial.write_all(&chunk[..count])?;
            let file = self.file.to_owned();
            self.client.watcher.tell(Event::Download { file, done_bytes, total_bytes });
        }
        if total_bytes.is_some_and(|total| done_bytes < total) {
            return Err(Failure::Unavailable(Setback::Broken, "the download broke off".to_owned()));
        }
        if offset > 0 && !self.matches_etag()? {
            return self.start_again("the file does not match its checksum");
        }
        Ok(())
    }

    fn start_again(&self, cause: &str) -> Result<(), Failure> {
        self.partial.set_len(0)?;
        Err(Failure::Unavailable(Setback::Broken, cause.to_owned()))
    }

    /// A crash may have spoilt the part that was kept. A large file's ETag is its SHA-256.
    fn matches_etag(&mut self) -> io::Result<bool> {
        if self.remote.etag.len() != 64 {
            return Ok(true);
        }
        let mut hash = ring::digest::Context::new(&ring::digest::SHA256);
        let mut chunk = vec![0; CHUNK_BYTES];
        self.partial.rewind()?;
        while let count @ 1.. = self.partial.read(&mut chunk)? {
            hash.update(&chunk[..count]);
        }
        let hex: String = hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(hex == self.remote.etag)
    }
}
