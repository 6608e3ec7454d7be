-- What a person's commits carry. NULL leaves it to Git's own settings.
ALTER TABLE users ADD COLUMN git_name TEXT;
ALTER TABLE users ADD COLUMN git_email TEXT;

-- Both are NULL unless it is a private terminal that its creator has shared.
ALTER TABLE terminals ADD COLUMN others_may_type INTEGER;
ALTER TABLE terminals ADD COLUMN includes_scrollback INTEGER;

CREATE TABLE guests (
    id TEXT PRIMARY KEY,
    token_digest TEXT NOT NULL UNIQUE,
    terminal_id TEXT NOT NULL REFERENCES terminals ON DELETE CASCADE,
    inviter_id TEXT NOT NULL REFERENCES users,
    expires_at INTEGER NOT NULL
) STRICT;

ALTER TABLE channels ADD COLUMN is_archived INTEGER NOT NULL DEFAULT 0;
-- Of a channel that is open to everyone.
ALTER TABLE channel_reads ADD COLUMN has_left INTEGER NOT NULL DEFAULT 0;

-- Counts a channel's edits and deletions. A deleted message keeps its number, and has no text.
ALTER TABLE channel_messages ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
CREATE INDEX channel_messages_by_revision ON channel_messages (channel_id, revision) WHERE revision > 0;
