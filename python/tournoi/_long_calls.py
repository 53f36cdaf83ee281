"""Runs native work beside the main thread, which shows its progress and takes Ctrl-C."""

from __future__ import annotations

import ctypes
import logging
import sys
import threading
import traceback
from collections.abc import Collection, Iterable
from concurrent.futures import Future, wait
from typing import Callable, TypeVar

from ._native import ProgressObserver
from ._user_files import is_installed

T = TypeVar("T")

TICK_SECONDS = 0.2
GRACE_SECONDS = 1.0
MAX_INTERRUPTS = 15
BAR_WIDTH = 20

log = logging.getLogger("tournoi")


def call(
    work: Callable[[ProgressObserver], T],
    progress: bool | None = None,
    agent_threads: Collection[int] = (),
) -> T:
    observer = ProgressObserver()
    outcome: Future[T] = Future()

    def do_work() -> None:
        try:
            outcome.set_result(work(observer))
        except BaseException as error:  # noqa: BLE001
            outcome.set_exception(error)

    line = ProgressLine(is_interactive() if progress is None else progress)
    worker = threading.Thread(target=do_work, name="tournoi", daemon=True)
    try:
        worker.start()
        while not wait([outcome], TICK_SECONDS).done:
            pass_on_messages(observer, line)
            line.show(describe(observer.progress()))
    except BaseException:
        stop(worker, observer, agent_threads)
        raise
    finally:
        pass_on_messages(observer, line)
        line.show("")
    return outcome.result()


def stop(
    worker: threading.Thread, observer: ProgressObserver, agent_threads: Collection[int]
) -> None:
    observer.cancel()
    worker.join(GRACE_SECONDS)
    tell_where_it_is_stuck({*agent_threads, worker.ident or 0})
    for _ in range(MAX_INTERRUPTS):
        if not worker.is_alive():
            return
        # Native work sees the cancelling, but an agent or a game may be in an endless loop, and may
        # catch the first exception.
        for thread in {*agent_threads, worker.ident or 0}:
            interrupt = ctypes.py_object(KeyboardInterrupt)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), interrupt)
        worker.join(TICK_SECONDS)


def tell_where_it_is_stuck(threads: Collection[int]) -> None:
    """The traceback of Ctrl-C is the main thread's, so it shows no endless loop of the user's."""
    for thread, frame in sys._current_frames().items():
        own = [line for line in traceback.extract_stack(frame) if not is_installed(line.filename)]
        if thread in threads and own:
            log.warning("interrupted in:\n%s", "".join(traceback.format_list(own[-3:])).rstrip())


def is_interactive() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def pass_on_messages(observer: ProgressObserver, line: ProgressLine) -> None:
    if messages := observer.take_messages():
        line.show("")
        log_messages(messages)


def log_messages(messages: Iterable[tuple[bool, str]]) -> None:
    """Each message comes after a flag that says whether it is a warning."""
    for is_warning, text in messages:
        log.log(logging.WARNING if is_warning else logging.INFO, "%s", printable(text))


def printable(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def describe(progress: tuple[str, int, int | None] | None) -> str:
    if progress is None:
        return ""
    task, done, total = progress
    if not total:
        return printable(task)
    filled = min(BAR_WIDTH * done // total, BAR_WIDTH)
    return f"{'█' * filled:░<{BAR_WIDTH}} {done:,}/{total:,} {printable(task)}"


class ProgressLine:
    def __init__(self, is_wanted: bool) -> None:
        self.is_wanted = is_wanted
        self.shown = ""

    def show(self, text: str) -> None:
        if self.is_wanted and text != self.shown:
            ending = "" if text else "\r"
            print(f"\r{text:{max(len(self.shown), 1)}}", end=ending, file=sys.stderr, flush=True)
            self.shown = text
