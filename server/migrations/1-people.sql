-- Times are seconds since the Unix epoch. Tokens are stored as SHA-256 digests.

CREATE TABLE users (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    is_admin INTEGER NOT NULL DEFAULT 0,
    -- The proxy's latest word. It adds to is_admin and never takes away.
    is_proxy_admin INTEGER NOT NULL DEFAULT 0,
    is_disabled INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE sign_in_links (
    token_digest TEXT PRIMARY KEY,
    user_id TEXT NOT NULL REFERENCES users,
    expires_at INTEGER NOT NULL
) STRICT;

-- One row for each signed-in browser.
CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    cookie_digest TEXT NOT NULL UNIQUE,
    user_id TEXT NOT NULL REFERENCES users,
    user_agent TEXT NOT NULL,
    last_seen_at INTEGER NOT NULL
) STRICT;

-- What the command line needs to know about the server that last ran.
CREATE TABLE server_facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
