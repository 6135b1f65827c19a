"""The five-minute page: an audit told step by step. Every number and sentence is made here.

``_story.js`` reads the counts from the page's address, replays this, and moves the dots.
"""

import json
from html import escape
from importlib.resources import files
from typing import Any

import numpy as np

from judgestats._core.counts import Counts
from judgestats._core.inputs import Numeric
from judgestats._core.limits import share
from judgestats._core.randomness import looks_random
from judgestats.correction import target_status
from judgestats.figures._calculator import calculator, corrected
from judgestats.figures.explorer import Choice, Explorer, _assets, first_of, joined, say
from judgestats.figures.theme import CORRECTED, JUDGE

MOST_DOTS = 1000
_EXAMPLE = Counts(flagged=120, unflagged=880, tp=14, fp=10, fn=4, tn=172)


def _whole(value: Numeric) -> Numeric:
    return np.floor(value + 0.5)


def _mistakes(counts: Counts, value: Numeric, gold: Numeric) -> tuple[Numeric, Numeric]:
    """The false alarms and misses among all answers, which take the flags to the corrected rate."""
    bad, found = value * counts.items, counts.tp + counts.fn
    missed = share(counts.fn, counts.fn + counts.tn, empty=share(found, counts.labelled))
    misses = np.where(gold, bad * share(counts.fn, found), counts.unflagged * missed)
    misses = np.clip(_whole(misses), _whole(bad) - counts.flagged, counts.unflagged)
    return np.clip(counts.flagged + misses - _whole(bad), 0, counts.flagged), misses


def _dots(counts: Counts, alarms: Numeric, misses: Numeric, gold: Numeric) -> dict[str, Numeric]:
    total = np.minimum(counts.items, MOST_DOTS)

    def scaled(count: Numeric) -> Numeric:
        return np.maximum(_whole(count * total / counts.items), np.minimum(count, 1))

    flagged = np.minimum(scaled(counts.flagged), total - np.minimum(counts.unflagged, 1))
    checked = {cell: scaled(getattr(counts, cell)) * ~gold for cell in ("tp", "fp", "fn", "tn")}
    # Without an estimate, only the mistakes that people saw are known.
    alarms = np.minimum(np.where(np.isnan(alarms), checked["fp"], scaled(alarms)), flagged)
    misses = np.minimum(np.where(np.isnan(misses), checked["fn"], scaled(misses)), total - flagged)
    return {"total": total, "flagged": flagged, "alarms": alarms, "misses": misses, **checked}


def _checks(counts: Counts, chosen: Numeric) -> Numeric:
    sample = say(
        "People read {:,.0f} of the answers, drawn at random{}.\n"
        "Of the flags, they checked {:,.0f} and found {:,.0f} really bad. "
        "Of those that the judge passed, they checked {:,.0f} and found {:,.0f} bad.",
        counts.labelled,
        np.where((chosen == "verdict") | ~looks_random(counts), " from each pile", ""),
        counts.tp + counts.fp,
        counts.tp,
        counts.fn + counts.tn,
        counts.fn,
    )
    separate = say(
        "People tested the judge on a separate set of {:,.0f} answers.\nIt flagged {:,.0f} of "
        "the {:,.0f} bad ones, and {:,.0f} of the {:,.0f} good ones. What follows assumes that it "
        "errs just as often here.",
        counts.labelled,
        counts.tp,
        counts.tp + counts.fn,
        counts.fp,
        counts.fp + counts.tn,
    )
    return np.where(chosen == "gold", separate, sample)


def _scaled_up(size: Numeric, pile: str, estimate: Numeric, unread: Numeric) -> Numeric:
    basis = np.where(
        unread, "Nobody checked this pile, so this is only a guess:", "Going by the checks,"
    )
    return np.where(
        size == 0,
        f"The judge {pile} nothing, so there are none here.",
        say(
            f"{{}} that is about {{:,.0f}} of the {{:,.0f}} that it {pile}.", basis, estimate, size
        ),
    )


def _verdict(low: Numeric, high: Numeric, target: Numeric) -> Numeric:
    status = target_status(low, high, target)
    limit = say("At most {:~%} of answers may be bad. That is the limit, and", target)
    return first_of(
        (status == "met", say("The limit is met\n{} no part of the range is above it.", limit)),
        (status == "missed", say("The limit is missed\n{} the whole range is above it.", limit)),
        otherwise=say(
            "It is too early to say\n{} the range reaches both sides of it.\nDecide now how many "
            "more answers to check, and look once, when all are done. Checking a few more until "
            "the answer is welcome is wrong more often than one time in twenty.",
            limit,
        ),
    )


