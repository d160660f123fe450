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
