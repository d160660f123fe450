"""Frozen records that every other package shares. Import from the modules: start-up stays quick."""
