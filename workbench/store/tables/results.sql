-- Derived values belong to content, not to systems, and are only ever appended.
CREATE TABLE scorer (id INTEGER NOT NULL, key VARCHAR NOT NULL, results BIGINT NOT NULL);
CREATE TABLE result (
    scorer_id INTEGER NOT NULL, context_key BIGINT NOT NULL, text_key BIGINT NOT NULL,
    statistics DOUBLE[] NOT NULL, detail JSON
);
