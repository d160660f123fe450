-- Proposed tests. They are apart from revisions, so that nothing can run or count one.
CREATE TABLE drafts (id TEXT NOT NULL, agent_id TEXT NOT NULL, test JSON NOT NULL, origin TEXT NOT NULL, article TEXT NOT NULL);
