CREATE TABLE chats (
    -- A channel's chat has the channel's id, and no owner.
    id TEXT PRIMARY KEY,
    owner_id TEXT REFERENCES users,
    title TEXT,
    -- The agent's own name for the conversation.
    session_id TEXT,
    updated_at INTEGER NOT NULL
) STRICT;

CREATE TABLE chat_rows (
    id TEXT PRIMARY KEY,
    chat_id TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    -- JSON: the row, and until it is answered, what goes to the agent with it.
    item TEXT NOT NULL
) STRICT;

CREATE INDEX chat_rows_by_chat ON chat_rows (chat_id);

-- Alshival's answer to its author.
ALTER TABLE channel_messages ADD COLUMN is_from_agent INTEGER NOT NULL DEFAULT 0;
