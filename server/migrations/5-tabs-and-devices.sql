-- What a personal terminal's stand-in inherits after a restart.
CREATE TABLE terminal_tabs (
    terminal_id TEXT PRIMARY KEY,
    owner_id TEXT NOT NULL REFERENCES users,
    -- The same for a terminal and all that have stood in for it.
    lineage TEXT NOT NULL,
    title TEXT NOT NULL,
    is_paused INTEGER NOT NULL
) STRICT;

CREATE INDEX terminal_tabs_by_owner ON terminal_tabs (owner_id, lineage);

-- What its person calls it.
ALTER TABLE devices ADD COLUMN name TEXT;
-- An administrator signed its person out. The row stays so that a disabled one can be told why.
ALTER TABLE devices ADD COLUMN is_revoked INTEGER NOT NULL DEFAULT 0;

-- A digest of the author and their request_id.
ALTER TABLE channel_messages ADD COLUMN request_key TEXT;

CREATE UNIQUE INDEX channel_messages_by_request ON channel_messages (channel_id, request_key)
WHERE request_key IS NOT NULL;
