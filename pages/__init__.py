"""One file a screen. Screens draw; `core.workspace` decides."""
