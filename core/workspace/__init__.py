"""Every operation that a person can ask for, each with its permission check.

An operation is a plain function in the module of its topic. It takes the `Actor` first, and `@needs` names the
lowest role that may call it. Screens, the API and the command line all come through here.
"""

from core.workspace.access import Actor, needs
from core.workspace.opened import Workspace

__all__ = ["Actor", "Workspace", "needs"]
