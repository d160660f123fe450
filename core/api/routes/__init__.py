"""One module for each first step of a path: /api/agents/… is in agents.py."""
