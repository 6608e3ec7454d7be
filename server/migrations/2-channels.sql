ALTER TABLE users ADD COLUMN is_invited INTEGER NOT NULL DEFAULT 0;

CREATE TABLE channels (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    is_restricted INTEGER NOT NULL,
    -- Nobody made the first one.
    creator_id TEXT REFERENCES users
) STRICT;

INSERT INTO channels VALUES (lower(hex(randomblob(16))), 'Everyone', 0, NULL);

-- Only restricted channels have rows here.
CREATE TABLE channel_members (
    channel_id TEXT NOT NULL REFERENCES channels,
    user_id TEXT NOT NULL REFERENCES users,
    PRIMARY KEY (channel_id, user_id)
) STRICT;

CREATE TABLE channel_messages (
    channel_id TEXT NOT NULL REFERENCES channels,
    number INTEGER NOT NULL,
    author_id TEXT NOT NULL REFERENCES users,
    text TEXT NOT NULL,
    sent_at INTEGER NOT NULL,
    PRIMARY KEY (channel_id, number)
) STRICT;

-- The newest message that each person has read.
CREATE TABLE channel_reads (
    channel_id TEXT NOT NULL REFERENCES channels,
    user_id TEXT NOT NULL REFERENCES users,
    number INTEGER NOT NULL,
    PRIMARY KEY (channel_id, user_id)
) STRICT;
