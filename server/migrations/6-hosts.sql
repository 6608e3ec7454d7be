CREATE TABLE machines (
    id TEXT PRIMARY KEY,
    owner_id TEXT NOT NULL REFERENCES users,
    name TEXT NOT NULL,
    credential_digest TEXT NOT NULL UNIQUE
) STRICT;

-- A host ends its shells only when it is told that its machine was removed.
CREATE TABLE removed_machines (credential_digest TEXT PRIMARY KEY) STRICT;

CREATE TABLE machine_invitations (
    token_digest TEXT PRIMARY KEY,
    machine_id TEXT NOT NULL,
    owner_id TEXT NOT NULL REFERENCES users,
    name TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

-- What the server knows of each listed terminal. Its host has the output and the screen.
CREATE TABLE terminals (
    id TEXT PRIMARY KEY,
    creator_id TEXT NOT NULL REFERENCES users,
    is_team INTEGER NOT NULL,
    channel_id TEXT,
    lineage TEXT NOT NULL,
    -- A digest of the creator and their request_id.
    request_key TEXT,
    keeps_history INTEGER NOT NULL,
    -- NULL for the server's own machine.
    machine_id TEXT REFERENCES machines ON DELETE CASCADE,
    -- NULL once its host has died, until a fresh shell takes its place.
    host_id TEXT,
    title TEXT NOT NULL,
    folder TEXT,
    is_paused INTEGER NOT NULL,
    exit_code INTEGER,
    -- How many fresh shells it has been given.
    revivals INTEGER NOT NULL,
    -- Nobody has typed in the last of them.
    is_revived INTEGER NOT NULL
) STRICT;

ALTER TABLE terminal_tabs ADD COLUMN folder TEXT;
