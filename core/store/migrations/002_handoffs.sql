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
