//! What a host's greeting means for one listed terminal of its machine.

use host::Summary;
use protocol::HostId;

/// What the server knows of the terminal, and of the host that greets it.
#[derive(Clone, Copy)]
pub struct Meeting<'a> {
    /// `None` if the terminal is waiting for a fresh shell.
    pub known_host: Option<&'a HostId>,
    /// The first sequence of its latest shell.
    pub origin: u64,
    pub host: &'a HostId,
    pub is_remote: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// This host has it.
    Found,
    /// This host has it, but whoever was to start it is gone.
    NeverStarted,
    /// It was closed, and the store did not get to hear.
    Closed,
    /// It needs a fresh shell.
    Lost,
    /// Another local host may have it.
    Elsewhere,
}

impl Meeting<'_> {
    /// `held` is the host's own summary of the terminal, if it has one.
    pub fn verdict(self, held: Option<&Summary>) -> Verdict {
        // A shell from before its last revival, on a host that was given up for dead.
        let current = held.filter(|summary| summary.revision >= self.origin);
        match (current, self.known_host) {
            (Some(summary), _) if summary.has_started => Verdict::Found,
            (_, None) => Verdict::Lost,
            (Some(_), Some(_)) => Verdict::NeverStarted,
            (None, Some(known)) if known == self.host => Verdict::Closed,
            // Another machine has one host at a time.
            (None, Some(_)) if self.is_remote => Verdict::Lost,
            (None, Some(_)) => Verdict::Elsewhere,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    #[test]
    fn each_case_has_its_verdict() {
        let [this, other] = ["this", "other"].map(HostId::from);
        let held = |revision, has_started| {
            Some(Summary {
                revision,
                has_started,
                ..Summary::default()
            })
        };
        for (known_host, summary, local, remote) in [
            (Some(&this), held(100, true), Found, Found),
            // A revival that the store did not get to hear of, and one that was cut short.
            (None, held(200, true), Found, Found),
            (None, held(200, false), Lost, Lost),
            (None, None, Lost, Lost),
            (Some(&this), held(100, false), NeverStarted, NeverStarted),
            (Some(&this), None, Closed, Closed),
            (Some(&other), None, Elsewhere, Lost),
            (Some(&other), held(99, true), Elsewhere, Lost),
        ] {
            let meeting = |is_remote| Meeting {
                known_host,
                origin: 100,
                host: &this,
                is_remote,
            };
            let verdicts =
                [false, true].map(|is_remote| meeting(is_remote).verdict(summary.as_ref()));
            assert_eq!(verdicts, [local, remote], "{known_host:?} {summary:?}");
        }
    }
}
