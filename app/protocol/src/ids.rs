//! Ids. Each is a string on the wire and on disk, and a type of its own in the code.

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        pub struct $name(String);

        impl $name {
            /// As it is on the wire.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(id: String) -> Self {
                Self(id)
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                Self(id.into())
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(formatter)
            }
        }

        #[cfg(feature = "sql")]
        impl rusqlite::ToSql for $name {
            fn to_sql(&self) -> rusqlite::Result<rusqlite::types::ToSqlOutput<'_>> {
                self.0.to_sql()
            }
        }

        #[cfg(feature = "sql")]
        impl rusqlite::types::FromSql for $name {
            fn column_result(
                value: rusqlite::types::ValueRef<'_>,
            ) -> rusqlite::types::FromSqlResult<Self> {
                String::column_result(value).map(Self)
            }
        }
    )*};
}

ids! {
    /// Names one run of the server.
    BootId,
    /// Names a channel.
    ChannelId,
    /// Names a chat with Alshival.
    ChatId,
    /// Names a signed-in browser.
    DeviceId,
    /// Names a guest's link without giving it away.
    GuestId,
    /// Names one run of a host.
    HostId,
    /// Names an agent's request for a terminal.
    LaunchId,
    /// Names a sign-in link without giving it away.
    LinkId,
    /// Names a machine that a person has added.
    MachineId,
    /// Names a row of a chat.
    RowId,
    /// An image in a chat.
    ImageId,
    /// Names a command that a watcher has suggested.
    SuggestionId,
    /// Names a terminal.
    TerminalId,
    /// Names an agent's token without giving it away.
    TokenId,
    /// Names a person. One that a proxy gave can hold any text.
    UserId,
}

impl ChannelId {
    /// The channel's chat with Alshival, which has the channel's own id.
    pub fn chat(&self) -> ChatId {
        self.as_str().into()
    }
}

impl ChatId {
    /// The channel that this chat would belong to. A private chat's names no channel.
    pub fn as_channel(&self) -> ChannelId {
        self.as_str().into()
    }
}
