-- How each person stands with each terminal that they have used, and each chat or channel that
-- needs them. A terminal's own calls are its host's, and are never stored.
CREATE TABLE attention (
    user_id TEXT NOT NULL REFERENCES users,
    -- The path of the page that opens it.
    subject TEXT NOT NULL,
    -- The last of a terminal's calls that they have seen, or the message that mentions them.
    number INTEGER NOT NULL,
    -- JSON, for a chat or a channel.
    pending TEXT,
    -- Digests of what has been pushed since they last looked, separated by spaces.
    pushed TEXT NOT NULL,
    PRIMARY KEY (user_id, subject)
) STRICT;

-- Browsers' push subscriptions, and ntfy addresses, which have no keys.
CREATE TABLE push_targets (
    user_id TEXT NOT NULL REFERENCES users,
    -- The browser that gave it. NULL behind a proxy.
    device_id TEXT REFERENCES devices ON DELETE CASCADE,
    url TEXT NOT NULL,
    p256dh BLOB,
    auth BLOB,
    PRIMARY KEY (user_id, url)
) STRICT;
