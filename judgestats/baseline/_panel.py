"""A judge and a panel of people, on the items where the two can be compared."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judgestats._core.coding import BLANK
from judgestats._core.inputs import Column
from judgestats._core.printing import left_out
from judgestats.agreement._ratings import Codes, Ratings, Table, read_table

_HALF_POINT_SCALE = 11  # 0 to 5 in halves can still be matched exactly. Finer scores cannot.


@dataclass(frozen=True)
class Panel:
    """Items with a verdict and two or more labels. The judge's codes are the first column."""

    items: Ratings
    names: list[Any]
    notes: tuple[str, ...]

    @property
    def judge(self) -> Codes:
        """The judge's code for each row."""
        return self.items.codes[:, 0]

    @property
    def people(self) -> Codes:
        """Rows x people of codes."""
        return self.items.codes[:, 1:]

    def rows_of(self, person: int) -> NDArray[np.intp]:
        """The rows that one person labelled."""
        return np.flatnonzero(self.people[:, person] != BLANK)

    def check_labels(self, remedy: str) -> tuple[str, ...]:
        """Refuse to match scores exactly, and note if the judge seems to use other labels."""
        labels = self.items.categories
        if self.items.numeric and len(labels) > _HALF_POINT_SCALE and (labels % 1).any():
            raise ValueError(
                f"judge and ratings have {len(labels):,} different scores, such as "
                f"{labels[labels % 1 != 0][0]:g}, so exact matches mean little. {remedy}"
            )
        if self.items.n and not np.isin(np.unique(self.judge), self.people).any():
            return ("The judge and the people have no label in common. Check their spelling.",)
        return ()


def read_panel(
    judge: Column, ratings: Table, categories: Column | None = None, clusters: Column | None = None
) -> Panel:
    """Code a judge's column together with an items x people table."""
    items = read_table(ratings, categories, clusters, judge=judge)
    labels = (items.codes[:, 1:] != BLANK).sum(axis=1)
    usable = (labels >= 2) & (items.codes[:, 0] != BLANK)
    labelled, paired, used = (int(items.counts @ r) for r in (labels >= 1, labels >= 2, usable))
    notes = left_out(labelled, paired, "have only one person's label")
    notes += left_out(paired, used, "have no verdict from the judge")
    names = ratings if isinstance(ratings, dict) else getattr(ratings, "columns", None)
    names = range(items.codes.shape[1] - 1) if names is None else names
    return Panel(items[usable], list(names), notes)
