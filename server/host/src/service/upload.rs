//! Files that people drop on a terminal. They go to `uploads/` in the workspace, unless a folder is named.

use std::io;
use std::path::{Path, PathBuf};

use protocol::limits::UPLOAD_BYTES;
use protocol::{ApiError, ErrorCode};
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;

use crate::link::{EndOfBytes, Part, Receiver};

const FOLDER: &str = "uploads";
const PARTIAL_PREFIX: &str = ".upload-";
const PARTIAL_SUFFIX: &str = ".partial";
/// Leaves room for a number within the 255 bytes that file systems allow.
const NAME_BYTES: usize = 240;
/// Files of one name.
const MOST_NAMESAKES: usize = 10_000;

async fn usual_folder(workspace: &Path) -> Result<PathBuf, ApiError> {
    let folder = workspace.join(FOLDER);
    tokio::fs::create_dir_all(&folder).await.map_err(failed)?;
    if !tokio::fs::canonicalize(&folder)
        .await
        .map_err(failed)?
        .starts_with(workspace)
    {
        return Err(
            ErrorCode::WrongState.with("The uploads folder is a link out of the workspace.")
        );
    }
    Ok(folder)
}

/// Stores a stream's bytes under `name`, or a numbered form of it, and returns the path.
pub async fn store(
    workspace: &Path,
    folder: Option<String>,
    name: &str,
    body: &mut Receiver,
) -> Result<String, ApiError> {
    check_name(name)?;
    let folder = match folder {
        Some(folder) => folder.into(),
        None => usual_folder(workspace).await?,
    };

    // An upload that fails half-way leaves nothing behind.
    let mut builder = tempfile::Builder::new();
    builder
        .prefix(PARTIAL_PREFIX)
        .suffix(PARTIAL_SUFFIX)
        .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let partial = builder.tempfile_in(&folder).map_err(failed)?;
    // Tells another host in this workspace that the file is in use.
    let _ = partial.as_file().try_lock();
    let mut file = tokio::fs::File::from_std(partial.reopen().map_err(failed)?);
    let mut size = 0;
    loop {
        let chunk = match body.part().await {
            Ok(Part::Bytes(chunk)) => chunk,
            Ok(Part::Message(EndOfBytes {})) => break,
            _ => return Err(ErrorCode::BadInput.with("The upload was cut short.")),
        };
        size += chunk.len();
        if size > UPLOAD_BYTES {
            return Err(protocol::upload_too_large());
        }
        file.write_all(&chunk).await.map_err(failed)?;
    }
    file.flush().await.map_err(failed)?;
    let path = keep(partial, &folder, name).map_err(failed)?;
    Ok(path.display().to_string())
}

/// Removes what a crash left of uploads.
pub fn remove_partial_files(workspace: &Path) {
    for entry in std::fs::read_dir(workspace.join(FOLDER))
        .into_iter()
        .flatten()
        .flatten()
    {
        let name = entry.file_name();
        let is_partial = name
            .to_str()
            .is_some_and(|name| name.starts_with(PARTIAL_PREFIX) && name.ends_with(PARTIAL_SUFFIX));
        let is_abandoned =
            || std::fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
        if is_partial && entry.file_type().is_ok_and(|kind| kind.is_file()) && is_abandoned() {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

fn check_name(name: &str) -> Result<(), ApiError> {
    let problem = if matches!(name, "" | "." | "..") || name.contains('/') {
        "must be a name, not a path"
    } else if name.contains(char::is_control) {
        // Its path is typed into a shell, where these would be keys.
        "cannot hold line breaks or control characters"
    } else if name.len() > NAME_BYTES {
        "is too long"
    } else {
        return Ok(());
    };
    Err(ErrorCode::BadInput.with(format!("The file's name {problem}.")))
}

fn keep(mut partial: NamedTempFile, folder: &Path, name: &str) -> io::Result<PathBuf> {
    for number in 1..=MOST_NAMESAKES {
        let path = folder.join(numbered(name, number));
        match partial.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                partial = taken.file
            }
            Err(other) => return Err(other.error),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

/// `notes.txt`, `notes-2.txt`, and so on.
fn numbered(name: &str, number: usize) -> String {
    let is_extension = |end: &str| {
        end.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && end.bytes().any(|byte| byte.is_ascii_alphabetic())
    };
    let stem = match name.rsplit_once('.') {
        Some((stem, end)) if !stem.is_empty() && is_extension(end) => stem,
        _ => name,
    };
    let stem = stem
        .strip_suffix(".tar")
        .filter(|stem| !stem.is_empty())
        .unwrap_or(stem)
        .len();
    match number {
        1 => name.into(),
        _ => format!("{}-{number}{}", &name[..stem], &name[stem..]),
    }
}

fn failed(error: io::Error) -> ApiError {
    ErrorCode::Internal.with(format!("The machine could not write the file: {error}."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_goes_before_the_extensions() {
        let names = ["a.tar.gz", ".env", "Makefile"].map(|name| numbered(name, 2));
        assert_eq!(names, ["a-2.tar.gz", ".env-2", "Makefile-2"]);
        let names =
            ["Shot 10.30.15 AM.png", "v1.2.3", "Dr. Who", "clip.mp4"].map(|name| numbered(name, 2));
        assert_eq!(
            names,
            [
                "Shot 10.30.15 AM-2.png",
                "v1.2.3-2",
                "Dr. Who-2",
                "clip-2.mp4"
            ]
        );
    }
}
