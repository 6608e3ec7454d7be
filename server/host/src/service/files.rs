//! Finding, listing and reading files, with no more rights than this account has.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, SeekFrom};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use protocol::{ApiError, ErrorCode, FileInfo, FileKind, TerminalId};
use tokio::io::{AsyncReadExt, AsyncSeekExt};
use tokio::sync::Semaphore;

use super::{Host, archive};
use crate::link::{Broken, EndOfBytes, FileAsk, STALLED, Span, Stream};

const MOST_ENTRIES: usize = 2000;
const MOST_READS: usize = 32;
pub const CHUNK_BYTES: usize = 64 * 1024;

pub async fn answer(
    host: &Host,
    id: TerminalId,
    ask: FileAsk,
    mut stream: Stream,
) -> Result<(), Broken> {
    let Some(terminal) = host.terminals.get(&id) else {
        let gone = ErrorCode::WrongState.with("The terminal is gone.");
        return stream.sender.message(&Err::<(), _>(gone)).await;
    };
    let last_seen = || {
        terminal
            .summary()
            .borrow()
            .folder
            .clone()
            .map(PathBuf::from)
    };
    let folder = terminal
        .folder()
        .await
        .or_else(last_seen)
        .unwrap_or_else(|| host.workspace_root.clone());
    match ask {
        FileAsk::Find { paths, folders } => {
            let mut folders: Vec<_> = folders.iter().map(|given| folder.join(given)).collect();
            if folders.is_empty() {
                folders.push(folder);
            }
            let find = move |path: &String| {
                folders
                    .iter()
                    .find_map(|folder| look_at(&resolve(folder, path)).ok())
            };
            let found = blocking(move || Ok(paths.iter().map(find).collect::<Vec<_>>()));
            stream.sender.message(&found.await).await
        }
        FileAsk::List(path) => {
            let listed = blocking(move || {
                let folder = resolve(&folder, &path);
                list(&folder).map_err(|error| refusal(&folder, error))
            });
            stream.sender.message(&listed.await).await
        }
        FileAsk::Read(path) => read(resolve(&folder, &path), stream).await,
    }
}

/// Each call holds a thread, and a file system can hang. Terminals must still find one.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
) -> Result<T, ApiError> {
    static THREADS: Semaphore = Semaphore::const_new(4);
    let turn = THREADS.acquire().await;
    let in_turn = move || {
        let _turn = turn;
        work()
    };
    let failed = |_| ErrorCode::Internal.with("The machine failed while it read the file.");
    tokio::task::spawn_blocking(in_turn).await.map_err(failed)?
}

pub fn resolve(folder: &Path, path: &str) -> PathBuf {
    let in_home = Path::new(path)
        .strip_prefix("~")
        .ok()
        .and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| folder.join(path))
}

/// Without `.` and `..`. A file that is a link keeps its own name.
fn tidy(path: &Path) -> io::Result<PathBuf> {
    match path.parent().zip(path.file_name()) {
        Some((folder, name)) => Ok(folder.canonicalize()?.join(name)),
        None => path.canonicalize(),
    }
}

fn describe(path: &Path, file: &Metadata) -> FileInfo {
    let kind = match file.file_type() {
        kind if kind.is_dir() => FileKind::Folder,
        kind if kind.is_file() => FileKind::File,
        _ => FileKind::Other,
    };
    let age = file
        .modified()
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    FileInfo {
        path: path.display().to_string(),
        kind,
        size: file.len(),
        modified_ms: age.unwrap_or_default().as_millis() as u64,
    }
}

fn look_at(path: &Path) -> io::Result<FileInfo> {
    let file = path.metadata()?;
    Ok(describe(&tidy(path)?, &file))
}

/// Folders first, and whether there are more.
fn list(folder: &Path) -> io::Result<(Vec<FileInfo>, bool)> {
    let mut all = fs::read_dir(folder)?.flatten();
    let entry = |entry: fs::DirEntry| {
        let file = entry.path().metadata().or_else(|_| entry.metadata()).ok()?;
        Some(describe(entry.file_name().as_ref(), &file))
    };
    let mut entries: Vec<_> = all.by_ref().take(MOST_ENTRIES).filter_map(entry).collect();
    entries.sort_by_cached_key(|entry| (entry.kind != FileKind::Folder, entry.path.to_lowercase()));
    Ok((entries, all.next().is_some()))
}

/// Opening a device can act on it, and a FIFO would wait for ever.
pub fn open(path: &Path) -> io::Result<(File, Metadata)> {
    let require_plain = |file: Metadata| match file.is_file() || file.is_dir() {
        true => Ok(file),
        false => Err(io::Error::from(ErrorKind::Unsupported)),
    };
    require_plain(path.metadata()?)?;
    let file = File::options()
        .read(true)
        .custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY)
        .open(path)?;
    let metadata = require_plain(file.metadata()?)?;
    Ok((file, metadata))
}

pub fn refusal(path: &Path, error: io::Error) -> ApiError {
    let path = path.display();
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => {
            ErrorCode::NotFound.with(format!("There is no {path}."))
        }
        ErrorKind::PermissionDenied => {
            ErrorCode::NotAllowed.with(format!("The terminal's account may not read {path}."))
        }
        ErrorKind::Unsupported => ErrorCode::BadInput.with(format!(
            "{path} is a FIFO, a socket or a device, and not a file."
        )),
        _ => ErrorCode::BadInput.with(format!("{path} cannot be read: {error}.")),
    }
}

pub async fn send_chunk(stream: &mut Stream, chunk: &[u8]) -> Result<(), Broken> {
    tokio::time::timeout(STALLED, stream.sender.bytes(chunk))
        .await
        .map_err(|_| Broken::Ended)?
}

async fn read(path: PathBuf, mut stream: Stream) -> Result<(), Broken> {
    static READS: Semaphore = Semaphore::const_new(MOST_READS);
    let Ok(_place) = READS.try_acquire() else {
        let full = ErrorCode::OverLimit.with(format!(
            "This machine is sending {MOST_READS} files already."
        ));
        return stream.sender.message(&Err::<(), _>(full)).await;
    };
    let opened = blocking(move || {
        let opened = || {
            let (file, metadata) = open(&path)?;
            Ok((file, describe(&tidy(&path)?, &metadata)))
        };
        opened().map_err(|error| refusal(&path, error))
    });
    let file = match opened.await {
        Ok((_, info)) if info.kind == FileKind::Folder => return archive::send(info, stream).await,
        Ok((file, info)) => stream
            .sender
            .message(&Ok::<_, ApiError>(info))
            .await
            .map(|()| file)?,
        Err(refusal) => return stream.sender.message(&Err::<(), _>(refusal)).await,
    };
    let Span { start, length } = stream.receiver.message().await?;
    let mut file = tokio::fs::File::from_std(file);
    if start > 0 {
        file.seek(SeekFrom::Start(start))
            .await
            .map_err(|_| Broken::Ended)?;
    }
    let mut file = file.take(length);
    let mut buffer = vec![0; CHUNK_BYTES];
    while let count @ 1.. = file.read(&mut buffer).await.map_err(|_| Broken::Ended)? {
        send_chunk(&mut stream, &buffer[..count]).await?;
    }
    stream.sender.message(&EndOfBytes {}).await
}
