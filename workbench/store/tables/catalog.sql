CREATE TABLE meta (application VARCHAR NOT NULL, format INTEGER NOT NULL);

-- `version` is a random token that changes with the rows below it, so that processes can cache them.
CREATE TABLE dataset (
    id VARCHAR NOT NULL, name VARCHAR NOT NULL, lang VARCHAR NOT NULL, task VARCHAR NOT NULL,
    version VARCHAR NOT NULL, added TIMESTAMP NOT NULL
);
CREATE TABLE input (
    dataset_id VARCHAR NOT NULL, position INTEGER NOT NULL, input_id VARCHAR NOT NULL,
    triples VARCHAR[][] NOT NULL, refs VARCHAR[] NOT NULL, fields JSON NOT NULL
);
CREATE TABLE setting (dataset_id VARCHAR NOT NULL, name VARCHAR NOT NULL, value JSON NOT NULL);

-- `source_key` is the content key of the outputs in the order they were read, before any repair.
CREATE TABLE system (
    id INTEGER NOT NULL, dataset_id VARCHAR NOT NULL, name VARCHAR NOT NULL, colour INTEGER NOT NULL,
    note VARCHAR, version VARCHAR NOT NULL, source_key BIGINT NOT NULL
);
-- No row is no output; an empty text is an empty output.
CREATE TABLE output (
    system_id INTEGER NOT NULL, position INTEGER NOT NULL, text_key BIGINT NOT NULL, text VARCHAR NOT NULL
);
-- Scores computed elsewhere. One counts only while its output has the text that was scored.
CREATE TABLE imported_score (
    system_id INTEGER NOT NULL, metric VARCHAR NOT NULL, position INTEGER NOT NULL, text_key BIGINT NOT NULL,
    score DOUBLE NOT NULL
);
