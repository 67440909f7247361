-- Quality estimators belong to the store, so that one learnt on a rated dataset can score any other.
-- `content` is a safetensors file and `id` its SHA-256. `about` repeats its description, to be listed quickly.
CREATE TABLE estimator (
    id VARCHAR NOT NULL, name VARCHAR NOT NULL, about JSON NOT NULL, content BLOB NOT NULL, time TIMESTAMP NOT NULL
);
