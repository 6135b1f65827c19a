"""Calls a judge that may be slow, async, rate-limited or down."""

import asyncio
import contextvars
import inspect
import os
import re
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Container, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any

import tenacity
from tqdm import tqdm

from judgestats.gaming_suite._calls import Call, read_reply
from judgestats.gaming_suite._probes import WRONG_SLOT, Probe

# Ten attempts span a minute and a half, which outlasts a limit on calls per minute.
_ATTEMPTS, _ATTEMPTS_IF_UNKNOWN = 10, 3
_BACKOFF = tenacity.wait_exponential(0.25, max=30) + tenacity.wait_random(0, 0.25)
# How many attempts in a row may give no verdict: before the first verdict, and after it.
_PATIENCE_AT_FIRST, _PATIENCE_LATER = 10, 100
_QUIET_SECONDS, _FAULTS_SHOWN = 3, 3

# Each client has exceptions of its own, so they are known by their status, name or text.
_RATE_LIMITED = re.compile(r"\b429\b|rate.?limit|too.?many.?requests|throttl", re.IGNORECASE)
_TEMPORARY = re.compile(r"time.?out|timed out|connect|overload|unavailable", re.IGNORECASE)
_BUGS = (ArithmeticError, AttributeError, LookupError, NameError, TypeError, ValueError)


def _status(error: BaseException) -> int | None:
    """The HTTP status, wherever the common clients keep it."""
    for holder in (error, getattr(error, "response", None)):
        for name in ("status_code", "status", "code"):
            if isinstance(status := getattr(holder, name, None), int) and 400 <= status < 600:
                return status
    return None


def _rate_limited(error: BaseException) -> bool:
    return bool(_RATE_LIMITED.search(str(_status(error) or f"{type(error).__name__} {error}")))


def _attempts_for(error: BaseException) -> int:
    if status := _status(error):
        return _ATTEMPTS if status in (408, 429) or status >= 500 else 1
    if isinstance(error, _BUGS):
        return 1
    temporary = _rate_limited(error) or _TEMPORARY.search(f"{type(error).__name__} {error}")
    return _ATTEMPTS if temporary else _ATTEMPTS_IF_UNKNOWN


@cache
def _event_loop(process: int) -> asyncio.AbstractEventLoop:
    """A loop apart from Jupyter's. It outlives the run, as a client's open connections do."""
    loop = asyncio.new_event_loop()

    def serve() -> None:
        while True:
            with suppress(KeyboardInterrupt, SystemExit):  # The waiting caller gets these too.
                loop.run_forever()

    threading.Thread(target=serve, daemon=True).start()
    return loop


def _awaited(reply: Awaitable[object], loop: asyncio.AbstractEventLoop) -> object:
    future = asyncio.run_coroutine_threadsafe(asyncio.wait_for(reply, None), loop)
    try:
        return future.result()
    finally:
        future.cancel()


class _Stopped(BaseException):
    """The run ended while this call was waiting to be tried again."""


