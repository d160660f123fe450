"""Runs in the background, and what comparing them shows."""
