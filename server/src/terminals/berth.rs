//! Where a terminal's shell is, and whether its host can be reached.

use host::Summary;
use host::client::{Client, Mirror, Terminal};
use parking_lot::Mutex;
use protocol::{ApiError, HostId, MachineId, MachineInfo, TerminalId};

use crate::machines::{Linked, Site, local_host_away};

/// Each fresh shell counts its sequences from the next multiple of this, a terabyte, so that no
/// viewer takes its output for the old shell's.
const LIFE: u64 = 1 << 40;

pub enum Place {
    At(Linked),
    Away(HostId),
    /// Its host has died.
    Lost,
    /// A fresh shell is on its way, by this link.
    Reviving(Client),
}

pub struct Berth {
    pub site: Site,
    pub mirror: Mirror,
    place: Mutex<Place>,
}

/// The first sequence of the shell that a terminal has after so many revivals.
pub fn origin(revivals: u32) -> u64 {
    LIFE.saturating_mul(revivals.into())
}

impl Berth {
    pub fn new(site: Site, place: Place, summary: Summary) -> Self {
        Self {
            site,
            mirror: Mirror::new(summary),
            place: place.into(),
        }
    }

    pub fn move_to(&self, place: Place) {
        *self.place.lock() = place;
    }

    /// Returns true to one caller, who must then move it.
    pub fn claim_revival(&self, client: &Client) -> bool {
        let mut place = self.place.lock();
        let is_lost = matches!(*place, Place::Lost);
        if is_lost {
            *place = Place::Reviving(client.clone());
        }
        is_lost
    }

    pub fn is_lost(&self) -> bool {
        matches!(*self.place.lock(), Place::Lost)
    }

    pub fn revivals(&self) -> u32 {
        (self.mirror.read().revision / LIFE) as u32
    }

    pub fn machine_id(&self) -> Option<&MachineId> {
        self.site.machine().map(|machine| &machine.id)
    }

    pub fn host_id(&self) -> Option<HostId> {
        match &*self.place.lock() {
            Place::At(Linked { host_id, .. }) | Place::Away(host_id) => Some(host_id.clone()),
            Place::Lost | Place::Reviving(_) => None,
        }
    }

    /// Whether this link's host is to be believed about it.
    pub fn is_reached_by(&self, client: &Client) -> bool {
        matches!(&*self.place.lock(), Place::At(Linked { client: own, .. }) | Place::Reviving(own) if own == client)
    }

    /// The link that it was last reached by, which may have closed.
    fn client(&self) -> Option<Client> {
        match &*self.place.lock() {
            Place::At(linked) => Some(linked.client.clone()),
            _ => None,
        }
    }

    pub fn machine_info(&self) -> Option<MachineInfo> {
        let is_online = || self.client().is_some_and(|client| !client.is_closed());
        self.site.machine().map(|machine| machine.info(is_online()))
    }

    pub fn reach(&self, id: &TerminalId) -> Result<Terminal, ApiError> {
        let client = self.client().filter(|client| !client.is_closed());
        let away = || {
            self.site
                .machine()
                .map_or_else(local_host_away, |machine| machine.offline())
        };
        Ok(Terminal {
            client: client.ok_or_else(away)?,
            id: id.clone(),
            mirror: self.mirror.clone(),
            is_outsider: false,
        })
    }
}
