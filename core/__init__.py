"""Rehearsal without its screens. docs/architecture.md has the map."""
