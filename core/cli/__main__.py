from core.cli import script

script()
