"""Agreement when an item can have more than one right label."""

from typing import Any

import numpy as np

from judgestats._core.coding import BLANK
from judgestats._core.estimate import Estimate
from judgestats._core.inputs import Column, Seed, check_paired
from judgestats._core.means import mean_estimate
from judgestats._core.printing import left_out
from judgestats.agreement._ratings import read_columns


def acceptable_agreement(
    judge: Column,
    *acceptable: Column,
    categories: Column | None = None,
    clusters: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> Estimate:
    """How often a person would accept the judge's verdict.

    Generous sets make this easy, so a note gives the score of the best fixed answer.

    Parameters
    ----------
    judge
        The judge's verdict on each item, as numbers or words.
    *acceptable
        A column for each person. Each entry is the set or list of labels that they would accept,
        or one label. A blank or an empty set means that they did not rate the item.
    categories, clusters
        As for ``cohen_kappa``.
    rng
        Has no effect: nothing is drawn at random.

    Examples
    --------
    >>> acceptable = [{"pass"}, {"pass", "fail"}, "fail", "fail"]
    >>> acceptable_agreement(["pass", "fail", "fail", "pass"], acceptable).value
    0.75
    """
    if not acceptable:
        raise ValueError("acceptable is missing. Give a column of sets of labels for each person.")
    people = {f"acceptable column {place}": column for place, column in enumerate(acceptable)}
    check_paired(judge=judge, **people)
    # A set is spread over as many columns as the largest set needs, and then coded like any label.
    columns, owners = {}, []
    for person, (name, column) in enumerate(people.items()):
        entries = column.to_list() if hasattr(column, "to_list") else column
        sets = [_members(entry) for entry in entries]
        for place in range(max(1, *map(len, sets))):
            labels = [members[place] if place < len(members) else None for members in sets]
            columns[f"{name}, label {place}"] = labels
            owners.append(person)
    items = read_columns({"judge": judge}, categories, clusters, columns, needed=1)
    labelled = items[(items.codes[:, 1:] != BLANK).any(axis=1)]
    items = labelled[labelled.codes[:, 0] != BLANK]
    by_person = [items.codes[:, 1:][:, np.equal(owners, p)] for p in range(len(people))]
    raters = sum((codes != BLANK).any(axis=1) for codes in by_person)

    def accepted(verdicts: Any) -> Any:
        return sum((verdicts == codes.T).any(axis=0) for codes in by_person) / raters

    notes = left_out(labelled.n, items.n, "have no verdict from the judge")
    if items.n:
        uses = np.bincount(items.codes[:, 1:].ravel() + 1)[1:]
        fixed = {code: items.counts @ accepted(code) / items.n for code in np.flatnonzero(uses)}
        best = max(fixed, key=fixed.__getitem__)
        label = items.categories.tolist()[best]
        notes += (f"Always answering {label!r} would score {fixed[best]:.1%}.",)
    else:
        notes += ("No item has both a verdict and a label.",)
    shares = accepted(items.codes[:, 0])
    return mean_estimate(shares, "Verdicts accepted", confidence_level, **items.design, notes=notes)


def _members(entry: Any) -> list[Any]:
    if isinstance(entry, set | frozenset):
        return sorted(entry, key=str)  # A set's own order changes from one process to the next.
    return list(entry) if isinstance(entry, list | tuple | np.ndarray) else [entry]
