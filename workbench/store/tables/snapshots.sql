-- A snapshot owns a copy of all that it describes, so renaming, replacing and removing leave it as it was.
-- `id` is derived from `content`. `software` and `time` say how and when it was first taken.
CREATE TABLE snapshot (id VARCHAR NOT NULL, content JSON NOT NULL, software JSON NOT NULL, time TIMESTAMP NOT NULL);
-- Inputs, outputs and the like, under the SHA-256 that a snapshot's content gives for them.
CREATE TABLE snapshot_part (id VARCHAR NOT NULL, content BLOB NOT NULL);
