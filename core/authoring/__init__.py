"""Help with writing tests: advice, starters, drafts, and stand-ins for personal details."""
