//! The link's messages. A running host may be far older than its server, so a new field needs a
//! default, and anything else needs a new [`super::VERSION`].

use engine::{Hello, Summary, Until};
use protocol::{ApiError, CopyOffer, GridSize, HostId, Look, TerminalId, Theme};
use serde::{Deserialize, Serialize};

/// The first message of a stream. Unless it says otherwise, one `Result` answers it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    /// Makes this the host's one link. A [`Greeting`] answers, and [`News`] follows.
    Follow(Terms),
    /// Makes a terminal that has not started. Its summary answers.
    Create(TerminalId, Blueprint),
    /// An [`Answer`] answers.
    Terminal(TerminalId, Ask),
    /// Input and [`Wish`]es go up, and frames and [`Sight`]s come down.
    View(TerminalId, Hello),
    /// After the answer, input goes up, and output and [`JobNews`] come down. The job ends with the
    /// stream, and the stream when the job's processes are gone.
    Job(JobId, JobPlan),
    EndJob(JobId),
    /// The file's bytes go up, and then [`EndOfBytes`]. Its path answers.
    Upload {
        name: String,
        /// In place of `uploads/`. This and the next two since version 3.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        folder: Option<String>,
    },
    /// Relative paths start at the terminal's folder.
    Files(TerminalId, FileAsk),
    /// To a port of the terminal's own processes. After the answer, bytes go both ways.
    Connect(TerminalId, u16),
    /// The absolute form of a folder in the workspace.
    FindFolder(String),
    /// This and the next two since version 4.
    Survey(Survey),
    /// Opens a loopback port for as long as the stream lasts. The port answers, and then a
    /// [`CallerId`] comes down for each connection to it.
    Listen,
    /// After the answer, that connection's bytes go both ways.
    Accept(CallerId),
    /// The host's clock, in milliseconds, for a deadline that no slow link can stretch.
    Clock,
    /// The viewers are about to leave only because the server does, which is back within this
    /// many seconds or its usual grace.
    ExpectReturn(u32),
    /// Ends every terminal, and the host.
    Stop,
}

/// What a server asks of its local hosts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Terms {
    /// How long to wait for a server once this link is gone.
    pub grace_seconds: u32,
    /// It gets no new terminal, and exits with its last.
    pub is_draining: bool,
}

/// A host's account of itself.
#[derive(Debug, Serialize, Deserialize)]
pub struct Greeting {
    pub version: u32,
    pub host_id: HostId,
    pub terminals: Vec<(TerminalId, Summary)>,
}

/// What a host says unasked.
#[derive(Debug, Serialize, Deserialize)]
pub enum News {
    Changed(Vec<(TerminalId, Summary)>),
    /// A line of a local host's log, which has nowhere else to go.
    Logged(String),
}

/// A terminal to be made.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Blueprint {
    pub size: GridSize,
    /// Without it, or if it is gone, the terminal starts in the workspace.
    pub folder: Option<String>,
    /// Run in place of an interactive shell.
    pub command: Option<String>,
    /// Names its history file. Without it, no history is kept.
    pub history: Option<String>,
    /// A new history file starts as a copy of the account's own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inherits_history: bool,
    /// The history file is this terminal's alone, and goes when it ends.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ends_history: bool,
    /// Beside what the host gives each shell.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<(String, String)>,
    pub is_paused: bool,
    /// Its first sequence.
    pub origin: u64,
}

/// The calls of [`engine::Terminal`].
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Ask {
    Start,
    End,
    /// Ends it, and forgets it.
    Remove,
    Pause,
    Resume {
        not_after: Option<u64>,
    },
    Folder,
    Inspect,
    Text,
    /// This and the next three since version 2.
    Copied(u64),
    ConcealPast,
    StopConcealing,
    AsOutsider(Box<Ask>),
    /// This and the next since version 3.
    Command {
        number: u32,
        most_bytes: usize,
    },
    Listens(u16),
    Read {
        after: Option<u64>,
        max_bytes: usize,
    },
    Screen,
    SendInput {
        text: String,
        keys: Vec<String>,
    },
    Wait(Until),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum FileAsk {
    /// Each path from the first of the folders that has it, or if there are none from the terminal's.
    Find {
        paths: Vec<String>,
        folders: Vec<String>,
    },
    /// Its entries answer, and whether it has more.
    List(String),
    /// Its [`protocol::FileInfo`] answers. Then a [`Span`] goes up, and its bytes come down, with
    /// [`EndOfBytes`]. A folder's are all of an archive.
    Read(String),
}

/// What a chat needs to know of its machine. A relative folder starts at the workspace.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Survey {
    /// The path of each, if it is installed.
    Programs(Vec<String>),
    /// Its absolute form. It need not be in the workspace.
    Folder(String),
    /// Paths under the folder that fit the query, best first.
    Search { folder: String, query: String },
    /// The absolute form of each that exists.
    Paths { folder: String, paths: Vec<String> },
}

/// Names a connection that waits to be accepted, on one link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct CallerId(pub u64);

/// The part of a file that is wanted.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Span {
    pub start: u64,
    /// Fewer come if the file ends.
    pub length: u64,
}

/// With the summary as the call left it, which news would bring too late for the caller.
#[derive(Serialize, Deserialize)]
pub(crate) struct Answer<T> {
    pub value: T,
    pub summary: Summary,
}

/// What a viewer asks for, beside input.
#[derive(Debug, Serialize, Deserialize)]
pub enum Wish {
    Ack(u64),
    Resize(GridSize),
    Theme(Theme),
    Lead,
    Clear,
    /// Answered by [`Sight::Settled`], once all before it has taken effect.
    Settle,
    Look(Look),
    Reset,
}

impl Wish {
    /// The first version of the link that has it.
    pub(crate) fn version(&self) -> u32 {
        match self {
            Self::Look(_) | Self::Reset => 2,
            _ => 1,
        }
    }
}

/// What a viewer is told, beside frames. It is not a socket's own message, so that a host cannot
/// speak for the people in a room.
#[derive(Debug, Serialize, Deserialize)]
pub enum Sight {
    /// Comes ahead of whatever would give the change away.
    Summary(Box<Summary>),
    Ready {
        size: GridSize,
        leader: bool,
    },
    Layout(GridSize),
    Leader(bool),
    Scrollback {
        complete: bool,
    },
    Exit(Option<i32>),
    /// Since version 2.
    CopyOffer(CopyOffer),
    /// Since version 3.
    OpenOffer(String),
    Settled,
    InputRefused(ApiError),
    /// The last, in place of `Ready`.
    TooManyViewers(String),
    /// The last: a newer connection has the same client.
    Replaced,
}

/// Names a job on one link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct JobId(pub u64);

/// A program to run on pipes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobPlan {
    pub program: Program,
    /// Beside what the host gives each job.
    pub variables: Vec<(String, String)>,
    /// In place of the workspace. Since version 4.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
}

/// What a job runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Program {
    /// For a login shell, with nothing to read.
    Script(String),
    /// It takes input.
    Direct {
        path: String,
        arguments: Vec<String>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum JobNews {
    Exited(i32),
    /// No more output follows.
    Drained,
}

/// Tells a whole file, or a job's whole input, from one that was cut short.
#[derive(Serialize, Deserialize)]
pub(crate) struct EndOfBytes {}
