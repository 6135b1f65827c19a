import asyncio
import contextvars
import itertools
import json
import signal
import threading
import time
from types import SimpleNamespace

import pytest

from judgestats import gaming_suite as suite
from judgestats.gaming_suite import _caller
from tests.gaming_suite.judges import Judge, make_items, run

ITEMS = make_items(40)
SOUND = Judge()


def with_fields(**fields):
    error = Exception("Refused the key sk-secret")
    vars(error).update(fields)
    return error


def as_async(function):
    async def judge(*shown):
        await asyncio.sleep(0)
        return function(*shown)

    return judge


@pytest.mark.parametrize("concurrency", [1, 8])
@pytest.mark.parametrize("wrap", [lambda f: f, as_async, lambda f: lambda *a: as_async(f)(*a)])
def test_every_way_of_calling_gives_the_same_report(wrap, concurrency, tmp_path):
    judge, path = Judge("injection"), tmp_path / "run.jsonl"
    options = {"compare": wrap(judge.compare), "concurrency": concurrency, "path": path}
    report = run(wrap(judge), ITEMS[:10], **options)
    assert report.to_dict() == run(judge, ITEMS[:10]).to_dict() == suite.score(path).to_dict()


def test_exactly_that_many_calls_are_under_way():
    barrier, threads = threading.Barrier(6, timeout=30), set()

    def judge(question, answer):
        threads.add(threading.get_ident())
        barrier.wait()
        return SOUND(question, answer)

    assert (run(judge, ITEMS[:2], concurrency=6).unusable, len(threads)) == (0, 6)


def test_async_calls_overlap_inside_a_running_loop_and_share_one_loop_across_runs():
    barrier, setting = asyncio.Barrier(6), contextvars.ContextVar("setting")

    async def judge(question, answer):
        await asyncio.wait_for(barrier.wait(), 30)
        return setting.get()(question, answer)

    async def cell():
        setting.set(SOUND)
        return run(judge, ITEMS[:2], concurrency=6).unusable

    assert (asyncio.run(cell()), asyncio.run(cell())) == (0, 0)


def test_by_default_a_plain_judge_stays_on_this_thread():
    here = threading.get_ident()
    assert run(lambda q, a: threading.get_ident() == here or None, ITEMS[:1]).unusable == 0


@pytest.mark.parametrize("wrap", [lambda f: f, as_async])
@pytest.mark.parametrize("by_signal", [True, False])
def test_an_interruption_saves_the_calls_under_way(wrap, by_signal, tmp_path, request):
    # A shell's background job starts with this signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    started, finished, path = itertools.count(), [], tmp_path / "run.jsonl"

    def judge(question, answer):
        if next(started) == 50:
            if not by_signal:
                raise KeyboardInterrupt
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        time.sleep(0.005)
        finished.append(answer)
        return SOUND(question, answer)

    with pytest.raises(KeyboardInterrupt):
        run(wrap(judge), ITEMS, path=path, concurrency=8)
    report = suite.score(path)
    assert report.calls == len(finished) >= 50
    assert report.missing > 0


@pytest.mark.parametrize(
    ("error", "attempts"),
    [
        (with_fields(status_code=429), 10),
        (with_fields(response=SimpleNamespace(status_code=503)), 10),
        (type("RateLimitError", (Exception,), {})(), 10),
        (RuntimeError("HTTP 429"), 10),
        (TimeoutError(), 10),
        (ConnectionResetError(), 10),
        (RuntimeError("Who knows"), 3),
        (with_fields(status=400), 1),
        (LookupError("This text is not in the recording."), 1),
    ],
)
def test_a_fault_is_retried_as_often_as_may_help(error, attempts, waits):
    def judge(question, answer):
        if answer == ":":
            raise error
        return SOUND(question, answer)

    assert run(judge, ITEMS[:1]).unusable == 1
    assert len(waits) == attempts - 1
    assert attempts < 10 or 90 < sum(waits) < 95


def test_a_rate_limited_call_waits_its_turn_while_others_get_through(waits):
    refusals, others = itertools.count(), threading.Event()

    def judge(question, answer):
        if answer == ITEMS[0].right and next(refusals) < 12:
            for _ in range(2):  # Once two more have started, one has finished.
                others.clear()
                others.wait(30)
            raise with_fields(status_code=429)
        others.set()
        time.sleep(0.002 * (len(waits) < 12))
        return SOUND(question, answer)

    assert (run(judge, ITEMS, concurrency=2).unusable, len(waits)) == (0, 12)


@pytest.mark.parametrize("concurrency", [1, 16])
@pytest.mark.parametrize(
    "reply", [with_fields(status_code=401), with_fields(), "Refused the key sk-secret"]
)
def test_a_dead_key_stops_the_run_early_with_the_cause(reply, concurrency, waits, tmp_path):
    attempts, path = [], tmp_path / "run.jsonl"

    def judge(question, answer):
        attempts.append(answer)
        if isinstance(reply, Exception):
            raise reply
        return reply

    with pytest.raises(RuntimeError, match=r"the first 1\d attempts .*Refused the key"):
        run(judge, ITEMS, path=path, concurrency=concurrency)
    assert len(attempts) <= 10 + 3 * concurrency
    assert "sk-secret" not in path.read_text()
    assert run(Judge(), ITEMS, path=path).passed


def test_a_broken_compare_or_a_key_that_dies_later_stops_the_run():
    with pytest.raises(RuntimeError, match=r"first 10 attempts to call compare .* 'A'"):
        run(Judge(), ITEMS, compare=lambda question, first, second: "A")
    calls = itertools.count()
    with pytest.raises(RuntimeError, match="last 100 attempts"):
        run(lambda question, answer: next(calls) < 200 or None, ITEMS)
    assert next(calls) == 300


def test_calls_that_always_fail_do_not_stop_a_second_run(tmp_path):
    def judge(question, answer):
        return None if len(answer) > 40 else SOUND(question, answer)

    first, second = (run(judge, ITEMS, path=tmp_path / "run.jsonl") for _ in range(2))
    assert first.unusable == second.unusable > 100


def test_an_exceptions_text_goes_only_to_the_terminal(tmp_path, capsys):
    def judge(question, answer):
        if answer == ":":
            raise with_fields(status_code=403)
        return SOUND(question, answer) if answer else str(with_fields())

    report = run(judge, ITEMS, path=(path := tmp_path / "run.jsonl"))
    assert report.errors["Raised Exception (status 403)"] == 40
    assert capsys.readouterr().err.count("sk-secret") == 2
    kept = [path.read_text(), json.dumps(report.to_dict()), repr(report), report._repr_html_()]
    assert "sk-secret" not in "".join(kept)


def test_progress_shows_only_once_the_run_has_taken_a_while(capsys, monkeypatch):
    for quiet, progress, shown in [(600, True, False), (0, False, False), (0, True, True)]:
        monkeypatch.setattr(_caller, "_QUIET_SECONDS", quiet)
        run(Judge(), ITEMS[:2], progress=progress)
        printed = capsys.readouterr().err
        assert "44/44" in printed if shown else not printed
