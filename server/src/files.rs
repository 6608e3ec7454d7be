//! The files of a terminal's machine, for those who could read them by typing in it.

use std::sync::Arc;

use api::Caller;
use api::files::FileService;
use futures::{StreamExt, TryStreamExt};
use host::client::Terminal;
use host::link::Span;
use protocol::{ApiError, ErrorCode, FileInfo, FileKind, FileView, FoundFiles, TerminalId};

use crate::access::Right;
use crate::markdown;
use crate::terminals::Terminals;

const VIEWED_BYTES: usize = 512 * 1024;
const MOST_PATHS: usize = 64;
const MOST_FOLDERS: usize = 4;
/// Linux takes none that is longer.
const PATH_BYTES: usize = 4096;

pub struct Files(pub Arc<Terminals>);

pub fn check_path(path: &str) -> Result<(), ApiError> {
    match (1..=PATH_BYTES).contains(&path.len()) && !path.contains('\0') {
        true => Ok(()),
        false => Err(ErrorCode::BadInput.with(format!(
            "A path has from 1 to {PATH_BYTES} bytes, and no NUL."
        ))),
    }
}

/// `None` if there is nothing at the path, or something else.
async fn folder_at(terminal: &Terminal, path: &str) -> Result<Option<FileInfo>, ApiError> {
    check_path(path)?;
    let mut found = terminal.find_files(vec![path.into()], Vec::new()).await?;
    Ok(found
        .pop()
        .flatten()
        .filter(|file| file.kind == FileKind::Folder))
}

/// The absolute form of a path that must be a folder.
pub async fn find_folder(terminal: &Terminal, path: &str) -> Result<String, ApiError> {
    let folder = folder_at(terminal, path).await?.map(|folder| folder.path);
    folder.ok_or_else(|| ErrorCode::NotFound.with(format!("There is no folder {path}.")))
}

#[async_trait::async_trait]
impl FileService for Files {
    async fn find(
        &self,
        caller: &Caller,
        id: &TerminalId,
        paths: Vec<String>,
        folders: Vec<String>,
    ) -> Result<FoundFiles, ApiError> {
        let terminal = self.0.find(caller, id, Right::Join)?.terminal()?;
        if paths.len() > MOST_PATHS || folders.len() > MOST_FOLDERS {
            return Err(ErrorCode::TooLarge.with(format!(
                "Give at most {MOST_PATHS} paths and {MOST_FOLDERS} folders."
            )));
        }
        paths
            .iter()
            .chain(&folders)
            .try_for_each(|path| check_path(path))?;
        Ok(FoundFiles {
            files: terminal.find_files(paths, folders).await?,
        })
    }

    async fn view(
        &self,
        caller: &Caller,
        id: &TerminalId,
        path: String,
    ) -> Result<FileView, ApiError> {
        let terminal = self.0.find(caller, id, Right::Join)?.terminal()?;
        if let Some(file) = folder_at(&terminal, &path).await? {
            let (entries, is_cut) = terminal.list_folder(file.path.clone()).await?;
            return Ok(FileView {
                file,
                entries,
                text: None,
                html: None,
                is_cut,
            });
        }

        let opened = terminal.open_file(path).await?;
        let file = opened.info.clone();
        let mut chunks = opened
            .read(Span {
                start: 0,
                length: VIEWED_BYTES as u64 + 1,
            })
            .fuse();
        let mut bytes = Vec::new();
        while bytes.len() <= VIEWED_BYTES
            && let Some(chunk) = chunks.try_next().await?
        {
            bytes.extend(chunk);
        }
        let is_cut = bytes.len() > VIEWED_BYTES;
        bytes.truncate(VIEWED_BYTES);
        // This follows a byte-order mark.
        let text = Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
            .filter(|text| !text.contains('\0'));
        let name = file.path.to_lowercase();
        let html = match &text {
            Some(text) if name.ends_with(".md") || name.ends_with(".markdown") => {
                Some(markdown::render_file(text.clone()).await)
            }
            _ => None,
        };
        Ok(FileView {
            file,
            entries: Vec::new(),
            text,
            html,
            is_cut,
        })
    }
}
