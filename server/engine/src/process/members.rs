//! The processes of a session, from /proc.

use std::collections::{BTreeMap, HashMap};

use protocol::Program;
use rustix::process::{Pid, RawPid, getpid};

const SHELLS: [&str; 8] = ["sh", "bash", "zsh", "dash", "ash", "ksh", "mksh", "fish"];
const MOST_JOBS: usize = 32;

struct Member {
    pid: Pid,
    name: String,
    state: char,
    parent: i32,
    group: i32,
    session: i32,
}

impl Member {
    /// rustix's `getsid` assumes a non-zero result, which kernel threads do not give.
    fn read(pid: Pid) -> Option<Self> {
        let stat = std::fs::read(format!("/proc/{}/stat", pid.as_raw_pid())).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The name may hold anything. After it come the state, parent, group and session.
        let (name, fields) = stat.split_once('(')?.1.rsplit_once(')')?;
        let mut fields = fields.split_whitespace();
        Some(Self {
            pid,
            name: name.into(),
            state: fields.next()?.parse().ok()?,
            parent: fields.next()?.parse().ok()?,
            group: fields.next()?.parse().ok()?,
            session: fields.next()?.parse().ok()?,
        })
    }

    /// A script goes by its own name, so this asks what runs it.
    fn is_shell(&self) -> bool {
        let program = std::fs::read_link(format!("/proc/{}/exe", self.pid.as_raw_pid()));
        program.is_ok_and(|path| SHELLS.iter().any(|shell| path.ends_with(shell)))
            || SHELLS.contains(&&*self.name)
    }
}

fn all() -> impl Iterator<Item = Member> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    entries
        .filter_map(|entry| Member::read(Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?))
}

fn members(session: Pid) -> impl Iterator<Item = Member> {
    all().filter(move |member| member.session == session.as_raw_pid())
}

/// Whether it is a shell that has started nothing which still runs under it.
pub fn is_idle_shell(pid: Pid) -> bool {
    let children = std::fs::read(format!("/proc/{0}/task/{0}/children", pid.as_raw_pid()));
    children.is_ok_and(|children| children.is_empty())
        && Member::read(pid).is_some_and(|member| member.is_shell())
}

/// A session's processes, and those under them that have made sessions of their own.
pub fn with_descendants(session: Pid) -> Vec<Pid> {
    let mut found = Vec::new();
    let mut children = HashMap::<_, Vec<_>>::new();
    for member in all() {
        match member.session == session.as_raw_pid() {
            true => found.push(member.pid),
            false => children.entry(member.parent).or_default().push(member.pid),
        }
    }
    let mut next = 0;
    while let Some(parent) = found.get(next) {
        found.extend(children.remove(&parent.as_raw_pid()).unwrap_or_default());
        next += 1;
    }
    found
}

/// Leaves out zombies that are someone else's to reap, which no signal would remove.
pub fn by_session() -> HashMap<RawPid, Vec<Pid>> {
    let us = getpid().as_raw_pid();
    let mut sessions = HashMap::<_, Vec<_>>::new();
    for member in all().filter(|member| member.state != 'Z' || member.parent == us) {
        sessions.entry(member.session).or_default().push(member.pid);
    }
    sessions
}

/// One program for each process group. The session's shell and its own subshells are left out.
pub fn jobs(session: Pid, foreground: Option<i32>) -> Vec<Program> {
    let is_own_shell = |member: &Member| member.group == session.as_raw_pid() && member.is_shell();
    let mut groups = BTreeMap::new();
    for member in members(session).filter(|member| member.state != 'Z' && !is_own_shell(member)) {
        let program = Program {
            foreground: Some(member.group) == foreground,
            suspended: member.state == 'T',
            name: member.name,
        };
        groups.entry(member.group).or_insert(program);
    }
    groups.into_values().take(MOST_JOBS).collect()
}

/// Whether a process group is a shell and nothing else, which is then running a builtin.
pub fn is_lone_shell(session: Pid, group: Pid) -> bool {
    Member::read(group).is_some_and(|leader| leader.is_shell())
        && members(session).all(|member| member.group != group.as_raw_pid() || member.is_shell())
}
