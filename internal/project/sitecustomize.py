"""Written by Twofold: has Python import a worktree's code where it would import the user's checkout.

Every Python that a check starts runs this, so it keeps to syntax that all of them know.
"""
import os
import sys

# Installed code and git's own files may lie in the checkout, and are not the project's code.
NOT_PROJECT_CODE = frozenset(["site-packages", "dist-packages", "node_modules", ".git"])
HOOK_FOLDER = os.path.dirname(os.path.abspath(__file__))


def contains(folder, path):
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


class WorktreeFinder(object):
    """Asks the other finders for a module, and steps in if they find it in the checkout."""

    def __init__(self, checkout, worktree):
        self.checkout = checkout
        self.worktree = worktree
        self.searching = set()
        prefixes = [sys.prefix, sys.exec_prefix, sys.base_prefix]
        folders = [os.path.realpath(folder) for folder in prefixes + [worktree, HOOK_FOLDER]]
        # A prefix that holds the whole checkout, as /usr holds /usr/src/app, exempts nothing.
        self.exempt = [folder for folder in folders if not contains(folder, checkout)]

    def move(self, path):
        """Gives the worktree's path for one in the checkout, and any other path as it is."""
        real = os.path.realpath(path)
        if not contains(self.checkout, real) or any(contains(folder, real) for folder in self.exempt):
            return path
        place = os.path.relpath(real, self.checkout)
        # Setuptools' __editable__ entries are markers or folders of links, whose modules are moved one by one.
        if NOT_PROJECT_CODE.intersection(place.split(os.sep)) or os.path.basename(place).startswith("__editable__."):
            return path
        return os.path.normpath(os.path.join(self.worktree, place))

    def find_spec(self, name, path=None, target=None):
        spec = self.ask_others(name, path, target)
        if spec is None:
            return None
        if spec.has_location:
            return self.move_module(spec)
        return self.move_namespace(spec)

    def ask_others(self, name, path, target):
        # Another finder may ask all the others too.
        if name in self.searching:
            return None
        self.searching.add(name)
        try:
            for finder in list(sys.meta_path):
                spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
                if spec is not None:
                    return spec
            return None
        finally:
            self.searching.discard(name)

    def move_module(self, spec):
        origin = self.move(spec.origin)
        if origin == spec.origin:
            return None
        from importlib import machinery, util

        if os.path.isfile(origin):
            return util.spec_from_file_location(spec.name, origin) or not_found(spec.name)
        # The change may have turned a module into a package, or the other way round.
        folder = os.path.dirname(origin)
        if spec.submodule_search_locations is not None:
            folder = os.path.dirname(folder)
        return machinery.PathFinder.find_spec(spec.name, [folder]) or not_found(spec.name)

    def move_namespace(self, spec):
        folders = list(spec.submodule_search_locations or [])
        moved = [self.move(folder) for folder in folders]
        if moved == folders:
            return None
        if not any(os.path.isdir(folder) for folder in moved):
            not_found(spec.name)
        spec.submodule_search_locations = moved
        return spec


def not_found(name):
    # Returning None would let the next finder import the checkout's module.
    error = ModuleNotFoundError if sys.version_info >= (3, 6) else ImportError
    raise error("No module named %r in the worktree" % name, name=name)


def redirect_imports():
    checkout = os.fsdecode(bytes.fromhex("@CHECKOUT@"))
    worktree = os.fsdecode(bytes.fromhex("@WORKTREE@"))
    finder = WorktreeFinder(checkout, worktree)
    sys.path[:] = [finder.move(entry) for entry in sys.path]
    sys.meta_path.insert(0, finder)


def run_shadowed_sitecustomize():
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HOOK_FOLDER]
    this_module = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this_module)
        # A program may build its children's PYTHONPATH from sys.path.
        sys.path.insert(0, HOOK_FOLDER)


# Older versions have no find_spec.
if sys.version_info >= (3, 4):
    redirect_imports()
run_shadowed_sitecustomize()
