"""A report's first screen in words, shared by the page, the slide and the texts."""

import math
import re
from functools import cached_property
from typing import NamedTuple

from judgestats._core.estimate import Estimate
from judgestats._core.numbers import figure
from judgestats._survey.rates import GOLD_SETS
from judgestats.auditing._decide import gate, status_of, subject
from judgestats.auditing._estimate.findings import DEFAULTS, Findings
from judgestats.auditing._options import CHOICES
from judgestats.auditing._render.view import View
from judgestats.correction import MET, MISSED, TOO_EARLY

SIGNS = {MET: "✓", MISSED: "✗", TOO_EARLY: "?"}
_AGAIN = "Check again when the judge, its instructions or the product changes."


class Verdict(NamedTuple):
    """A verdict's status, which sets its look, and its words."""

    status: str
    text: str


class Summary(View):
    """What a stakeholder reads."""

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """On the target, and on the comparison."""
        verdicts, compared = [], self.findings["comparison"]
        if self.bar is not None:
            whose = f" for {self.pair[0]['name']}" if compared else ""
            side = "or less" if self.verb == "fail" else "or more"
            status = self.findings["target"]["status"]
            verdicts.append(
                Verdict(status, f"Target of {self.typed(self.bar)} {side}{whose}: {status}")
            )
        if compared:
            b, a = (part["name"] for part in self.pair)
            better = compared["better"] and self.named(compared["better"])
            status = TOO_EARLY if better is None else MET if better == b else MISSED
            text = f"{better} is better" if better else f"No clear winner between {a} and {b}"
            if "margin" in compared:
                by = (
                    figure(100 * compared["margin"], "~f")
                    + " point"
                    + "s" * (compared["margin"] != 0.01)
                )
                by = by if self.is_rate else self.typed(compared["margin"])
                status = compared["status"]
                limit = f"at most {by} worse than {a}" if compared["margin"] else f"as good as {a}"
                text = {
                    MET: f"{b} is better than {a}" if better == b else f"{b} is no worse than {a}",
                    MISSED: f"{b} is worse than {a}",
                    TOO_EARLY: f"Too early to say that {b} is {limit}",
                }[status]
                if compared["margin"] and better != b and status != TOO_EARLY:
                    text += f", {'give or take' if status == MET else 'by over'} {by}"
            verdicts.append(Verdict(status, text))
        return verdicts

    @cached_property
    def headline(self) -> str:
        """The number."""
        recent, rate = self.findings["recent"], self.estimate(self.part)
        value, low, high = self.figures(self.part)
        if self.pair:
            (b, a), theirs = (part["name"] for part in self.pair), self.figures(self.pair[1])[0]
            verb = self.verb + ("es" if self.verb == "pass" else "s")
            known = [value != "undefined", theirs != "undefined"]
            text = f"{b} {verb} {value}" if known[0] else f"{b} has no figure yet"
            text += f" since {recent['since']}" if recent else ""
            text += (f", {a} {verb + ' ' if not known[0] else ''}{theirs}") if known[1] else ""
            text += f", and {a} has no figure yet" * (known == [True, False])
            return text
        if math.isnan(rate.value):
            name = "mean" if not self.is_rate else f"{self.verb.replace('fail', 'failure')} rate"
            text = f"there is no corrected {name} yet"
        elif not self.is_rate:
            ends = " to ".join(map(self.typed, self.findings["scale"]))
            text = f"outputs average {'about ' * (rate.width > 0)}{value}, on a scale of {ends}"
        else:
            # A sample with no failures in it shows a ceiling, not a rate of zero.
            amounts = {0: f"at most {high}", 1: f"at least {low}"} if rate.width < 1 else {}
            amount = amounts.get(rate.value, f"about {value}") if rate.width else value  # type: ignore[call-overload]
            text = f"{amount} of {'these ' * self.findings['finite']}{self.noun} {self.verb}"
            if self.findings["any_fails"]:
                text += f" {'every' if self.verb == 'pass' else 'some'} {self.by}"
        text = f"since {recent['since']}, {text}" if recent else text
        return text[0].upper() + text[1:]

    @property
    def noun(self) -> str:
        """What is counted. Where slices share ids, a row is not an output."""
        return (
            "rows" if self.latest.get("any_slice") and not self.findings["any_fails"] else "outputs"
        )

    @cached_property
    def span(self) -> str:
        """The range, and whose opinion the number is."""
        rate, (_, low, high) = self.estimate(self.part), self.figures(self.part)
        if self.pair:
            return self._gap()
        if math.isnan(rate.value):
            return f"It could be anywhere from {low} to {high}."
        if rate.width == 0:
            return "That is what the reviewers found. They checked every one."
        if self._all_read:
            return (
                "That is what the reviewers found in all of them. The rate of the process that "
                f"made them is very likely between {low} and {high} ({self._level})."
            ).replace("rate", "rate" if self.is_rate else "mean")
        return (
            "That is what the reviewers would find if they read them all: very likely between "
            f"{low} and {high} ({self._level})."
        )

    @property
    def _all_read(self) -> bool:
        return bool(self.findings["labelled"] == self.findings["items"])

    @property
    def _level(self) -> str:
        level = f"a {figure(self.estimate(self.part).confidence_level, '~%')} range"
        widened = self.findings["looks"] > 1 and (self.bar is not None or self.pair)
        return level + f", widened for look {self.findings['looks']}" * bool(widened)

    def _gap(self) -> str:
        compared = self.findings["comparison"]
        gap, (b, a) = Estimate.from_dict(compared["difference"]), (p["name"] for p in self.pair)
        if math.isnan(gap.value):
            return "People must check outputs of both, since the judge may err differently on each."
        scale, unit, shown = (100, " points", ".1f") if self.is_rate else (1, "", ".2f")
        marks = [scale * compared.get("margin", 0)]
        # From here on, a gap above zero means that the second is better.
        least, most = sorted((-scale if self.is_rate else scale) * x for x in (gap.low, gap.high))
        small, large = (figure(abs(x), shown, beside=marks) for x in (least, most))
        if least < 0 < most:
            text = f"anywhere from {small}{unit} worse than {a} to {large} better"
        elif most > 0:
            text = f"{small} to {large}{unit} better than {a}"
        else:
            text = f"{large} to {small}{unit} worse than {a}"
        return f"By what the reviewers would find, {b} is very likely {text} ({self._level})."

    @cached_property
    def why(self) -> str:
        """The same steps in a sentence."""
        if not self.bridge:
            return ""
        first, *moves, last = self.bridge
        parts = [
            f"{'plus' if move.text[0] == '+' else 'less'} {move.text[1:]}"
            f"{' points' * (self.is_rate and move is moves[0])} "
            f"{'of' if move.label in ('False alarms', 'Misses') else 'for'} {move.label.lower()}"
            for move in moves
        ]
        whose = f"For {self.pair[0]['name']}, the" if self.pair else "The"
        which = "first judge's" if self.findings["judges"] else "judge's"
        return f"{whose} {which} {first.text}, {', '.join(parts)}, makes {last.text}."

    @cached_property
    def next_step(self) -> str:
        """What to do now. It must be safe to follow with or without our sheets."""
        findings, rate = self.findings, self.estimate(self.part)
        status = gate(findings) or (self.verdicts[0].status if self.verdicts else None)
        if any(math.isnan(self.estimate(part).value) for part in self.pair or [self.part]):
            return "Have people check a random sample of the judge's flags and of its passes."
        if status == MISSED:
            return "Read the failures that people confirmed, fix their causes, and audit afresh."
        if findings["skipped"] and status != MET:
            return (
                f"Have people check the {findings['skipped']:,} rows that were left blank within "
                "the block of labels. The hard ones are the likeliest to be skipped."
            )
        if self._all_read and rate.width and status != MET:
            return "Every output has been checked. To narrow the range, collect more outputs."
        if status == TOO_EARLY and rate.width:
            batch = findings["next_batch"]
            amount = "a set number of further outputs"
            if more := (findings["comparison"] or {}).get("labels_to_add"):
                amount = f"both systems on about {more // 2:,} further inputs"
            elif batch and "flagged" in batch:
                flags, passes = batch["flagged"], batch["labels"] - batch["flagged"]
                amount = f"{flags:,} more flagged and {passes:,} passed outputs"
            elif batch:
                amount = f"another {batch['labels']:,} outputs"
            return (
                f"Have people check {amount}, drawn at random. Then audit again as look "
                f"{findings['looks'] + 1}, which widens the range so that trying again stays fair."
            )
        if findings["recent"] or self._alarms:
            return "Something changed. Find out what, and keep checking a sample every week."
        if status == MET or rate.width == 0:
            return f"No more checks are needed for now. {_AGAIN}"
        if plan := findings["next_labels"]:
            return (
                f"To halve the range, have people check another {plan['flagged']:,} flagged and "
                f"{plan['unflagged']:,} passed outputs, drawn at random."
            )
        return "To narrow the range, have people check more outputs, drawn at random."

    @property
    def _alarms(self) -> list[str]:
        return [k for k in ("judge", "product", "flags") if (self.findings["drift"] or {}).get(k)]

    @cached_property
    def remarks(self) -> list[str]:
        """What was done about the sample, and further findings that belong on the first screen."""
        findings, remarks = self.findings, self._drift()
        if outputs := self.latest.get("any_slice"):
            rate = self.estimate(outputs)
            some = f"{'every' if self.verb == 'pass' else 'at least one'} {self.by}"
            found = f"{rate.brief()} {self.verb} {some}"
            if math.isnan(rate.value):
                found = f"too few were checked whole to say how many {self.verb} {some}"
            remarks.append(
                f"Each of the {self.latest['items']:,} rows is one {outputs['id']} on one "
                f"{self.by}. Counting each {outputs['id']} once, there are {outputs['items']:,}, "
                f"and {found}."
            )
        # A change moves the number of flags, and with it the share of them that were checked.
        changed = findings["recent"] and findings["provenance"].get("period")
        if names := [name for name in findings["weighted_by"] if name != changed]:
            remarks.append(f"Checks fell unevenly by {' and '.join(names)}, so they are weighted.")
        if name := findings["clustered_by"]:
            remarks.append(f"Rows go together by {name}, and the range allows for that.")
        if (judges := findings["judges"]) and not self._all_read:
            remarks.append(f"The corrected figure draws on {len(judges)} judges together.")
        if self.is_rate and "corrected_mean" in self.part:
            mean = Estimate.from_dict(self.part["corrected_mean"]).brief()
            below = figure(findings["fail_below"], "~f")
            remarks.append(f"A score under {below} fails. The corrected mean score is {mean}.")
        return remarks

    def _drift(self) -> list[str]:
        drift, recent, alarms = self.findings["drift"], self.findings["recent"], self._alarms
        if not drift:
            return []
        checked = sum(
            week["tp"] + week["fp"] + week["fn"] + week["tn"] > 0 for week in drift["weeks"]
        )
        if not alarms:
            if checked < 2:
                return ["Fewer than two weeks have labels, so nothing could be checked for drift."]
            return [f"Over {len(drift['weeks'])} weeks, the checks show no clear change."]
        causes = " and ".join(f"the {name}" for name in alarms if name != "flags")
        week = recent["since"] if recent else min(drift[name]["week"] for name in alarms)
        text = f"By the checks, {causes} changed. "
        if not causes:
            text = f"The judge's number moved in {week}, and the checks cannot yet say why. "
        if not recent:
            return [f"{text}The figure above blends the weeks before and after {week}."]
        before, now = self.estimate({"corrected_rate": recent["before"]}), self.estimate(self.part)
        if math.isnan(now.value - before.value) or self.findings["any_fails"]:
            return [f"{text}Earlier weeks are left out."]
        if "product" not in alarms and now.low <= before.high and before.low <= now.high:
            # Neither the checks nor the ranges show a move, so none is claimed.
            return [f"{text}Before {week}, the rate was {before.brief()}."]
        move = figure(100 * abs(now.value - before.value), ".1f")
        direction = "up" if now.value > before.value else "down"
        return [
            f"{text}The rate is {direction} {move} points, from {before.brief()} before {week}."
        ]

    @cached_property
    def warnings(self) -> list[str]:
        """What to know before quoting the number."""
        findings, notes = self.findings, []
        if ungraded := findings["no_verdict"]:
            note = f"The judge gave no verdict on {ungraded['count']:,} of the outputs."
            note += " The range allows for that."
            if ungraded["labelled"]:
                note += f" People checked {ungraded['labelled']:,} of those."
            if ungraded["if_all_pass"] is not None and ungraded["labelled"] < ungraded["count"]:
                fine, bad = (
                    figure(self.turned(ungraded[k])) for k in ("if_all_pass", "if_all_fail")
                )
                note += (
                    f" The rate would be {fine} if the unchecked ones are all fine, and {bad} if "
                    "they all fail."
                )
            notes.append(note)
        return notes + findings["notes"] + (findings["drift"] or {}).get("notes", [])  # type: ignore[no-any-return]

    @cached_property
    def assumed(self) -> str:
        """What the number rests on."""
        findings, latest = self.findings, self.latest
        since = f" since {latest['since']}" if findings["recent"] else ""
        gold = " The judge is taken to err on the rest as it does on those."
        scope = (
            "only these very outputs" if findings["finite"] else "the process that made the outputs"
        )
        how = CHOICES[findings["chosen"]] + ", within groups" * bool(findings["weighted_by"])
        checked = (
            f"People checked {latest['labelled']:,} of {latest['items']:,} {self.noun}{since}, "
            f"taken to have been chosen {how}.{gold * (findings['chosen'] in GOLD_SETS)} "
            "Hand-picked ones would void the result."
        )
        if self._all_read:
            checked = f"People checked all {findings['items']:,} {self.noun}."
        return f"{checked} Their verdicts count as the truth. The figure describes {scope}."


def summarise(findings: Findings) -> Summary:
    """The summary of findings in today's format, or an earlier one."""
    if findings["format_version"] == 1:
        findings = _from_version_1(findings)
    return Summary(DEFAULTS | findings)


def _from_version_1(saved: Findings) -> Findings:
    # Its notes on joined labels listed ids, and its target was judged on all systems together.
    notes = [
        re.sub(r"^(Labels (left out|given twice).*?): .*", r"\1.", n, flags=re.S)
        for n in saved["notes"]
    ]
    findings = DEFAULTS | saved | {"notes": notes}
    if (ppv := saved["quality"]["ppv"]["value"]) is not None:
        findings["false_alarms"] = saved["judge_rate"]["value"] * (1 - ppv)
    if target := saved["target"]:
        findings["target"] = target | {"status": status_of(subject(findings), target["rate"])}
    return findings
