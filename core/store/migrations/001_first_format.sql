-- No foreign keys: DuckDB's get in the way of ordinary updates. Times are UTC.

CREATE TABLE settings (key TEXT NOT NULL, value JSON);

CREATE TABLE users (id TEXT NOT NULL, name TEXT NOT NULL, role TEXT NOT NULL, password_hash TEXT NOT NULL);
CREATE TABLE tokens (
    hash TEXT NOT NULL, kind TEXT NOT NULL, user_id TEXT, role TEXT, label TEXT, issuer_id TEXT,
    created_at TIMESTAMP NOT NULL, expires_at TIMESTAMP
);
CREATE TABLE wrong_passwords (name TEXT NOT NULL, tried_at TIMESTAMP NOT NULL);
CREATE TABLE activity (happened_at TIMESTAMP NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL);

CREATE TABLE agents (id TEXT NOT NULL, version INTEGER NOT NULL, checked_version INTEGER, deleted BOOLEAN NOT NULL);
CREATE TABLE versions (
    id TEXT NOT NULL, agent_id TEXT NOT NULL, number INTEGER NOT NULL, settings JSON NOT NULL,
    article_hashes TEXT[] NOT NULL, author TEXT NOT NULL, note TEXT NOT NULL, created_at TIMESTAMP NOT NULL
);
CREATE TABLE articles (hash TEXT NOT NULL, id TEXT NOT NULL, title TEXT NOT NULL, body TEXT NOT NULL);
CREATE TABLE embeddings (key TEXT NOT NULL, vector BLOB NOT NULL);

-- A test is its highest revision. Deleting one adds a last revision that says so.
CREATE TABLE revisions (
    id TEXT NOT NULL, agent_id TEXT NOT NULL, revision INTEGER NOT NULL, test TEXT NOT NULL,
    deleted BOOLEAN NOT NULL, author TEXT NOT NULL, created_at TIMESTAMP NOT NULL
);

CREATE TABLE runs (
    id TEXT NOT NULL, job TEXT NOT NULL, subject_id TEXT NOT NULL, subject_name TEXT NOT NULL, title TEXT NOT NULL,
    version INTEGER NOT NULL, whole BOOLEAN NOT NULL, repeats INTEGER NOT NULL, planned INTEGER NOT NULL,
    names JSON NOT NULL, endpoint TEXT NOT NULL, concurrency INTEGER, started_by TEXT NOT NULL,
    started_at TIMESTAMP NOT NULL, status TEXT NOT NULL, finished_at TIMESTAMP, stop_reason TEXT NOT NULL,
    plan JSON NOT NULL, findings JSON
);
CREATE TABLE results (
    id TEXT NOT NULL, run_id TEXT NOT NULL, agent_id TEXT NOT NULL, version INTEGER NOT NULL,
    test_id TEXT NOT NULL, revision INTEGER NOT NULL, test_name TEXT NOT NULL, tags TEXT[] NOT NULL,
    repeat INTEGER NOT NULL, purpose TEXT NOT NULL, verdict TEXT NOT NULL, overridden BOOLEAN NOT NULL,
    reason TEXT NOT NULL, basis TEXT NOT NULL, agent_model TEXT NOT NULL, attempt TEXT NOT NULL,
    carried_from TEXT NOT NULL, reused_answers INTEGER NOT NULL, articles TEXT[] NOT NULL, reply_seconds DOUBLE,
    used_a_model BOOLEAN NOT NULL, customer_at_fault BOOLEAN NOT NULL, finished_at TIMESTAMP NOT NULL, outcome JSON NOT NULL
);
CREATE TABLE comparisons (
    run_id TEXT NOT NULL, test_id TEXT NOT NULL, change TEXT NOT NULL, old JSON NOT NULL, new JSON NOT NULL,
    baseline_id TEXT NOT NULL, baseline_version INTEGER, suspects JSON NOT NULL, has_cause BOOLEAN NOT NULL,
    replayed BOOLEAN NOT NULL
);
CREATE TABLE journal (
    run_id TEXT NOT NULL, attempt TEXT NOT NULL, position INTEGER NOT NULL, source TEXT NOT NULL,
    request_hash TEXT NOT NULL, reused BOOLEAN NOT NULL, answer JSON NOT NULL, model TEXT NOT NULL,
    input_tokens BIGINT NOT NULL, cached_tokens BIGINT NOT NULL, output_tokens BIGINT NOT NULL,
    seconds DOUBLE NOT NULL
);
-- Apart from results, so that deleting old runs does not give messages back.
CREATE TABLE messages_used (agent_id TEXT NOT NULL, month TEXT NOT NULL, messages INTEGER NOT NULL);

-- Chats from the playground and from real customers. Test chats are in results, never here.
CREATE TABLE saved_chats (
    id TEXT NOT NULL, agent_id TEXT NOT NULL, source TEXT NOT NULL, label TEXT NOT NULL, customer_id TEXT NOT NULL,
    started_at TIMESTAMP NOT NULL, opening TEXT NOT NULL, turns INTEGER NOT NULL, handoff JSON,
    replayed BOOLEAN NOT NULL, unchecked TEXT NOT NULL, resolved_by TEXT NOT NULL, resolved_at TIMESTAMP,
    judge_opinion JSON, team_opinion JSON, transcript JSON NOT NULL
);
-- A note's text is kept here alone, so that erasing it leaves no copy.
CREATE TABLE customer_notes (
    chat_id TEXT NOT NULL, agent_id TEXT NOT NULL, customer_id TEXT NOT NULL, text TEXT NOT NULL,
    author TEXT NOT NULL, written_at TIMESTAMP NOT NULL
);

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

-- None of these has a run_id: people's work outlives the run that it was done on.

-- A chat's latest review is the one that counts. `judge` is empty where rule checks settled the verdict.
CREATE TABLE reviews (
    id TEXT NOT NULL, chat TEXT NOT NULL, result_id TEXT NOT NULL, agent_id TEXT NOT NULL, version INTEGER NOT NULL,
    test_id TEXT NOT NULL, revision INTEGER NOT NULL, judge TEXT NOT NULL, first_verdict TEXT NOT NULL, verdict TEXT,
    note TEXT NOT NULL, reviewer TEXT NOT NULL, reviewed_at TIMESTAMP NOT NULL, outcome JSON NOT NULL
);
-- The random sample. A result is drawn before anyone sees it, and waits until it is reviewed.
CREATE TABLE draws (result_id TEXT NOT NULL);
-- What other judges made of reviewed chats.
CREATE TABLE judge_trials (
    agent_id TEXT NOT NULL, chat TEXT NOT NULL, judge TEXT NOT NULL, judge_prompt TEXT NOT NULL,
    verdict TEXT NOT NULL, reason TEXT NOT NULL, tried_at TIMESTAMP NOT NULL
);

-- Proposed tests. They are apart from revisions, so that nothing can run or count one.
CREATE TABLE drafts (id TEXT NOT NULL, agent_id TEXT NOT NULL, test JSON NOT NULL, origin TEXT NOT NULL, article TEXT NOT NULL);
