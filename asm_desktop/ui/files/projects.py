"""Get a project on the screen: open one, or make one for documents that have none."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from asm_desktop.common.errors import UserError
from asm_desktop.common.locations import RESOURCES
from asm_desktop.ui.loading import load_workspace
from asm_desktop.ui.look.dialogs import choose_paths
from asm_desktop.ui.tasks.runner import Task

if TYPE_CHECKING:
    from asm_desktop.review.session import Session
    from asm_desktop.ui.main_window import MainWindow
    from asm_desktop.ui.workspace import Workspace

Then = Callable[["Workspace"], object]
_Mode = QFileDialog.FileMode
_PROJECTS = "ASM Desktop projects (*.asmproject);;All files (*)"


class Projects:
    """The review layer takes a while to import, so a worker loads it when it is first needed."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._preferences = window.preferences
        window.commands.bind(
            window,
            {
                "new": self._choose_new,
                "open": self._choose_project,
                "import": partial(self._choose_inputs, "Import files", _Mode.ExistingFiles),
                "import_folder": partial(self._choose_inputs, "Import a folder", _Mode.Directory),
                "example": partial(self._loaded, self._open_example),
                "paste": partial(self._loaded, self._paste),
                "fetch": partial(self._loaded, self._fetch),
            },
        )

    def open_project(self, path: Path) -> None:
        self._loaded(partial(self._show, path))

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open a project among them, and import the rest into it or into the one that is open."""
        self._loaded(partial(self._open_paths, paths))

    def _loaded(self, then: Callable[[], object]) -> None:
        runner = self._window.runner
        if not runner.tasks:  # a second click, while the first is still at work, does nothing
            task: Task = runner.start(
                "Opening", lambda _: load_workspace(), lambda _: task.cancelled or then()
            )

    def _choose_project(self) -> None:
        start = self._preferences.projects if self._preferences.projects.is_dir() else Path.home()
        choose_paths(
            self._window,
            "Open a project",
            start,
            _Mode.ExistingFile,
            lambda paths: self.open_project(paths[0]),
            _PROJECTS,
        )

    def _choose_inputs(self, title: str, mode: QFileDialog.FileMode) -> None:
        def chosen(paths: list[Path]) -> None:
            self._preferences.last_folder = str(paths[0].parent)
            self.open_paths(paths)

        choose_paths(self._window, title, self._preferences.last_folder, mode, chosen)

    def _choose_new(self) -> None:
        def create(path: Path) -> None:
            from asm_desktop.review.session import SUFFIX

            self._show(path.with_name(path.name.removesuffix(SUFFIX) + SUFFIX), create=True)

        choose_paths(
            self._window,
            "New project",
            Path.home(),
            _Mode.AnyFile,
            lambda paths: self._loaded(partial(create, paths[0])),
            _PROJECTS,
        )

    def _open_paths(self, paths: Sequence[Path]) -> None:
        from asm_desktop.review.session import SUFFIX, is_project

        projects = [path for path in paths if path.suffix == SUFFIX or is_project(path)]
        inputs = [path for path in paths if path not in projects]

        def take_inputs(workspace: "Workspace") -> None:
            if inputs:
                workspace.importing.import_paths(inputs)

        if len(projects) > 1:
            raise UserError(f"{projects[1]}: only one project can be open at a time")
        if projects:
            self._show(projects[0], take_inputs)
        elif self._window.workspace:
            take_inputs(self._window.workspace)
        elif inputs:
            first = inputs[0].resolve()
            name = first.parent.name if len(inputs) > 1 else first.stem
            self._project_for(inputs, name or "Documents")

    def _open_example(self) -> None:
        self._project_for([RESOURCES / "example"], "Example")

    def _project_for(self, inputs: Sequence[Path], name: str) -> None:
        """The same inputs lead back to the same project, and so to the decisions made on them."""
        digest = hashlib.sha256(repr(sorted(str(path.resolve()) for path in inputs)).encode())
        key = f"project_of/{digest.hexdigest()[:20]}"
        earlier = Path(str(self._preferences.stored.value(key, "")))
        path = earlier if earlier.is_file() else self._free(name)
        self._preferences.stored.setValue(key, str(path))
        self._show(
            path,
            lambda shown: shown.importing.import_paths(inputs),
            create=path != earlier or not earlier.is_file(),
        )

    def _paste(self) -> None:
        from asm_desktop.ui.files.new_text import PasteSheet

        PasteSheet(self._window, partial(self._any_project, "Pasted abstracts")).open()

    def _fetch(self) -> None:
        from asm_desktop.ui.files.new_text import FetchSheet

        FetchSheet(self._window, partial(self._any_project, "PubMed abstracts")).open()

    def _any_project(self, name: str, then: Then) -> None:
        if self._window.workspace:
            then(self._window.workspace)
        else:
            self._show(self._free(name), then, create=True)

    def _free(self, name: str) -> Path:
        from asm_desktop.review.session import SUFFIX

        names = (name if number == 1 else f"{name} {number}" for number in count(1))
        paths = (self._preferences.projects / f"{each}{SUFFIX}" for each in names)
        path, stored = next(path for path in paths if not path.exists()), self._preferences.stored
        for key in stored.allKeys():  # a deleted project's inputs must not lead to this one
            if key.startswith("project_of/") and stored.value(key) == str(path):
                stored.remove(key)
        return path

    def _show(self, path: Path, then: Then = lambda _: None, create: bool = False) -> None:
        from asm_desktop.review.session import Session

        def opened(session: "Session") -> None:
            if task.cancelled:
                session.close()
            else:
                then(self._window.show_project(session))

        shown = self._window.workspace
        if shown and not create and shown.desk.session.path.resolve() == path.resolve():
            then(shown)
        else:
            make, curator = Session.create if create else Session.open, self._preferences.curator
            task = self._window.runner.start("Opening", lambda _: make(path, curator), opened)
