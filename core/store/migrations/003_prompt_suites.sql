-- A suite is its highest revision. Deleting one adds a last revision that says so.
CREATE TABLE suites (
    id TEXT NOT NULL, revision INTEGER NOT NULL, settings TEXT NOT NULL, deleted BOOLEAN NOT NULL,
    author TEXT NOT NULL, created_at TIMESTAMP NOT NULL
);
-- A case belongs to the revisions from added_in up to, but not including, removed_in.
CREATE TABLE cases (
    suite_id TEXT NOT NULL, key TEXT NOT NULL, place INTEGER NOT NULL, content TEXT NOT NULL,
    added_in INTEGER NOT NULL, removed_in INTEGER
);
-- variant is a position in the run's plan. labels holds the choice fields, for confusion matrices.
CREATE TABLE case_results (
    run_id TEXT NOT NULL, variant INTEGER NOT NULL, basis TEXT NOT NULL, case_key TEXT NOT NULL,
    repeat INTEGER NOT NULL, verdict TEXT NOT NULL, carried_from TEXT NOT NULL,
    labels STRUCT(field TEXT, expected TEXT, got TEXT)[] NOT NULL, outcome JSON NOT NULL
);
