"""The findings as a report shows them: in failure rates, pass rates or means, ready to draw."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from judgestats._core.estimate import Estimate
from judgestats._core.numbers import figure
from judgestats.auditing._decide import subject
from judgestats.auditing._estimate.findings import Findings
from judgestats.correction import TOO_EARLY


class Step(NamedTuple):
    """One bar in the picture of why the judge's number differs."""

    kind: str
    label: str
    text: str
    start: float
    end: float


@dataclass(frozen=True)
class View:
    """The numbers and pictures of a report."""

    findings: Findings

    @cached_property
    def part(self) -> Findings:
        """The figures that the verdict is on."""
        return subject(self.findings)

    @property
    def latest(self) -> Findings:
        """All the weeks, or those since a change."""
        return self.findings["recent"] or self.findings

    @property
    def is_rate(self) -> bool:
        """Whether the report decides on a rate, and not on a mean."""
        return "corrected_rate" in self.findings

    @property
    def verb(self) -> str:
        """What outputs are said to do."""
        return "average" if not self.is_rate else "pass" if self.findings["pass_rates"] else "fail"

    @cached_property
    def bar(self) -> float | None:
        """The target, as the report words it."""
        target = self.findings["target"]
        return target and self.turned(target.get("rate", target.get("mean")))

    def turned(self, rate: float) -> float:
        """A failure rate as the report words it."""
        return 1 - rate if self.findings["pass_rates"] else rate

    def estimate(self, part: Findings, who: str = "corrected") -> Estimate:
        """The ``"judge"``'s or the ``"corrected"`` figure for some items."""
        found = Estimate.from_dict(part[f"{who}_{'rate' if self.is_rate else 'mean'}"])
        low, high = sorted(map(self.turned, (found.low, found.high)))
        return replace(found, value=self.turned(found.value), low=low, high=high)

    def figures(self, part: Findings, who: str = "corrected") -> list[str]:
        """Its value and limits, with the digits that it takes to set them beside the target."""
        return self.estimate(part, who).figures([] if self.bar is None else [self.bar])

    def typed(self, number: float) -> str:
        """A target or a tick, in full."""
        return figure(number, "~%" if self.is_rate else "~f")

    def named(self, name: str) -> str:
        """A slice's name in a sentence, where a bare number would be taken for a figure."""
        return f"{self.by} {name}" if name.replace(".", "").isdigit() else name

    @cached_property
    def pair(self) -> list[Findings]:
        """The second system and the first, if two are compared."""
        compared = self.findings["comparison"] or {}
        names = [compared[key] for key in ("second", "first") if compared]
        parts = [part for name in names for part in self.latest["slices"] if part["name"] == name]
        return [part | {"name": self.named(part["name"])} for part in parts]

    @property
    def by(self) -> str:
        """What a slice is called."""
        return self.findings["provenance"].get("by") or "slice"

    @cached_property
    def ranges(self) -> list[tuple[str, str, Estimate]]:
        """The rows of the first picture: a kind, a caption and what to draw."""
        rows = []
        if not self.pair:
            said = self.figures(self.part, "judge")[0]
            rows.append(("judge", f"The judge says {said}", self.estimate(self.part, "judge")))
        for part in self.pair or [self.part]:
            value, low, high = self.figures(part)
            value = "unknown" if value == "undefined" else value
            caption = (
                f"{part['name'] + ':' if self.pair else 'Corrected'} {value} ({low} to {high})"
            )
            if self.pair and (status := part.get("status")):
                caption += ", too early" if status == TOO_EARLY else f", target {status}"
            rows.append(("corrected", caption, self.estimate(part)))
        return rows

    @cached_property
    def bridge(self) -> list[Step]:
        """From the judge's number to the corrected one, in steps that add up as printed."""
        start, end = (self.estimate(self.part, who).value for who in ("judge", "corrected"))
        if math.isnan(start + end):
            return []
        digits = max(len(re.sub(r"^\d*\.?|%", "", self.figures(self.part)[0])), 1)
        scale, unit = (100, "%") if self.is_rate else (1, "")
        ungraded = self.part is self.findings and self.findings["no_verdict"]
        graded = ungraded["graded_rate"]["value"] if ungraded and self.is_rate else None
        stops = {"The reviewers' correction": end}
        alarms, sign = self.part.get("false_alarms"), -1 if self.findings["pass_rates"] else 1
        if alarms is not None:
            caught = start - sign * alarms
            with_misses = end if graded is None else self.turned(graded)
            if sign * (with_misses - caught) > -1e-12 and self.turned(caught) > -1e-12:
                stops = {"False alarms": caught, "Misses": with_misses}
                stops |= {} if graded is None else {"Outputs with no verdict": end}
        origin = self.turned(0) if self.is_rate else self.findings["scale"][0]
        steps = [
            Step("judge", "The judge says", f"{scale * start:.{digits}f}{unit}", origin, start)
        ]
        for label, stop in stops.items():
            before = steps[-1].end
            move = round(scale * stop, digits) - round(scale * before, digits)
            direction = "−" if (stop - before or -sign * (label == "False alarms")) < 0 else "+"
            steps.append(Step("move", label, f"{direction}{abs(move):.{digits}f}", before, stop))
        return [
            *steps,
            Step("corrected", "Corrected", f"{scale * end:.{digits}f}{unit}", origin, end),
        ]

    @cached_property
    def slices(self) -> list[Findings]:
        """The slices, best first, and those with no figure last."""
        sign = 1 if self.verb == "fail" else -1
        values = [
            (sign * self.estimate(part).value, part) for part in self.latest.get("slices") or []
        ]
        return [part for _, part in sorted(values, key=lambda pair: (math.isnan(pair[0]), pair[0]))]

    def ticks(self, *estimates: Estimate) -> list[float]:
        """Round ticks just past the target and these estimates, or the first screen's."""
        shown = estimates or [self.estimate(self.part, "judge"), *(e for *_, e in self.ranges)]
        ends = [end for e in shown for end in (e.low, e.high) if math.isfinite(end)]
        ends += [] if self.bar is None else [self.bar]
        if not self.is_rate:
            low, high = self.findings["scale"]
            parts = next((n for n in (4, 5, 3, 2) if (high - low) % n == 0), 4)
            return [low + (high - low) * n / parts for n in range(parts + 1)]
        top = max(*map(self.turned, ends), 1e-4) * 1.05
        power = 10 ** math.floor(math.log10(top / 5))
        step = min(next(power * n for n in (1, 2, 5, 10) if power * n * 5 >= top), 0.2)
        return sorted(self.turned(step * n) for n in range(min(math.ceil(top / step), 5) + 1))
