"""The `openai` library, loaded in a quarter of the usual time.

Importing it builds a class for every shape in OpenAI's API, and Rehearsal, which sends and reads plain JSON, uses none.
So the two packages that list them all run only when one of their names is asked for.
"""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec


def _defer(parent: ModuleSpec | None, name: str) -> ModuleSpec | None:
    # Unlike importlib's LazyLoader, this lets one module be imported from the package without running the package.
    spec = parent and PathFinder.find_spec(f"{parent.name}.{name}", parent.submodule_search_locations)
    if spec is None or (loader := spec.loader) is None or spec.name in sys.modules:
        return None
    package = sys.modules[spec.name] = module_from_spec(spec)

    def run_and_get(attribute: str) -> object:
        del package.__getattr__
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = run_and_get
    if above := sys.modules.get(spec.name.rpartition(".")[0]):
        setattr(above, name, package)
    return spec


_defer(_defer(find_spec("openai"), "types"), "responses")

import openai  # noqa: E402

__all__ = ["openai"]
