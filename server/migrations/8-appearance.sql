-- JSON: the font, colour scheme and cursor that follow a person between devices. NULL for the defaults.
ALTER TABLE users ADD COLUMN appearance TEXT;
