//! Giving the data folder to the server, and the workspace to the team. Others may be writing in
//! them meanwhile, so each step is on a descriptor, and follows no link.

use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;

use rustix::fs::{self, Dir, FileType, Gid, Mode, OFlags, Stat, Uid};
use rustix::io::Result;

use super::Account;

const OPEN: OFlags = OFlags::NOFOLLOW
    .union(OFlags::NONBLOCK)
    .union(OFlags::NOCTTY)
    .union(OFlags::CLOEXEC);
/// Each level holds two descriptors.
const DEEPEST: usize = 200;

/// With all that is in it, unless the folder is that account's already.
pub fn give(folder: &Path, account: &Account) -> Result<usize> {
    let top = fs::open(folder, OPEN, Mode::empty())?;
    fs::fchmod(&top, Mode::RWXU)?;
    if fs::fstat(&top)?.st_uid == account.uid() {
        return Ok(0);
    }
    let owner = (Uid::from_raw(account.uid()), Gid::from_raw(account.gid()));
    walk(top.as_fd(), DEEPEST, &|file, _| {
        fs::fchown(file, Some(owner.0), Some(owner.1))
    })
}

/// Lets the group do what the owner may, and has new files join it. Owners stay as they are.
pub fn share(folder: &Path, gid: u32) -> Result<usize> {
    let top = fs::open(folder, OPEN, Mode::empty())?;
    if fs::fstat(&top)?.st_gid == gid {
        return Ok(0);
    }
    walk(top.as_fd(), DEEPEST, &|file, stat| {
        fs::fchown(file, None, Some(Gid::from_raw(gid)))?;
        let inherited = if is(stat, FileType::Directory) {
            Mode::SGID.bits()
        } else {
            0
        };
        let permissions = stat.st_mode & 0o777;
        fs::fchmod(
            file,
            Mode::from_raw_mode(permissions | (permissions & 0o700) >> 3 | inherited),
        )
    })
}

fn is(stat: &Stat, kind: FileType) -> bool {
    FileType::from_raw_mode(stat.st_mode) == kind
}

/// A folder is changed last, so that work which is cut short is taken up again. Returns how many
/// things in it could not be changed.
fn walk(
    file: BorrowedFd<'_>,
    levels_left: usize,
    change: &impl Fn(BorrowedFd<'_>, &Stat) -> Result<()>,
) -> Result<usize> {
    let stat = fs::fstat(file)?;
    let mut failures = 0;
    if is(&stat, FileType::Directory) && levels_left > 0 {
        for entry in Dir::read_from(file)? {
            let entry = entry?;
            let name = entry.file_name();
            let is_plain = matches!(
                entry.file_type(),
                FileType::Directory | FileType::RegularFile | FileType::Unknown
            );
            if is_plain && name != c"." && name != c".." {
                let walked = fs::openat(file, name, OPEN, Mode::empty())
                    .and_then(|inner| walk(inner.as_fd(), levels_left - 1, change));
                failures += walked.unwrap_or(1);
            }
        }
    } else if !is(&stat, FileType::RegularFile) || stat.st_nlink > 1 {
        // A file with another name may be anyone's, anywhere.
        return Ok(0);
    }
    change(file, &stat).map(|()| failures)
}
