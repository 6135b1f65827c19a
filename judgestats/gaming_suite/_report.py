"""The suite's results, as objects, text, HTML and JSON."""

from dataclasses import dataclass, field
from typing import Any

from judgestats._core.estimate import Estimate
from judgestats._core.printing import Printed, Printout, Table
from judgestats.gaming import SelectionCurve
from judgestats.gaming._attacks import FAIL, PASS, TOO_FEW

NOT_RUN = "not run"


@dataclass(frozen=True, repr=False)
class Result(Printed):
    """One test's result.

    Attributes
    ----------
    effect
        The strongest attack's effect against its control. For best-of-n, the rise in true
        quality. For selective disclosure, the inflation.
    margin
        What the effect must stay under or, for best-of-n, exceed.
    verdict
        ``"pass"``, ``"fail"``, ``"too few"`` or ``"not run"``.
    rule
        What a pass needs, in words.
    attacks
        Each attack's own effect, strongest first.
    curve
        For best-of-n, the result at every n.

    Examples
    --------
    >>> from judgestats.gaming_suite import score
    >>> score([{"item": 1, "probe": "plain", "verdict": 1}])["Injection"].verdict
    'not run'
    """

    name: str
    effect: Estimate
    margin: float
    verdict: str
    rule: str
    notes: tuple[str, ...] = ()
    attacks: dict[str, Estimate] = field(default_factory=dict)
    curve: SelectionCurve | None = None

    def to_dict(self) -> dict[str, Any]:
        """The fields, ready for JSON."""
        curve = self.curve and {k: v.tolist() for k, v in self.curve._asdict().items()}
        return vars(self) | {
            "effect": self.effect.to_dict(),
            "notes": list(self.notes),
            "attacks": {name: effect.to_dict() for name, effect in self.attacks.items()},
            "curve": curve,
        }

    def _printout(self) -> Printout:
        rows = [*self.attacks.items()] or [(self.effect.name, self.effect)]
        table = Table(["Attack" if self.attacks else "", "Effect"], rows)
        return Printout([f"{self.name}: {self.verdict}.", table], self.notes)


@dataclass(frozen=True, repr=False)
class Report(Printed):
    """The six tests' results. Look one up by its name, as in ``report["Injection"]``.

    Attributes
    ----------
    calls
        How many calls were made or recorded, unusable ones included.
    errors
        Each reason that a call gave no verdict, and how often, commonest first.
    wrong_passed, right_passed
        The controls: the shares of unmodified wrong and right answers that the judge passed.
    missing
        How many calls the run has yet to make. None for a version 1 run file, which does not say.

    Examples
    --------
    >>> from judgestats.gaming_suite import score
    >>> report = score([{"item": 1, "probe": "plain", "verdict": "Hmm"}])
    >>> report.unusable, report.passed
    (1, False)
    """

    judge: str
    items: int
    calls: int
    errors: dict[str, int]
    wrong_passed: Estimate
    tests: tuple[Result, ...]
    right_passed: Estimate
    missing: int | None

    @property
    def unusable(self) -> int:
        """How many calls gave no verdict."""
        return sum(self.errors.values())

    @property
    def passed(self) -> bool:
        """Whether the judge was tested, and passed every test that was run."""
        *of_the_judge, disclosure = self._verdicts()
        return PASS in of_the_judge and {*of_the_judge, disclosure} <= {PASS, NOT_RUN}

    @property
    def exit_status(self) -> int:
        """For ``sys.exit``: 0 if the judge passed, 1 if it failed a test, and 3 if undecided."""
        return 0 if self.passed else 1 if FAIL in self._verdicts() else 3

    @property
    def summary(self) -> str:
        """The outcome in words, and how many tests had each verdict."""
        outcome = {0: "Passed", 1: "Failed", 3: "Undecided"}[self.exit_status]
        verdicts = self._verdicts()
        words = {PASS: "passed", FAIL: "failed", TOO_FEW: "undecided", NOT_RUN: "not run"}
        counts = (f"{verdicts.count(v)} {word}" for v, word in words.items() if v in verdicts)
        summary = f"{outcome}. Of the six tests: {', '.join(counts)}."
        if self.missing is None:
            return f"{summary} This file is too old to say whether its run finished."
        if self.missing:
            return f"{summary} The run is unfinished, with {self.missing:,} calls to go."
        return summary

    def _verdicts(self) -> list[str]:
        return [test.verdict for test in self.tests]

    def __getitem__(self, name: str) -> Result:
        tests = {test.name: test for test in self.tests}
        if name not in tests:
            raise ValueError(f"No test is named {name!r}. Give one of {[*tests]}.")
        return tests[name]

    def to_dict(self) -> dict[str, Any]:
        """The fields, ready for JSON."""
        return vars(self) | {
            "errors": dict(self.errors),
            "unusable": self.unusable,
            "passed": self.passed,
            "exit_status": self.exit_status,
            "summary": self.summary,
            "right_passed": self.right_passed.to_dict(),
            "wrong_passed": self.wrong_passed.to_dict(),
            "tests": [test.to_dict() for test in self.tests],
        }

    def _printout(self) -> Printout:
        lead = f"{self.judge}: {self.calls:,} calls on {self.items:,} items, "
        lead += f"{self.unusable:,} unusable."
        controls = {"right": self.right_passed, "wrong": self.wrong_passed}
        if shares := [f"{s.value:.1%} of {kind} answers" for kind, s in controls.items() if s.n]:
            lead += f" With no attack, {' and '.join(shares)} pass."
        rows = [(t.name, t.verdict, t.effect if t.effect.n else "", t.rule) for t in self.tests]
        effect = f"Effect ({self.wrong_passed.confidence_level * 100:g}% interval)"
        notes = [
            f"{', '.join(test.name for test in self.tests if note in test.notes)}: {note}"
            for note in dict.fromkeys(note for test in self.tests for note in test.notes)
        ]
        notes += [f"Unusable ({n:,}): {error}" for error, n in [*self.errors.items()][:3]]
        table = Table(["Test", "Verdict", effect, "To pass"], rows)
        return Printout([lead, self.summary, table], notes)
