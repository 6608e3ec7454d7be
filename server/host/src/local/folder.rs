//! A local host's folder. A host that ends its shells on purpose removes it, so a folder that
//! nobody holds is that of a host that died, or of a machine that has rebooted.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use protocol::HostId;
use tokio::net::UnixStream;
use tokio::process::ChildStderr;

use crate::{Host, private};

const PARENT: &str = "hosts";

/// Where one local host keeps its ledger and its pause markers.
#[derive(Clone)]
pub struct Folder {
    pub id: HostId,
    pub(super) path: PathBuf,
}

/// What became of a folder's host.
pub enum Found {
    Running(UnixStream),
    Dead,
    /// It ended its shells, and has left.
    Ended,
}

/// What a folder alone tells of its host.
#[derive(serde::Serialize, serde::Deserialize)]
pub enum Fate {
    Held,
    Dead,
    Ended,
}

impl Folder {
    /// The folder of this host, whether or not it exists.
    pub fn of(data_dir: &Path, id: HostId) -> Self {
        Self {
            path: data_dir.join(PARENT).join(id.as_str()),
            id,
        }
    }

    /// Those that exist, in a data folder that is made ready for more.
    pub fn all(data_dir: &Path) -> io::Result<Vec<Self>> {
        private::create_folder(&data_dir.join(PARENT))?;
        Self::existing(data_dir)
    }

    /// Likewise, making nothing.
    pub fn existing(data_dir: &Path) -> io::Result<Vec<Self>> {
        let mut folders = Vec::new();
        if !data_dir.join(PARENT).exists() {
            return Ok(folders);
        }
        for entry in data_dir.join(PARENT).read_dir()? {
            let entry = entry?;
            if let (true, Ok(name)) = (entry.file_type()?.is_dir(), entry.file_name().into_string())
            {
                folders.push(Self::of(data_dir, name.into()));
            }
        }
        Ok(folders)
    }

    /// Makes the folder, and runs a command that calls [`super::run`]. The host can be connected to
    /// at once. If it cannot start, the pipe that is returned says why.
    #[allow(unsafe_code)]
    pub fn start(&self, mut command: Command) -> io::Result<ChildStderr> {
        private::create_folder(&self.path)?;
        let listener = UnixListener::bind_addr(&self.address()?)?;
        // Whoever waits for the end of the server's output must not wait for the host.
        command
            .stdin(OwnedFd::from(listener))
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        // SAFETY: it only makes a system call.
        unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
        let (child, _) = engine::spawn_child(&mut command)?;
        ChildStderr::from_std(child.stderr.ok_or(ErrorKind::BrokenPipe)?)
    }

    /// An error says nothing of the host, as when this process is out of descriptors.
    pub async fn find(&self) -> io::Result<Found> {
        let connect = async { private::connect(self.address()?).await };
        match connect.await {
            Ok(stream) if private::is_own_peer(&stream) => Ok(Found::Running(stream)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Found::Ended),
            Err(error) if error.kind() != ErrorKind::ConnectionRefused => Err(error),
            _ => match self.fate()? {
                Fate::Dead => Ok(Found::Dead),
                Fate::Ended => Ok(Found::Ended),
                Fate::Held => Err(io::Error::other(
                    "it runs as another user, or in another network namespace",
                )),
            },
        }
    }

    /// Ends whatever a dead host left running.
    pub async fn end_leftovers(&self) -> io::Result<()> {
        Host::recover(&self.path).await.map(drop)
    }

    /// With all that is in it.
    pub fn remove(&self) {
        // One that stays is found dead, with nothing of its own to bring back.
        let _ = std::fs::remove_dir_all(&self.path);
    }

    /// Its host holds this for as long as it lives.
    pub(super) fn lock(&self) -> io::Result<File> {
        let folder = File::open(&self.path)?;
        folder.try_lock()?;
        Ok(folder)
    }

    /// Unlike [`Self::find`], this tells of a host under any account.
    pub fn fate(&self) -> io::Result<Fate> {
        match self.lock() {
            Ok(_) => Ok(Fate::Dead),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Fate::Ended),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(Fate::Held),
            Err(error) => Err(error),
        }
    }

    /// Whether its host has got past what could keep it from starting.
    pub fn has_opened(&self) -> bool {
        self.path.join("sessions").exists()
    }

    /// Where its host listens.
    pub fn address(&self) -> io::Result<SocketAddr> {
        private::address(&self.path.metadata()?, self.id.as_str())
    }
}
