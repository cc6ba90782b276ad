"""What a project needs takes a second or two to import, so no window waits for it."""

import linecache
import threading
from importlib import import_module


def load_workspace() -> None:
    import_module("asm_desktop.ui.workspace")
    linecache.clearcache()  # PySide reads the source of every module that is imported: 50 MB


def preload() -> threading.Thread:
    """While the user is still choosing a project."""
    loading = threading.Thread(target=load_workspace)
    loading.start()
    return loading
