//! The SQLite database. Terminal output comes here only as part of a chat.

pub mod attention;
pub mod channels;
pub mod chat_images;
pub mod chats;
pub mod data_dir;
pub mod devices;
pub mod guests;
pub mod links;
pub mod machines;
pub mod messages;
pub mod push;
pub mod tabs;
pub mod terminals;
pub mod tokens;
pub mod touched;
pub mod users;

use std::path::Path;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, ensure};

use protocol::{ApiError, ErrorCode};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use rusqlite_migration::{M, Migrations};
use tokio::sync::Mutex;

use data_dir::Anchor;

pub const DATABASE: &str = "neural-terminal.db";
/// Released migrations are never edited: a change to the schema is a new one.
const SCHEMA: &[&str] = &[
    include_str!("../../migrations/1-people.sql"),
    include_str!("../../migrations/2-channels.sql"),
    include_str!("../../migrations/3-agent-tokens.sql"),
    include_str!("../../migrations/4-chats.sql"),
    include_str!("../../migrations/5-tabs-and-devices.sql"),
    include_str!("../../migrations/6-hosts.sql"),
    include_str!("../../migrations/7-attention.sql"),
    include_str!("../../migrations/8-appearance.sql"),
    include_str!("../../migrations/9-sharing.sql"),
    include_str!("../../migrations/10-chat-settings.sql"),
];

/// Seconds since the Unix epoch.
pub type Timestamp = i64;

pub fn now() -> Timestamp {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |time| time.as_secs() as Timestamp)
}

/// After a deletion, the log still holds the pages as they were. If it is busy, a later checkpoint clears it.
fn clear_log(db: &Connection) {
    let _ = db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()));
}

/// Opens or creates the database, and brings its schema up to date.
pub fn open(data_dir: &Path) -> anyhow::Result<Connection> {
    check(data_dir)?;
    let path = data_dir.join(DATABASE);
    let open = || -> anyhow::Result<_> {
        let mut connection = Connection::open(&path)?;
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")?;
        migrations().to_latest(&mut connection)?;
        connection.pragma_update(None, "foreign_keys", true)?;
        // A deleted chat can hold terminal output.
        connection.pragma_update(None, "secure_delete", true)?;
        // The command line writes too, and a lock that is taken late cannot be waited for.
        connection.set_transaction_behavior(TransactionBehavior::Immediate);
        Ok(connection)
    };
    open().with_context(|| format!("cannot open {}", path.display()))
}

/// Refuses a newer version's database. Read-only, because closing would otherwise move its log
/// into it.
pub fn check(data_dir: &Path) -> anyhow::Result<()> {
    let path = data_dir.join(DATABASE);
    let check = || {
        let connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        ensure!(
            version as usize <= SCHEMA.len(),
            "a newer Neural Terminal wrote it; upgrade"
        );
        Ok(())
    };
    match path.exists() {
        true => check().with_context(|| format!("cannot open {}", path.display())),
        false => Ok(()),
    }
}

/// Also tries the migrations that are due, and takes them back.
pub fn check_upgrade(data_dir: &Path) -> anyhow::Result<()> {
    check(data_dir)?;
    let path = data_dir.join(DATABASE);
    let rehearse = || -> anyhow::Result<()> {
        let mut connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        let due = &SCHEMA[version as usize..];
        if !due.is_empty() {
            connection.pragma_update(None, "foreign_keys", false)?;
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            transaction.execute_batch(&due.concat())?;
        }
        Ok(())
    };
    rehearse().with_context(|| format!("cannot bring {} up to date", path.display()))
}

fn migrations() -> Migrations<'static> {
    Migrations::new(SCHEMA.iter().map(|sql| M::up(sql)).collect())
}

/// Why work on the store stopped.
#[derive(Debug)]
pub enum Failure {
    Refused(ApiError),
    Database(rusqlite::Error),
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        Self::Refused(error)
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(error)
    }
}

/// The server's one connection, used off the runtime's threads.
#[derive(Clone)]
pub struct Store {
    connection: Arc<Mutex<Connection>>,
    anchor: Arc<Anchor>,
}

impl Store {
    pub fn new(connection: Connection, data_dir: &Path) -> anyhow::Result<Self> {
        Ok(Self {
            connection: Arc::new(Mutex::new(connection)),
            anchor: Arc::new(Anchor::to(data_dir)?),
        })
    }

    /// Fails if a write would be lost.
    pub async fn check_health(&self) -> Result<(), ApiError> {
        let anchor = self.anchor.clone();
        tokio::task::spawn_blocking(move || anchor.check())
            .await
            .unwrap_or(Ok(()))
    }

    /// `work` runs to its end even if the caller stops waiting, and no other runs meanwhile.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, ApiError> {
        let anchor = self.anchor.clone();
        self.call(move |db| {
            anchor.check()?;
            work(db)
        })
        .await
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, ApiError> {
        self.call(|db| work(db)).await
    }

    async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, ApiError> {
        let connection = self.connection.clone();
        // Callers wait in a task, not on the few blocking threads.
        let queued = tokio::spawn(async move {
            let mut connection = connection.lock_owned().await;
            tokio::task::spawn_blocking(move || work(&mut connection)).await
        });
        let cause = match queued.await.flatten() {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(Failure::Refused(error))) => return Err(error),
            Ok(Err(Failure::Database(error))) => error.to_string(),
            Err(error) => error.to_string(),
        };
        tracing::error!(cause, "the database failed");
        Err(ErrorCode::Internal.with(format!("The database failed: {cause}.")))
    }
}

#[cfg(test)]
pub fn in_memory() -> Connection {
    let mut connection = Connection::open_in_memory().unwrap();
    migrations().to_latest(&mut connection).unwrap();
    connection
}
