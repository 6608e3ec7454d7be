-- Null for the workspace, the server's own machine, and the first agent that is installed there.
ALTER TABLE chats ADD COLUMN cwd TEXT;
-- Not a reference: a chat outlasts its machine, and can be given another.
ALTER TABLE chats ADD COLUMN machine_id TEXT;
ALTER TABLE chats ADD COLUMN agent TEXT;
-- JSON: the agent's options and commands, and its use of the context, as it last reported them.
ALTER TABLE chats ADD COLUMN reported TEXT;

CREATE TABLE chat_images (
    id TEXT PRIMARY KEY,
    chat_id TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    media_type TEXT NOT NULL,
    posted_at INTEGER NOT NULL,
    bytes BLOB NOT NULL
) STRICT;

CREATE INDEX chat_images_by_chat ON chat_images (chat_id);

-- A chat of commands alone takes its name from the first.
UPDATE chats SET title = (
    SELECT '!' || substr(replace(item ->> '$.row.command', char(10), ' '), 1, 59) FROM chat_rows
    WHERE chat_id = chats.id AND item ->> '$.row.kind' = 'shell' ORDER BY item ->> '$.row.position'
) WHERE title IS NULL AND owner_id IS NOT NULL;
