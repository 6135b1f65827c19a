"""Dates as people write them. dateutil reads each distinct day, once."""

import datetime as dt
import re
from itertools import takewhile

import polars as pl

from judgestats._core.inputs import BLANK_WORDS

ORDERS = {"day-first": "dmy", "month-first": "mdy", "year-first": "ymd"}
_TIME = r"(?i)t?\d{1,2}:\d\d(:\d\d([.,]\d+)?)?(\s?[ap]m)?\s?(z|[+-]\d\d(:?\d\d)?\b)?|\b(utc|gmt)\b"
_SPREADSHEET_1970, _LONGEST = 25_569, 80


def days_of(text: pl.Series) -> pl.Series:
    """Each cell's day, as text. A million times of day become a few days to parse."""
    seconds = text.str.extract(r"^(\d{10})(?:\d{3}){0,3}(?:\.\d+)?$").cast(pl.Int64, strict=False)
    serial = text.str.extract(r"^([3-7]\d{4})(?:[.,]\d+)?$").cast(pl.Int64, strict=False)
    counted = (seconds // 86_400).fill_null(serial - _SPREADSHEET_1970).cast(pl.Date)
    return counted.cast(pl.String).fill_null(text.str.replace_all(_TIME, " "))


def in_time_order(text: pl.Series) -> pl.Series:
    """Numbers that sort as the cells' dates and times do, or nulls if any cell is no date."""
    days = days_of(text.str.head(_LONGEST))
    known = [day for day in days.unique().drop_nulls() if day.lower() not in BLANK_WORDS]
    for order in ORDERS.values():
        dates = [*takewhile(bool, (parse_day(day, order) for day in known))]
        if len(dates) == len(known):
            clock = text.str.extract(r"(\d?\d:\d\d(:\d\d)?)").str.replace_all(":", "", literal=True)
            day = days.replace_strict(known, pl.Series(dates, dtype=pl.Date), default=None)
            return day.cast(pl.Float64) * 1e6 + clock.cast(pl.Float64, strict=False).fill_null(0)
    return text.clear(len(text)).cast(pl.Float64)


def parse_day(text: str, order: str) -> dt.date | None:
    """The date, if the text is a whole one with its parts in this order, such as "dmy"."""
    from dateutil import parser

    text = re.sub(r"(?<=\d)\s*[年月日년월일.]\s*", " ", text)
    order = "ymd" if re.match(r"\D*\d{4}", text) else order
    try:
        # The parser fills in missing parts from a default, so two defaults expose a partial date.
        (date,) = {
            parser.parse(
                text,
                default=dt.datetime(2000 + n, n, n),
                ignoretz=True,
                dayfirst=order == "dmy",
                yearfirst=order == "ymd",
            ).date()
            for n in (1, 3)
        }
    except (ValueError, OverflowError):
        return None
    # It also swaps the parts of a date that does not fit the order.
    numbers = dict(zip(order, map(int, re.findall(r"\d+", text)), strict=False))
    swapped = len(numbers) == 3 and (numbers["d"], numbers["m"]) != (date.day, date.month)
    return None if swapped else date
