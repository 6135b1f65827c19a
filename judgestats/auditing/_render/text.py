"""The first screen as plain text for a terminal, and as Markdown for a pull request or a chat."""

import re
import textwrap

from judgestats._core.estimate import Estimate
from judgestats._core.numbers import figure
from judgestats._core.printing import Table
from judgestats.auditing._estimate.findings import Findings
from judgestats.auditing._render.summary import SIGNS, Summary
from judgestats.auditing._writing import MARK

_MARKDOWN_ROWS = 25


def places(rank: list[int] | None) -> str:
    """A range of ranks, such as "2 to 5"."""
    return "" if rank is None else " to ".join(map(str, dict.fromkeys(rank)))


def plain_text(summary: Summary) -> str:
    """The first screen, and any slices and judges."""
    paragraphs = [f"{verdict.text}." for verdict in summary.verdicts]
    paragraphs += [f"{summary.headline}. {summary.span}", *summary.remarks]
    paragraphs += [f"Note: {warning}" for warning in summary.warnings]
    paragraphs += filter(None, [summary.why, summary.assumed, f"Next: {summary.next_step}"])
    lines = [textwrap.fill(paragraph, 88, break_on_hyphens=False) for paragraph in paragraphs]
    lines += [f"\n{Table(header, rows)}\n" for header, rows in _tables(summary)]
    about = summary.findings["provenance"]
    for rater, who in (("judge", "the judge"), ("human", "people")):
        if (column := about.get(f"{rater}_column")) and summary.is_rate:
            lines.append(f"Read as failures from {who}: {', '.join(column['failures']) or 'none'}")
    if (encoding := (about.get("input") or {}).get("encoding")) not in (None, "utf-8", "ascii"):
        lines.append(f"Text read as {encoding}. If names look garbled, give the file's encoding.")
    # A label from a file must not be able to send commands to a terminal.
    return "".join(c if c.isprintable() or c == "\n" else " " for c in "\n".join(lines)).rstrip()


def markdown(summary: Summary) -> str:
    """The same, with every word from the user's table kept as text."""
    blocks = [f"<!-- {MARK} -->"]
    blocks += [f"**{SIGNS[v.status]} {_escaped(v.text)}**" for v in summary.verdicts]
    blocks += [f"### {_escaped(summary.headline)}", _escaped(summary.span)]
    blocks.append(f"**What to do next.** {summary.next_step}")
    details = [summary.why, *summary.remarks, *summary.warnings, summary.assumed]
    blocks.append("\n".join(f"- {_escaped(detail)}" for detail in details if detail))
    for header, rows in _tables(summary):
        lines = [[*map(_escaped, line)] for line in (header, *rows[:_MARKDOWN_ROWS])]
        lines.insert(1, ["---", *["--:"] * (len(header) - 1)])
        blocks.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
        if len(rows) > _MARKDOWN_ROWS:
            blocks.append(f"These are the best {_MARKDOWN_ROWS} of {len(rows):,}.")
    return "\n\n".join(blocks) + "\n"


def _escaped(text: str) -> str:
    """Markdown's punctuation is escaped. A mention or an address is broken, so it pings no one."""
    text = re.sub(r"([\\`*_\[\]<>|~&$#])", r"\\\1", " ".join(text.split()))
    return re.sub(r"(@|:(?=//)|www(?=\.))", "\\1\u2060", text)


def _tables(summary: Summary) -> list[tuple[list[str], list[list[str]]]]:
    tables = []
    if summary.slices:
        targeted = "status" in summary.slices[0]
        rows = [
            [
                part["name"],
                summary.figures(part, "judge")[0],
                "{} ({} to {})".format(*summary.figures(part)),
                places(part.get("rank")),
                *([part["status"]] if targeted else []),
            ]
            for part in summary.slices
        ]
        tables.append(([summary.by, "Judge", "Corrected", "Rank", *["Target"] * targeted], rows))
    if summary.findings["judges"]:
        header = ["Judge", "Says", "Error", "Rank", "Cannot be told from"]
        tables.append((header, judge_rows(summary)))
    return tables


def judge_rows(summary: Summary) -> list[list[str]]:
    """The judges, best first."""
    scored = summary.findings["scale"] is not None

    def row(judge: Findings) -> list[str]:
        tied = judge["tied_with"]
        return [
            judge["name"],
            figure(judge["reading"], ".2f") if scored else figure(summary.turned(judge["reading"])),
            Estimate.from_dict(judge["error"]).brief(),
            places(judge["rank"]),
            ", ".join(tied[:3]) + f" and {len(tied) - 3} more" * (len(tied) > 3),
        ]

    return [*map(row, sorted(summary.findings["judges"], key=lambda j: j["error"]["value"]))]
