"""Two raters' table of counts: kappa's standard errors, and the test that kappa is zero."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from judgestats._core.inputs import Column, Floats, Numeric, Seed, check_count
from judgestats._core.limits import share
from judgestats._core.printing import Printed, Printout, p_value_text
from judgestats.agreement._distances import weighted_distance
from judgestats.agreement._ratings import Ratings, Table, read_columns, why_undefined

MAX_LABELS = 1000  # A table has a cell for every pair of labels.
_MAX_EXACT_ITEMS = 10**7  # SciPy sums the tail term by term, which is slow beyond this.
_SHUFFLES = 3999  # A p-value of 0.05 is then good to about 0.007.
_MAX_SHUFFLED_ITEMS = 2000  # Shuffling more takes over a tenth of a second, and z is close by then.


class KappaErrors(NamedTuple):
    """Kappa, its large-sample standard error, and the one that holds only if kappa is 0."""

    kappa: Numeric
    standard_error: Numeric
    null_standard_error: Numeric


@dataclass(frozen=True, repr=False)
class KappaTest(Printed):
    """The test that two raters agree no more and no less than chance.

    Attributes
    ----------
    kappa, n
        Cohen's kappa, and the number of items that both rated.
    standard_error
        Kappa's large-sample standard error.
    null_standard_error, z
        The standard error if kappa were 0, which is for testing only, and kappa divided by it.
    p_value
        How often unrelated raters with these label counts would give a kappa this far from 0.
    method
        How the p-value was found, or why there is none.
    """

    kappa: float
    n: int
    standard_error: float
    null_standard_error: float
    z: float
    p_value: float
    method: str

    def _printout(self) -> Printout:
        if math.isnan(self.p_value):
            return Printout([f"Kappa cannot be tested. {self.method}"])
        test = f"{p_value_text(self.p_value)} ({self.method}; {self.n:,} labelled items)"
        return Printout([f"Kappa {self.kappa:z.2f} against 0: {test}."])


def kappa_errors(tables: Numeric, distances: Floats | None = None) -> KappaErrors:
    """Fleiss, Cohen and Everitt's (1969) standard errors, for square tables on the last two axes.

    It takes a whole simulation at once. ``distances`` weights each cell's disagreement.

    Examples
    --------
    >>> [round(float(figure), 2) for figure in kappa_errors([[45, 5], [5, 45]])]
    [0.8, 0.06, 0.1]
    """
    counts = np.asarray(tables, float)
    if counts.ndim < 2 or counts.shape[-1] != counts.shape[-2] or not (counts >= 0).all():
        raise ValueError(f"tables is {tables!r:.60}. Give square tables of counts.")
    gaps = 1 - np.eye(counts.shape[-1]) if distances is None else distances

    def total(cells: Floats) -> Numeric:
        return cells.sum(axis=(-2, -1), keepdims=True)

    n = total(counts)
    cells = share(counts, n)
    rows, columns = (share(counts.sum(axis=axis, keepdims=True), n) for axis in (-1, -2))
    chance = total(rows * columns * gaps)
    ratio = share(total(cells * gaps), chance)
    effect = gaps @ columns.swapaxes(-1, -2) + rows.swapaxes(-1, -2) @ gaps - chance
    variances = (
        total(cells * (gaps - ratio * effect) ** 2),
        total(rows * columns * (gaps - effect) ** 2),
    )
    figures = 1 - ratio, *(share(np.sqrt(share(variance, n)), chance) for variance in variances)
    return KappaErrors(*(figure[..., 0, 0][()] for figure in figures))


def kappa_test(
    a: Column,
    b: Column,
    *,
    weights: str | None = None,
    categories: Column | None = None,
    rng: Seed = 0,
) -> KappaTest:
    """Test, two-sided, whether two raters' agreement on independent items differs from chance.

    The p-value is exact for two labels. For more it comes from shuffling one rater's labels, or
    above 2,000 items from ``z``. The options are those of ``cohen_kappa``.

    Examples
    --------
    >>> kappa_test([0] * 34 + [1] * 6, [0] * 30 + [1] * 6 + [0] * 4)
    Kappa 0.22 against 0: p = 0.215 (exact; 40 labelled items).
    """
    return _test(read_columns({}, categories, others={"a": a, "b": b}).rated_by(2), weights, rng)


def kappa_test_from_table(table: Table, *, weights: str | None = None, rng: Seed = 0) -> KappaTest:
    """The same test as ``kappa_test``, from a square table of counts.

    Examples
    --------
    >>> round(kappa_test_from_table([[19, 10], [6, 256]]).z, 2)
    11.53
    """
    return _test(table_items(table), weights, rng)


def table_items(table: Table) -> Ratings:
    """The items that a square table of counts stands for. Its labels are 0, 1 and so on."""
    cells = np.array(table, dtype=object)
    if cells.ndim != 2 or not 0 < cells.shape[0] == cells.shape[1]:
        raise ValueError(
            f"table is {table!r:.60}. Give a square table of counts, with the same labels in the "
            "same order along its rows and its columns."
        )
    if hasattr(table, "index") and hasattr(table, "columns"):
        rows, columns = list(table.index), list(table.columns)
        if rows != columns and set(rows) & set(columns):
            raise ValueError(f"table has rows {rows} but columns {columns}. Make them the same.")
    counts = np.array(
        [check_count(n, f"table{list(at)}") for at, n in np.ndenumerate(cells)], float
    )
    if not counts.any():
        raise ValueError("table holds only zeros. Count the items that both raters labelled.")
    codes = np.argwhere(counts.reshape(cells.shape)).astype(np.int32)
    return Ratings(codes, counts[counts > 0], np.arange(len(cells)))


def cross_table(items: Ratings) -> Floats:
    """The square table of counts, for items with both ratings."""
    if (size := len(items.categories)) > MAX_LABELS:
        raise ValueError(
            f"The raters use {size:,} different labels, too many for a table. For scores, use icc "
            "or krippendorff_alpha."
        )
    cells = np.bincount(items.codes @ [size, 1], items.counts, size**2)
    return cells.reshape(size, size).astype(float)


def _test(items: Ratings, weights: str | None, rng: Seed) -> KappaTest:
    distance, size = weighted_distance(items, weights), len(items.categories)
    if reason := why_undefined(items):
        return KappaTest(math.nan, items.n, math.nan, math.nan, math.nan, math.nan, reason)
    table = cross_table(items)
    gaps = distance.between(*np.ogrid[:size, :size])
    kappa, error, null_error = map(float, kappa_errors(table, gaps))
    used = np.flatnonzero(items.frequencies)
    z = kappa / null_error if null_error > 1e-14 else math.nan
    if math.isnan(z):
        p, method = 1.0, "these label counts allow no other kappa"
    elif len(used) == 2 and items.n <= _MAX_EXACT_ITEMS:
        p, method = _exact_p(table[np.ix_(used, used)]), "exact"
    elif items.n <= _MAX_SHUFFLED_ITEMS:
        p, method = _shuffled_p(items, table, gaps, rng), "by shuffling"
    else:
        p, method = math.erfc(abs(z) / math.sqrt(2)), "normal approximation"
    return KappaTest(kappa, items.n, error, null_error, z, p, method)


def _exact_p(table: Floats) -> float:
    """With the totals fixed, kappa rises in step with one cell, which is hypergeometric."""
    from scipy.stats import hypergeom  # Slow to import.

    cell = hypergeom(*map(int, (table.sum(), table[0].sum(), table[:, 0].sum())))
    centre = table[0].sum() * table[:, 0].sum() / table.sum()
    reach = abs(table[0, 0] - centre) - 1e-6  # Rounding must not leave out an equally far table.
    return min(float(cell.cdf(math.floor(centre - reach)) + cell.sf(math.floor(centre + reach))), 1)


def _shuffled_p(items: Ratings, table: Floats, gaps: Floats, rng: Seed) -> float:
    a, b = np.repeat(items.codes, items.counts.astype(int), axis=0).T
    shuffled = np.random.default_rng(rng).permuted(np.tile(b, (_SHUFFLES, 1)), axis=1)
    expected = table.sum(axis=1) @ gaps @ table.sum(axis=0) / items.n
    seen, drawn = (np.abs(gaps[a, x].sum(axis=-1) - expected) for x in (b, shuffled))
    return float((1 + np.count_nonzero(drawn >= seen - 1e-9)) / (1 + _SHUFFLES))
