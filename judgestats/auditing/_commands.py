"""What each command does, once its arguments are parsed."""

from pathlib import Path
from typing import Any

from judgestats.auditing._audit import audit, audit_counts
from judgestats.auditing._next_labels import next_labels
from judgestats.auditing._read.files import open_table
from judgestats.auditing._read.table import MissingColumn
from judgestats.auditing._report import Report, load
from judgestats.auditing._suggest import suggest
from judgestats.correction import MET, MISSED

_OUTPUTS = ("save", "html", "markdown", "image", "disagreements", "json", "check")
_NOTHING_TO_CHECK = "--check needs a --target, or --compare with a --margin."


def run(command: str, options: dict[str, Any]) -> tuple[str, int]:
    """What to print, and the exit status."""
    file, outputs = options.pop("file", None), {name: options.pop(name, None) for name in _OUTPUTS}
    if command == "redraw":
        return _deliver(load(file), outputs, None)
    if outputs["check"] and not options.keys() & {"target", "margin"}:
        raise ValueError(_NOTHING_TO_CHECK)
    if command == "counts":
        return _deliver(audit_counts(**options), outputs, None)
    if "judge" not in options:
        table = open_table(file, sheet=options.get("sheet"), encoding=options.get("encoding"))
        raise ValueError(f"Name the judge's column with --judge.\n{suggest(table, file, options)}")
    try:
        if command == "label":
            return _label(file, options.pop("out", None), options), 0
        show = options.pop("show", None)
        if show and not outputs["disagreements"]:
            raise ValueError("--show picks columns for --disagreements. Give both, or neither.")
        return _deliver(audit(file, **options), outputs, show)
    except MissingColumn as error:
        raters = [*options["judge"], *filter(None, [options.get("human")])]
        if error.table.name != Path(file).name or all(map(error.table.has, raters)):
            raise
        raise ValueError(f"{error}\n{suggest(error.table, file, options)}") from None


def _label(file: str, out: str | None, options: dict[str, Any]) -> str:
    wanted = next_labels(file, **options)
    if not wanted.ids:
        return repr(wanted)
    if out is None:
        return f"{wanted}\nTo write the sheet, add --out, and --show for each column to read."
    wanted.to_sheet(out)
    return f"{wanted}\nWrote {out}. Fill in its label column, then audit with --labels {out}"


def _deliver(report: Report, outputs: dict[str, Any], show: list[str] | None) -> tuple[str, int]:
    if outputs["check"] and report.status is None:
        raise ValueError(_NOTHING_TO_CHECK)
    writers = {
        "disagreements": lambda path: report.disagreements(path, show=show),
        "save": report.save,
        "html": report.to_html,
        "markdown": report.to_markdown,
        "image": report.to_image,
    }
    for name, write in writers.items():
        if outputs[name]:
            write(outputs[name])
    status = {MET: 0, MISSED: 1}.get(report.status or "", 3) if outputs["check"] else 0
    return report.to_json() if outputs["json"] else repr(report), status
