"""The calculator: six typed counts in, a corrected rate and a sentence for a report out."""

import re

import numpy as np

from judgestats._core.counts import Counts
from judgestats._core.inputs import Numeric
from judgestats._core.randomness import looks_random
from judgestats.correction import corrected_limits, corrected_notes, target_status
from judgestats.figures.charts import Axis, View, intervals
from judgestats.figures.explorer import Choice, Count, Percent, explorer, first_of, joined, say
from judgestats.figures.theme import CORRECTED, JUDGE
from judgestats.transfer import rogan_gladen_limits, rogan_gladen_notes

_TP = Count("tp", "Checked flags that truly fail", 11)
_FN = Count("fn", "Checked passes that truly fail", 1)
_FIELDS = [
    Count("flagged", "Flagged by the judge", 1122),
    Count("unflagged", "Passed by the judge", 18878),
    Count("fp", "Flags that people checked", 12, includes=_TP),
    Count("tn", "Passes that people checked", 376, includes=_FN),
    _TP,
    _FN,
]
_LABELS = {field.name: f"“{field.label}”" for field in _FIELDS}

# The package's notes speak to someone who writes Python. These turn them into the page's words.
_PAGE_WORDS = {
    r" ?\([^()]*(Python|=)[^()]*\)": "",
    r"use Rogan-Gladen": "choose “They are a separate gold set”",
    r"say so": "choose “At random within each verdict”",
    r"unflagged": "passed",
    r"\blabelled\b": "checked",
    r"has a human label": "was checked",
    r"\bLabel\b": "Check",
    r"\bitem": "output",
    r"The calibration": "The gold set",
    r"Are the labels reversed\?.*": "Are the two columns swapped? A flag must mean a failure.",
}


def _in_page_words(note: str) -> str:
    for pattern, words in _PAGE_WORDS.items():
        note = re.sub(pattern, words, note)
    return note


def _problem(counts: Counts, gold: Numeric) -> Numeric:
    def too_many(checked: Numeric, box: str, judged: str) -> tuple[Numeric, Numeric]:
        size = getattr(counts, judged)
        return ~gold & (checked > size), say(
            f"{_LABELS[box]} is {{:,.0f}}, but {_LABELS[judged]} is only {{:,.0f}}. That count "
            "must include the checked outputs, unless they are a separate gold set.",
            checked,
            size,
        )

    empty = f"{_LABELS['flagged']} and {_LABELS['unflagged']} are both 0. Count the judged outputs."
    return first_of(
        (counts.items == 0, empty),
        too_many(counts.tp + counts.fp, "fp", "flagged"),
        too_many(counts.fn + counts.tn, "tn", "unflagged"),
    )


def corrected(
    counts: Counts, chosen: Numeric, scope: Numeric
) -> tuple[Numeric, Numeric, Numeric, Numeric, Numeric]:
    """The rate, its limits, its notes (each on a new line) and any fault in the counts."""
    gold, by_verdict = chosen == "gold", chosen == "verdict"
    weighted = corrected_limits(counts, (scope == "these") & ~gold, by_verdict)
    value, low, high = (
        np.where(gold, *pair) for pair in zip(rogan_gladen_limits(counts), weighted, strict=True)
    )
    notes = [
        *((gold & applies, note) for applies, note in rogan_gladen_notes(counts)),
        *((~gold & applies, note) for applies, note in corrected_notes(counts, by_verdict)),
        (
            gold & (scope == "these"),
            "A separate gold set can only describe the system, not just these outputs.",
        ),
    ]
    lines = (np.where(applies, f"\n{_in_page_words(note)}", "") for applies, note in notes)
    return value, low, high, joined(*lines), _problem(counts, gold)


def _verdict(low: Numeric, high: Numeric, target: Numeric) -> Numeric:
    status, goal = target_status(low, high, target), say("\nThe target of {:~%} is", target)
    return first_of(
        (status == "met", joined(goal, " met: no part of the interval is above it.")),
        (status == "missed", joined(goal, " missed: the whole interval is above it.")),
        otherwise=joined(
            goal,
            " inside the interval, so it is too early to say. Decide now how many more outputs to "
            "check, check them all, and then look once. Looking again and again until the answer "
            "is welcome is wrong more often than 1 time in 20.",
        ),
    )


@explorer(
    "calculator",
    "What is the real failure rate?",
    *_FIELDS,
    Percent("target", "Target: the highest acceptable rate (%), if any", None, optional=True),
    Choice(
        "chosen",
        "How were the checked outputs chosen?",
        {
            "At random from these outputs": "random",
            "At random within each verdict": "verdict",
            "They are a separate gold set": "gold",
        },
        "random",
    ),
    Choice(
        "scope",
        "What should the rate describe?",
        {"The system that made them": "system", "Only these very outputs": "these"},
        "system",
    ),
    shareable=True,
    onward={"Tell it as a story": "../book/five-minutes.html"},
)
def calculator(chosen: Numeric, scope: Numeric, target: Numeric, **typed: Numeric) -> View:
    counts = Counts(**typed)
    value, low, high, notes, problem = corrected(counts, chosen, scope)
    source = first_of(
        (chosen == "gold", "a separate gold set (Rogan-Gladen)"),
        ((chosen == "verdict") | ~looks_random(counts), "random samples of its flags and passes"),
        otherwise="a random sample of them",
    )
    digits = {"beside": [target], "width": high - low}
    result = say(
        "Corrected with {:,.0f} human labels on {}, the failure rate of {} is {} "
        "(95% interval {:.1%} to {:.1%}).",
        counts.labelled,
        source,
        np.where((scope == "these") & (chosen != "gold"), "these outputs", "the system"),
        # A best guess of zero would be read as a promise.
        np.where(
            (value == 0) & (high > 0),
            say("at most {:.1%}", high, **digits),
            say("{:.1%}", value, width=high - low),
        ),
        low,
        high,
        **digits,
    )
    rows = {
        "The judge says": (JUDGE, counts.judge_rate, None, None),
        "Corrected": (CORRECTED, value, low, high),
    }
    chart = intervals(
        rows,
        Axis("Failure rate"),
        "The judge's rate, and the corrected rate's interval.",
        threshold=(target, say("Target {:~%}", target)),
        reach=1e-6,
    )
    sentence = joined(
        say("The judge flagged {:.1%} of {:,.0f} outputs. ", counts.judge_rate, counts.items),
        np.where(np.isnan(value), "These counts give no corrected rate.", result),
        np.where(np.isnan(value) | np.isnan(target), "", _verdict(low, high, target)),
        notes,
    )
    return View(sentence, chart, problem=problem, unanswered=np.isnan(value))
