//! How many connections, and how many unfinished handshakes, each address may have.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;

use parking_lot::Mutex;

#[derive(Clone)]
pub struct Crowd {
    counts: Arc<Mutex<Counts>>,
    most_each: usize,
    most_in_all: usize,
}

#[derive(Default)]
struct Counts {
    by_address: HashMap<IpAddr, usize>,
    in_all: usize,
}

/// Counts for as long as it is held.
pub struct Place {
    crowd: Crowd,
    address: IpAddr,
}

/// An IPv6 client has a whole /64 to choose from.
pub fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
        address => address,
    }
}

impl Crowd {
    pub fn new(most_each: usize, most_in_all: usize) -> Self {
        Self {
            counts: Arc::default(),
            most_each,
            most_in_all,
        }
    }

    pub fn admit(&self, address: IpAddr) -> Option<Place> {
        let address = household(address);
        let mut counts = self.counts.lock();
        if counts.in_all == self.most_in_all
            || counts.by_address.get(&address) == Some(&self.most_each)
        {
            return None;
        }
        counts.in_all += 1;
        *counts.by_address.entry(address).or_default() += 1;
        Some(Place {
            crowd: self.clone(),
            address,
        })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut counts = self.crowd.counts.lock();
        counts.in_all -= 1;
        match counts.by_address.get_mut(&self.address) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = counts.by_address.remove(&self.address),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_household_cannot_take_the_places_of_others() {
        let crowd = Crowd::new(2, 3);
        let admit = |address: &str| crowd.admit(address.parse().unwrap());
        let own = [admit("2001:db8::1"), admit("2001:db8::2")];
        assert!(own.iter().all(Option::is_some) && admit("2001:db8::3").is_none());
        let other = admit("192.0.2.1");
        assert!(other.is_some() && admit("192.0.2.2").is_none());
        drop(own);
        assert!(admit("2001:db8::3").is_some());
    }
}
