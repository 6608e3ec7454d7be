CREATE TABLE agent_tokens (
    id TEXT PRIMARY KEY,
    token_digest TEXT NOT NULL UNIQUE,
    user_id TEXT NOT NULL REFERENCES users,
    -- With one, the token reaches that channel's terminals and no others.
    channel_id TEXT REFERENCES channels,
    name TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;
