//! Becoming another account, for good.

use std::ffi::CString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use nix::unistd::{self, Gid, User};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

/// One of the machine's accounts, other than root.
pub struct Account(User);

impl Account {
    pub fn find(name: &str) -> Result<Option<Self>> {
        let user =
            User::from_name(name).with_context(|| format!("cannot look up the account {name}"))?;
        ensure!(
            user.as_ref().is_none_or(|user| !user.uid.is_root()),
            "the account {name} is root"
        );
        Ok(user.map(Self))
    }

    pub fn named(name: &str) -> Result<Self> {
        Self::find(name)?.with_context(|| format!("there is no account called {name}"))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn uid(&self) -> u32 {
        self.0.uid.as_raw()
    }

    pub fn gid(&self) -> u32 {
        self.0.gid.as_raw()
    }

    pub fn home(&self) -> PathBuf {
        self.0.dir.clone()
    }

    /// With its own groups, and one more if that is given. Call it before any thread is started.
    pub fn assume(&self, also: Option<u32>) -> Result<()> {
        let User { name, uid, gid, .. } = &self.0;
        let assume = || -> Result<()> {
            let mut groups = unistd::getgrouplist(&CString::new(name.as_str())?, *gid)?;
            groups.extend(also.map(Gid::from_raw));
            unistd::setgroups(&groups)?;
            unistd::setresgid(*gid, *gid, *gid)?;
            Ok(unistd::setresuid(*uid, *uid, *uid)?)
        };
        assume().with_context(|| format!("cannot become {name}"))
    }

    /// Likewise, keeping of root's powers only that of listening on ports such as 443.
    pub(super) fn assume_with_low_ports(&self) -> Result<()> {
        thread::set_keep_capabilities(true)?;
        self.assume(None)?;
        let low_ports = thread::capabilities(None)?.permitted & CapabilitySet::NET_BIND_SERVICE;
        thread::set_capabilities(
            None,
            CapabilitySets {
                effective: low_ports,
                permitted: low_ports,
                inheritable: low_ports,
            },
        )?;
        // A container may have been denied it.
        if !low_ports.is_empty() {
            thread::configure_capability_in_ambient_set(low_ports, true)?;
        }
        Ok(())
    }
}
