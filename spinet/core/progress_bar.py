"""A progress bar for a terminal or a notebook. Quick work, a pipe and a log file get none."""

import time
from typing import Any, Self

from rich.console import Console
from rich.progress import Progress

_DELAY_SECONDS = 0.5


class ProgressBar:
    def __init__(self, title: str) -> None:
        self._title = title
        self._due = time.monotonic() + _DELAY_SECONDS
        self._bar: _InTerminal | _InNotebook | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            self._bar.close()

    def show(self, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        if self._bar is None:
            console = Console(stderr=True)
            self._bar = _InNotebook() if console.is_jupyter else _InTerminal(console)
        self._bar.show(self._title, done, total)


class _InTerminal:
    def __init__(self, console: Console) -> None:
        self._progress = Progress(console=console, transient=True, disable=not console.is_terminal)
        self._task = self._progress.add_task("")
        self._progress.start()

    def show(self, title: str, done: int, total: int) -> None:
        self._progress.update(self._task, description=title, completed=done, total=total)

    def close(self) -> None:
        self._progress.stop()


class _InNotebook:
    """Plain HTML, as Rich's own bar needs ipywidgets there."""

    def __init__(self) -> None:
        from IPython.display import DisplayHandle

        self._output: Any = DisplayHandle()
        self._output.display({"text/plain": ""}, raw=True)

    def show(self, title: str, done: int, total: int) -> None:
        html = f'<progress value="{done}" max="{total}"></progress> {done / total:.0%} {title}'
        self._output.update({"text/html": html}, raw=True)

    def close(self) -> None:
        self._output.update({"text/plain": ""}, raw=True)
