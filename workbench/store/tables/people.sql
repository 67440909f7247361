-- People's work names what was judged and holds a copy of it, so that it outlives systems and datasets.
-- Each change to a tag is a further row with the same id.
CREATE TABLE tag (
    id VARCHAR NOT NULL, revision INTEGER NOT NULL, deleted BOOLEAN NOT NULL,
    dataset VARCHAR NOT NULL, system VARCHAR NOT NULL, input_id VARCHAR NOT NULL,
    text VARCHAR NOT NULL, text_key BIGINT NOT NULL, triples VARCHAR[][] NOT NULL, facts_key BIGINT NOT NULL,
    type VARCHAR NOT NULL, fact INTEGER, start INTEGER, "end" INTEGER, severity VARCHAR, note VARCHAR,
    annotator VARCHAR NOT NULL, time TIMESTAMP NOT NULL
);
