//! A folder as a stream of tar and gzip. Links stay links, and what is no file is left out.

use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use protocol::{ApiError, ErrorCode, FileInfo};
use rustix::fs::Access;
use tokio::sync::{Semaphore, mpsc};
use walkdir::WalkDir;

use super::files::{CHUNK_BYTES, blocking, open, refusal, send_chunk};
use crate::link::{Broken, EndOfBytes, Span, Stream};

/// Each holds a thread, and keeps a core busy.
const MOST_ARCHIVES: usize = 2;
const MOST_ENTRIES: usize = 1_000_000;

pub async fn send(info: FileInfo, mut stream: Stream) -> Result<(), Broken> {
    static ARCHIVES: Semaphore = Semaphore::const_new(MOST_ARCHIVES);
    let folder = PathBuf::from(&info.path);
    let checked = folder.clone();
    let full = |_| {
        ErrorCode::OverLimit.with(format!(
            "This machine is sending {MOST_ARCHIVES} folders already. Try again when one is done."
        ))
    };
    let place = match ARCHIVES.try_acquire().map_err(full) {
        Ok(place) => blocking(move || check(&checked).map(|()| place)).await,
        refused => refused,
    };
    stream.sender.message(&place.as_ref().map(|_| info)).await?;
    let Ok(place) = place else { return Ok(()) };
    stream.receiver.message::<Span>().await?;

    let (chunks, mut written) = mpsc::channel(2);
    let writing = tokio::task::spawn_blocking(move || {
        let _place = place;
        write(
            &folder,
            BufWriter::with_capacity(CHUNK_BYTES, Chunks(chunks)),
        )
    });
    while let Some(chunk) = written.recv().await {
        send_chunk(&mut stream, &chunk).await?;
    }
    match writing.await {
        Ok(Ok(())) => stream.sender.message(&EndOfBytes {}).await,
        _ => Err(Broken::Ended),
    }
}

/// Once the archive has begun, a failure can no longer be explained.
fn check(folder: &Path) -> Result<(), ApiError> {
    for (index, entry) in WalkDir::new(folder).into_iter().enumerate() {
        let entry = entry.map_err(|error| {
            refusal(
                &error.path().map_or(folder.into(), Path::to_owned),
                error.into(),
            )
        })?;
        if index == MOST_ENTRIES {
            return Err(ErrorCode::TooLarge.with("The folder holds more than a million files."));
        }
        if entry.file_type().is_file() {
            rustix::fs::access(entry.path(), Access::READ_OK)
                .map_err(|error| refusal(entry.path(), error.into()))?;
        }
    }
    Ok(())
}

fn write(folder: &Path, out: impl Write) -> io::Result<()> {
    let mut archive = tar::Builder::new(GzEncoder::new(out, Compression::fast()));
    archive.follow_symlinks(false);
    let above = folder.parent().unwrap_or(folder);
    for entry in WalkDir::new(folder) {
        match entry
            .map_err(io::Error::from)
            .and_then(|entry| add(&mut archive, &entry, above))
        {
            // It went while the folder was being read.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            added => added?,
        }
    }
    archive.into_inner()?.finish()?.flush()
}

fn add(
    archive: &mut tar::Builder<impl Write>,
    entry: &walkdir::DirEntry,
    above: &Path,
) -> io::Result<()> {
    let path = entry.path();
    let name = path.strip_prefix(above).map_err(io::Error::other)?;
    if entry.depth() == 0 || entry.file_type().is_dir() {
        archive.append_dir(name, path)
    } else if entry.file_type().is_symlink() {
        archive.append_path_with_name(path, name)
    } else if entry.file_type().is_file() {
        let (file, metadata) = open(path)?;
        let mut header = tar::Header::new_gnu();
        header.set_metadata(&metadata);
        // A log that grows or shrinks meanwhile must still fill its place exactly.
        archive.append_data(
            &mut header,
            name,
            file.chain(io::repeat(0)).take(metadata.len()),
        )
    } else {
        Ok(())
    }
}

struct Chunks(mpsc::Sender<Vec<u8>>);

impl Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        self.0
            .blocking_send(chunk.into())
            .map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
