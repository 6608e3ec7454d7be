//! The directory of people, and a person's own devices.

mod devices;
mod directory;
mod exposing;
mod git;
mod link;

pub use devices::Devices;
pub use directory::People;
pub use git::GitIdentityForm;