def _tell(chosen: Numeric, scope: Numeric, target: Numeric, **typed: Numeric) -> dict[str, Any]:
    counts, gold = Counts(**typed), chosen == "gold"
    value, low, high, notes, problem = corrected(counts, chosen, scope)
    alarms, misses = _mistakes(counts, value, gold)
    known, bad = ~np.isnan(value), counts.flagged - alarms + misses
    judged = say("{:.1%}", counts.judge_rate, beside=[target])
    rate, lowest, highest = (
        say("{:.1%}", each, beside=[target], width=high - low) for each in (value, low, high)
    )
    flags_read, passes_read = counts.tp + counts.fp, counts.fn + counts.tn
    landed = say(
        "The corrected rate\n"
        "Take away the false alarms and add the misses. That leaves about {:,.0f} bad answers, or "
        "{}. The dashboard said {}.\n{}{}{}",
        bad,
        rate,
        judged,
        np.where((value == 0) & (high > 0), "That is no proof that none are bad. ", ""),
        np.where(
            low == high,
            "People read every one of these answers, so no doubt is left.",
            say(
                "A sample can be lucky or unlucky, so the true rate for {} could be anywhere from "
                "{} to {}. Ranges made this way hold the truth about nineteen times in twenty.",
                np.where((scope == "these") & ~gold, "these very answers", "the product"),
                lowest,
                highest,
            ),
        ),
        np.where(notes == "", "", joined("\nA caution for the team:", notes)),
    )
    # The first line of each is its heading. An empty step is left out.
    steps = {
        "answers": say(
            "Too many answers to read\n"
            "An AI product wrote {:,.0f} answers. Some are bad. How many?\nNobody has time to read "
            "them all, so the team has a second AI do it. They call that one the judge.",
            counts.items,
        ),
        "flags": say(
            "A judge flags some\n"
            "The judge flags {:,.0f} as bad. That is {}, and it is the number on the dashboard.\n"
            "But the judge makes mistakes too.",
            counts.flagged,
            judged,
        ),
        "checks": joined("People check its work\n", _checks(counts, chosen)),
        "alarms": joined(
            "The false alarms leave\nA false alarm is a good answer that the judge flagged. ",
            _scaled_up(counts.flagged, "flagged", alarms, ~gold & (flags_read == 0)),
            "\nFalse alarms make the dashboard look worse than the truth.",
        ),
        "misses": joined(
            "The misses join\nA miss is a bad answer that the judge passed. ",
            _scaled_up(counts.unflagged, "passed", misses, ~gold & (passes_read == 0)),
            np.where(
                (counts.fn == 0) & (low < high) & (counts.unflagged > 0),
                " People saw none, but some may be there, and the range will allow for that.",
                "",
            ),
            "\nMisses make the dashboard look better than the truth.",
        ),
        "rate": landed,
        "verdict": np.where(np.isnan(target), "", _verdict(low, high, target)),
    }
    steps |= {name: np.where(known, steps[name], "") for name in [*steps][3:]}
    steps["stuck"] = np.where(
        known,
        "",
        joined(
            "These counts give no estimate\n"
            "The checks cannot correct the judge's number, so nobody knows yet how many answers "
            "are bad. Do not decide on the dashboard's number.\nThe reason, for the team:",
            notes,
        ),
    )
    reach = np.minimum(1.12 * np.fmax(np.maximum(high * known, counts.judge_rate), target), 1)
    places = {"judge": counts.judge_rate, "rate": value, "low": low, "high": high, "limit": target}
    return {
        "problem": problem,
        "sentence": landed,
        "steps": steps,
        "dots": _dots(counts, alarms, misses, gold),
        "scale": {name: place / np.maximum(reach, 1e-12) for name, place in places.items()},
        "labels": {
            "all": say("{:,.0f} answers", counts.items),
            "dot": np.where(
                counts.items > MOST_DOTS,
                "Each dot is a thousandth of them. Any smaller group gets one dot.",
                "Each dot is one answer.",
            ),
            "flagged": say("{:,.0f} flagged", counts.flagged),
            "passed": say("{:,.0f} passed", counts.unflagged),
            "flagsChecked": np.where(
                gold, "", say("{:,.0f} checked, {:,.0f} bad", flags_read, counts.tp)
            ),
            "passesChecked": np.where(
                gold, "", say("{:,.0f} checked, {:,.0f} bad", passes_read, counts.fn)
            ),
            "alarms": say("false alarms: about {:,.0f}", alarms),
            "misses": say("misses: about {:,.0f}", misses),
            "kept": say("About {:,.0f} real flags", counts.flagged - alarms),
            "bad": say("About {:,.0f} bad", bad),
            "good": say("About {:,.0f} good", counts.items - bad),
            "judge": joined("The judge says ", judged),
            "rate": say("Corrected: {} (from {} to {})", rate, lowest, highest),
            "limit": say("Limit {:~%}", target),
        },
    }


def story() -> Explorer:
    """It has the calculator's controls, so that both read the same links. It draws no chart."""
    explorer = Explorer("story", "How many answers are bad?", calculator.controls, _tell)
    return explorer.at(**_EXAMPLE.to_dict(), target=0.1)


def asset(name: str) -> str:
    """``_story.js``, with what it needs, or ``_story.css``."""
    text = (files("judgestats.figures") / name).read_text(encoding="utf-8")
    return f"(() => {{{_assets.program_script()}\n{text}}})();" if name.endswith(".js") else text


def to_html() -> str:
    """The example in words, which is all that a page without scripts shows, and the program."""
    explorer = story()
    declaration = {
        "example": {control.name: control.value for control in explorer.controls},
        "options": {
            c.name: [*c.options.values()] for c in explorer.controls if isinstance(c, Choice)
        },
        **explorer.program(),
    }
    data = json.dumps(declaration, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    told = explorer.scene()["steps"].values()
    steps = "".join(
        f'<div class="story-step"><h2>{heading}</h2><p>{"</p><p>".join(lines)}</p></div>'
        for heading, *lines in (escape(text).split("\n") for text in told if text)
    )
    return (
        f'<div class="judgestats-story" style="--judge:{JUDGE};--corrected:{CORRECTED}">'
        '<p class="story-source" role="status">This is a made-up example. '
        '<a href="calculator.html">The calculator</a> makes a link that tells it with your own '
        "counts.<noscript> The picture and a link's counts need JavaScript.</noscript></p>"
        '<div class="story-body"><div class="story-stage" hidden><svg role="img"></svg>'
        '<div class="story-buttons"><button type="button" value="-1">Back</button><span></span>'
        '<button type="button" value="1">Next</button></div></div>'
        f'<div class="story-steps">{steps}</div></div>'
        f'<script type="application/json">{data}</script></div>'
    )
