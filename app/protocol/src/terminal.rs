//! Terminals as the server functions describe them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    Attention, BootId, ChannelId, Guest, MachineInfo, Progress, Sharing, Suggestion, TerminalId,
    UserId,
};

/// Whether a terminal is its creator's alone, or open to a channel or to everyone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Personal,
    Team,
}

/// Where a terminal's process is in its life. An unknown value reads as `Starting`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Running,
    Exited,
    #[serde(other)]
    Starting,
}

/// How much of a terminal an agent may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum AgentMode {
    Shared,
    StatusOnly,
}

/// A terminal as one caller sees it, without its output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TerminalInfo {
    pub id: TerminalId,
    pub title: String,
    pub scope: Scope,
    pub status: Status,
    pub exit_code: Option<i32>,
    pub cols: u16,
    pub rows: u16,
    pub agent_mode: AgentMode,
    /// A tool is at work in it, or just was.
    pub agent_active: bool,
    pub channel_id: Option<ChannelId>,
    pub creator_id: UserId,
    /// Whether the caller may rename it, end it and pause agents in it.
    pub can_manage: bool,
    /// The people connected to a Team Terminal.
    pub participant_ids: Vec<UserId>,
    /// Absent for a terminal on the server's own machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<MachineInfo>,
    /// Its shell was lost with its host, and nobody has typed in the fresh one yet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub revived: bool,
    /// A program seems to be waiting for a password.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub asks_secret: bool,
    /// Present while it is a private terminal that its creator has shared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sharing: Option<Sharing>,
    /// The caller may watch it, and no more.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub view_only: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guests: Vec<Guest>,
    /// For those who may manage it, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<Suggestion>,
    /// Where its processes listen on loopback, for those who may type in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<u16>,
    /// Why it needs the caller, until they focus it or type in it.
    #[serde(default)]
    pub attention: Option<Attention>,
    #[serde(flatten)]
    pub activity: Activity,
}

impl TerminalInfo {
    /// It is the caller's private terminal, even if they have shared it.
    pub fn is_own(&self) -> bool {
        self.scope == Scope::Personal || self.sharing.is_some() && self.can_manage
    }
}

/// What a terminal's shell is doing, mostly from the marks that it prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Activity {
    /// A command is in the foreground.
    pub busy: bool,
    pub command: Option<String>,
    pub cwd: Option<String>,
    /// Present while a program has set one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program_title: Option<String>,
    /// How many times the bell has rung.
    pub bells: u32,
    pub last_command: Option<FinishedCommand>,
    /// Present while a program reports it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
}

/// A command that has ended, with its line and exit code if the shell gave them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FinishedCommand {
    /// Counts this terminal's commands from 1.
    pub number: u32,
    pub command: Option<String>,
    pub exit_code: Option<i32>,
    pub duration_ms: u64,
}

/// The terminals that the caller may join, with ended ones that are still listed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TerminalList {
    /// Oldest first.
    pub terminals: Vec<TerminalInfo>,
    /// The one that the caller last created, focused or typed in, on any device.
    pub last_used_id: Option<TerminalId>,
    /// New at each server start.
    pub boot_id: BootId,
    /// The start that followed the last stop which ended shells. One that keeps them leaves it.
    #[serde(default)]
    pub shells_since: BootId,
    /// Whose list it is. Another of a browser's tabs may have signed in as someone else.
    #[serde(default)]
    pub user_id: UserId,
}

/// Lets its holder open one terminal's socket, once, within 30 seconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ticket {
    pub ticket: String,
}

/// What is going on in a terminal, as far as the server can tell at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Inspection {
    /// What ending the terminal would end, beside its shell: one for each job.
    pub programs: Vec<Program>,
    /// Seconds since the Unix epoch, on the server's clock.
    pub inspected_at: i64,
    /// The process group that gets the keys.
    pub foreground_id: Option<i32>,
    pub busy: bool,
    pub full_screen: bool,
    /// A command takes keys one by one, as pagers and remote shells do, and may redraw.
    pub is_interactive: bool,
    pub asks_secret: bool,
    /// A person has typed part of a line.
    pub has_unfinished_line: bool,
    /// Input is waiting for a program to read it.
    pub has_unread_input: bool,
}

/// One job in a terminal, other than its shell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Program {
    pub name: String,
    pub foreground: bool,
    pub suspended: bool,
}

/// The scrollback and the main screen, with wrapped rows joined.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TerminalText {
    pub text: String,
}

/// How often a terminal's text holds a query, ignoring case.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MatchCount {
    pub count: u32,
}

/// How many running terminals each person has made. Those with none are left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TerminalCounts {
    pub counts: BTreeMap<UserId, usize>,
}

/// How many of a person's terminals were running, and have been ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EndedTerminals {
    pub ended: usize,
}