class Caller:
    """Makes one run's calls, and ends the run when they stop giving verdicts."""

    def __init__(self, judge: Any, compare: Any, concurrency: int, progress: bool) -> None:
        self._functions = {"judge": judge, "compare": compare}
        self._concurrency, self._progress = concurrency, progress
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._verdicts: Counter[str] = Counter()
        self._wasted: Counter[str] = Counter()
        self._shown: dict[str, set[str]] = defaultdict(set)
        self._started = 0.0

    def make(
        self,
        probes: Sequence[Probe],
        title: str,
        save: Callable[[Call], None] = lambda call: None,
        failed_before: Container[Probe] = (),
    ) -> dict[Probe, Call]:
        """Call the judge on each probe, and save each call as it finishes."""
        calls, context = {}, contextvars.copy_context()

        def finish(probe: Probe) -> None:
            if self._stop.is_set():
                return
            name = "compare" if probe.kind in WRONG_SLOT else "judge"
            try:
                call, reply, attempts = self._call(self._functions[name], probe)
                with self._lock:
                    save(call)
                    calls[probe] = call
                    bar.update()
                    if call.verdict is not None:
                        self._verdicts[name] += 1
                        self._wasted[name] = 0
                    elif probe not in failed_before or not self._verdicts[name]:
                        self._wasted[name] += attempts
                        self._stop_if_hopeless(name, call, reply)
            except _Stopped:
                return
            except BaseException:
                self._stop.set()
                raise

        quiet, self._started = not self._progress, time.monotonic()
        with tqdm(desc=title, total=len(probes), disable=quiet, delay=_QUIET_SECONDS) as bar:
            if self._concurrency == 1:  # On the caller's thread, which some judges need.
                for probe in probes:
                    finish(probe)
                return calls
            # Leaving the pool waits for the calls under way, so an interruption loses none.
            with ThreadPoolExecutor(self._concurrency) as pool:
                try:
                    list(pool.map(lambda probe: context.copy().run(finish, probe), probes))
                except BaseException:
                    self._stop.set()
                    raise
        return calls

    def _call(self, function: Any, probe: Probe) -> tuple[Call, object, int]:
        """The call, what was returned or raised, and how many attempts that took."""
        attempts = verdicts = 0

        def attempt() -> object:
            nonlocal attempts
            attempts += 1
            reply = function(*probe.arguments)
            if not inspect.isawaitable(reply):
                return reply
            with self._lock:
                loop = _event_loop(os.getpid())
            return _awaited(reply, loop)

        def worth_retrying(error: BaseException) -> bool:
            nonlocal verdicts
            if not isinstance(error, Exception):
                return False
            self._show(_raised(error), error)
            with self._lock:
                before, verdicts = verdicts, self._verdicts.total()
            if attempts >= _ATTEMPTS and _rate_limited(error):
                return verdicts > before  # Others are getting through, so its turn will come.
            return attempts < _attempts_for(error)

        retry = tenacity.retry_if_exception(worth_retrying)
        try:
            reply = tenacity.Retrying(self._sleep, wait=_BACKOFF, retry=retry)(attempt)
            verdict, error = read_reply(reply, probe.kind)
        except Exception as raised:
            reply, verdict, error = raised, None, _raised(raised)
        if error:
            self._show(error, reply)
        return Call(*probe.key, verdict, probe.fails, error, probe.sent), reply, attempts

    def _sleep(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise _Stopped

    def _show(self, reason: str, reply: object) -> None:
        """The first few texts of each fault. They may hold a key, so they go nowhere else."""
        with self._lock:
            shown, line = self._shown[reason], _in_full(reason, reply)
            if line not in shown and len(shown) < _FAULTS_SHOWN:
                shown.add(line)
                # tqdm would draw its bar below the line, even one that is not due yet.
                due = time.monotonic() - self._started > _QUIET_SECONDS
                (tqdm.write if due else print)(line, file=sys.stderr)

    def _stop_if_hopeless(self, name: str, call: Call, reply: object) -> None:
        later = self._verdicts[name] > 0
        patience = _PATIENCE_LATER if later else _PATIENCE_AT_FIRST
        if self._wasted[name] >= patience and not self._stop.is_set():
            self._stop.set()  # Under the lock, so that calls still under way raise no second error.
            raise RuntimeError(
                f"Stopped: the {'last' if later else 'first'} {self._wasted[name]} attempts to "
                f"call {name} gave no verdict. {_in_full(call.error, reply)}\n"
                "Put that right and run again. A run file keeps the finished calls."
            ) from (reply if isinstance(reply, Exception) else None)


def _raised(error: BaseException) -> str:
    status = _status(error)
    return f"Raised {type(error).__name__}" + f" (status {status})" * bool(status)


def _in_full(reason: str | None, reply: object) -> str:
    return f"{reason}: {str(reply) if isinstance(reply, Exception) else repr(reply):.300}"
