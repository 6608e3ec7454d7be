//! What a chat needs to know of its machine. A relative folder starts at the workspace.

use protocol::ApiError;
use serde::de::DeserializeOwned;

use super::Client;
use crate::link::{Request, Survey};

impl Client {
    /// The path of each, if it is installed.
    pub async fn find_programs(&self, names: Vec<String>) -> Result<Vec<Option<String>>, ApiError> {
        self.survey(Survey::Programs(names)).await
    }

    /// The absolute form of a folder that the host's account can enter, wherever it is.
    pub async fn find_any_folder(&self, path: String) -> Result<String, ApiError> {
        self.survey(Survey::Folder(path)).await
    }

    /// Paths under the folder that fit the query, best first.
    pub async fn search(&self, folder: String, query: String) -> Result<Vec<String>, ApiError> {
        self.survey(Survey::Search { folder, query }).await
    }

    /// The absolute form of each path that exists.
    pub async fn find_paths(
        &self,
        folder: String,
        paths: Vec<String>,
    ) -> Result<Vec<Option<String>>, ApiError> {
        self.survey(Survey::Paths { folder, paths }).await
    }

    async fn survey<T: DeserializeOwned>(&self, asked: Survey) -> Result<T, ApiError> {
        self.require_version(4)?;
        self.call(&Request::Survey(asked)).await
    }
}
