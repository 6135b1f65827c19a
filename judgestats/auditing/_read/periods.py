"""Sorts a column of dates, or of batch names, into periods."""

import datetime as dt
import re
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from judgestats._core.inputs import BLANK_WORDS
from judgestats.auditing._read.dates import ORDERS, days_of, parse_day
from judgestats.auditing._read.table import TextColumn, fold

_BATCH = re.compile(r"(?:(\d{4})[- ]?(?=w))?(?:week|wk|w|batch)?[-_ ]?(\d{1,4})")


def read_periods(column: TextColumn, dates: str | None) -> tuple[list[str], NDArray[np.intp]]:
    """The periods' names in order, and each row's period, or -1. Weeks begin on Monday."""
    timed = isinstance(column.series.dtype, pl.Datetime)
    cells = column.series.dt.date() if timed else days_of(column.text)
    texts, codes = TextColumn(column.name, cells, column.rows).coded
    days = {code: day for code, day in enumerate(map(fold, texts)) if day not in BLANK_WORDS}
    if not days:
        raise ValueError(f"Column {column.name!r} holds no dates.")

    def refuse(code: int, problem: str) -> ValueError:
        where = column.where(column.codes[np.argmax(codes == code)])
        return ValueError(f"Column {column.name!r} has {where}, which {problem}")

    if all(map(_BATCH.fullmatch, days.values())):
        places = _batches(days, refuse)
    else:
        found = _dates(days, dates, refuse)
        mondays = {code: date - dt.timedelta(date.weekday()) for code, date in found.items()}
        places = {code: (monday, monday.isoformat()) for code, monday in mondays.items()}
    position = {place: at for at, place in enumerate(sorted({*places.values()}))}
    periods = [position[places[code]] if code in places else -1 for code in range(len(texts))]
    return [name for _, name in position], np.array(periods)[codes]


def _batches(names: dict[int, str], refuse: Any) -> dict[int, tuple[Any, str]]:
    """Numbered periods. Week numbers start again in January."""
    parts = {code: [*map(int, _BATCH.match(name).groups("0"))] for code, name in names.items()}  # type: ignore[union-attr]
    used = [*dict.fromkeys(number for _, number in parts.values())]
    ordered, first = sorted(used), 0
    named = any(year for year, _ in parts.values()) or any("batch" in n for n in names.values())
    if not named and len(used) > 1 and ordered[-1] <= 53:
        gaps, over_new_year = np.diff(ordered), ordered[0] + 52 - ordered[-1]
        turn = ordered.index(used[0])
        if over_new_year <= 2 and turn and used == ordered[turn:] + ordered[:turn]:
            first = used[0]
        elif gaps.max() > 2 * max(over_new_year, 1):
            first = ordered[gaps.argmax() + 1]
            if over_new_year > 2 or gaps.max() < 10:
                code = next(code for code, (_, number) in parts.items() if number == first)
                raise refuse(code, "may be last year's. Write weeks with years, as 2027-W05.")
    return {
        code: ((year, number < first, number), f"{year}-W{number:02}" if year else f"week {number}")
        for code, (year, number) in parts.items()
    }


def _dates(days: dict[int, str], given: Any, refuse: Any) -> dict[int, dt.date]:
    """The one way of reading the column that makes every cell a date."""
    readings = {
        name: {code: parse_day(day, order) for code, day in days.items()}
        for name, order in ORDERS.items()
    }
    whole: dict[str, Any] = {name: r for name, r in readings.items() if all(r.values())}
    asked = [given] if given else ["day-first", "month-first"]
    fitting = [whole[name] for name in asked if name in whole]
    # 27-01-04 and 27-01-11 could be seven years apart, but a week is likelier.
    other = whole.get("year-first")
    if other and all(_span(reading) > _span(other) + 366 for reading in fitting):
        raise refuse(min(days), 'seems to start with the year. If so, say dates="year-first".')
    if not fitting:
        best = max((readings[name] for name in asked), key=lambda r: sum(map(bool, r.values())))
        raise refuse(
            next(code for code, date in best.items() if date is None),
            f"is not a date{f' that is {given}' if given else ''}. Give every row a full date such "
            "as 2027-01-31, or every row a week number.",
        )
    for code in days:
        if fitting[0][code] != fitting[-1][code]:
            raise refuse(
                code,
                'could be day first or month first. Say which, with dates="day-first" or '
                'dates="month-first".',
            )
    return fitting[0]  # type: ignore[no-any-return]


def _span(dates: dict[int, dt.date]) -> int:
    return (max(dates.values()) - min(dates.values())).days
