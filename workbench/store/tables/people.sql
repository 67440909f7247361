-- People's work names what was judged and holds a copy of it, so that it outlives systems and datasets.
-- Rows are only ever added: each change is a further row with the same `id` and a `change` of its own.
-- `stage` is training, main or settled. `triples` is JSON.

-- `kind` is error for a tag. The others are reviewed, revealed (the facts), confirmed and rejected (a flag).
CREATE TABLE tag (
    id VARCHAR NOT NULL, change VARCHAR NOT NULL, revision INTEGER NOT NULL, deleted BOOLEAN NOT NULL,
    dataset VARCHAR NOT NULL, campaign VARCHAR NOT NULL, stage VARCHAR NOT NULL,
    system VARCHAR NOT NULL, input_id VARCHAR NOT NULL,
    text VARCHAR NOT NULL, text_key BIGINT NOT NULL, triples VARCHAR NOT NULL, facts_key BIGINT NOT NULL,
    kind VARCHAR NOT NULL, type VARCHAR, fact INTEGER, start INTEGER, "end" INTEGER, severity VARCHAR, note VARCHAR,
    annotator VARCHAR NOT NULL, time TIMESTAMP NOT NULL, changed TIMESTAMP NOT NULL
);
-- `kind` is scale, yes-no, slider, number, label or relative. `text` is NULL where it was never published.
CREATE TABLE rating (
    id VARCHAR NOT NULL, change VARCHAR NOT NULL, revision INTEGER NOT NULL, deleted BOOLEAN NOT NULL,
    dataset VARCHAR NOT NULL, campaign VARCHAR NOT NULL, stage VARCHAR NOT NULL,
    system VARCHAR NOT NULL, input_id VARCHAR NOT NULL,
    text VARCHAR, text_key BIGINT NOT NULL, triples VARCHAR NOT NULL, facts_key BIGINT NOT NULL,
    kind VARCHAR NOT NULL, criterion VARCHAR NOT NULL, value DOUBLE NOT NULL, comparison VARCHAR,
    annotator VARCHAR NOT NULL, time TIMESTAMP NOT NULL, changed TIMESTAMP NOT NULL
);

-- `design` is JSON, and `frame` a JSON list of the inputs that the sample was drawn from.
CREATE TABLE campaign (
    id VARCHAR NOT NULL, change VARCHAR NOT NULL, revision INTEGER NOT NULL, deleted BOOLEAN NOT NULL,
    dataset VARCHAR NOT NULL, campaign VARCHAR NOT NULL, design VARCHAR NOT NULL, frame VARCHAR NOT NULL,
    time TIMESTAMP NOT NULL, changed TIMESTAMP NOT NULL
);
-- `probability` is the output's chance of being in the sample.
CREATE TABLE assignment (
    id VARCHAR NOT NULL, change VARCHAR NOT NULL, revision INTEGER NOT NULL, deleted BOOLEAN NOT NULL,
    dataset VARCHAR NOT NULL, campaign VARCHAR NOT NULL, stage VARCHAR NOT NULL,
    system VARCHAR NOT NULL, input_id VARCHAR NOT NULL,
    text VARCHAR NOT NULL, text_key BIGINT NOT NULL, triples VARCHAR NOT NULL, facts_key BIGINT NOT NULL,
    place INTEGER NOT NULL, stratum VARCHAR, probability DOUBLE,
    annotator VARCHAR NOT NULL, time TIMESTAMP NOT NULL, changed TIMESTAMP NOT NULL
);
-- `answers` is a JSON list.
CREATE TABLE screening (
    id VARCHAR NOT NULL, change VARCHAR NOT NULL, revision INTEGER NOT NULL, deleted BOOLEAN NOT NULL,
    dataset VARCHAR NOT NULL, campaign VARCHAR NOT NULL, answers VARCHAR NOT NULL, passed BOOLEAN NOT NULL,
    annotator VARCHAR NOT NULL, time TIMESTAMP NOT NULL, changed TIMESTAMP NOT NULL
);
-- No export or archive carries a token. `owner_id` is the dataset's id, since a campaign can be copied to another.
CREATE TABLE annotator_token (
    token VARCHAR NOT NULL, owner_id VARCHAR NOT NULL, campaign_id VARCHAR NOT NULL, annotator VARCHAR NOT NULL
);
