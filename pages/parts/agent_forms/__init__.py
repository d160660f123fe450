"""The forms for everything in agent.yaml."""
