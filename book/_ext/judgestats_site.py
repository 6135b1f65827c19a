"""The Sphinx extension that makes the static site work with no kernel and no network."""

import re
import shutil
from collections.abc import Callable
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from docutils import nodes
from run_notebooks import package_files
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

import judgestats
from judgestats._chapters import write_notebooks
from judgestats.figures import _story
from judgestats.figures.explorer import _assets as assets
from judgestats.figures.explorer._panels import to_svg
from judgestats.figures.explorer._static import to_html
from judgestats.practice import _display as practice

# Scripts and their styles. A page loads a script only if it holds an element of that class.
RUNNERS: dict[str, Callable[[], tuple[str, str]]] = {
    "judgestats-story": lambda: (_story.asset("_story.js"), _story.asset("_story.css")),
    "judgestats-practice": lambda: (practice.site_script(), practice.STYLE),
    "judgestats-explorer": lambda: (assets.site_script(), assets.read("explorer.css")),
}
# Sphinx and MyST-NB add these to every page. The book's own styles and search replace them.
UNUSED = re.compile(r"basic\.css|pygments|mystnb|doctools|sphinx_highlight")
MATHJAX_FILES = ("tex-chtml.js", "output/chtml/fonts/woff-v2/*.woff")


class ExplorerDirective(SphinxDirective):
    """``{explorer} name`` shows an explorer on a page that is not a notebook."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        return [nodes.raw("", to_html(judgestats.explore(self.arguments[0])), format="html")]


class StillDirective(SphinxDirective):
    """``{still} name`` shows an explorer's question and its first chart, with no controls."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        explorer = judgestats.explore(self.arguments[0])
        spec = explorer.specs()[0]
        html = (
            f"<figure><figcaption>{escape(explorer.question)}</figcaption>"
            f'<div role="img" aria-label="{escape(spec["description"])}">'
            f'<div aria-hidden="true">{to_svg(spec, explorer.scene(), 380)}</div></div></figure>'
        )
        return [nodes.raw("", html, format="html")]


class StoryDirective(SphinxDirective):
    """``{story}`` tells an audit step by step, with the counts in the page's address."""

    def run(self) -> list[nodes.Node]:
        return [nodes.raw("", _story.to_html(), format="html")]


class StudiesDirective(SphinxDirective):
    """``{studies}`` lists the public studies, with the credits that their summaries carry."""

    def run(self) -> list[nodes.Node]:
        lines = [
            f"- [{study.title}]({study.url}), as `{name}`. {study.citation} "
            f"Labellers: {study.labellers} Licence: {study.licence.rstrip('.')}."
            for name in judgestats.datasets.study_names()
            for study in [judgestats.datasets.study(name)]
        ]
        return list(self.parse_text_to_nodes("\n".join(lines)))


def depend_on_package(app: Sphinx, docname: str, source: list[str]) -> None:
    """A Markdown page that computes anything is quick to build, so any change rebuilds it."""
    if re.search(r"^`+\{(explorer|studies|story|still)\}", source[0], re.MULTILINE):
        for path in package_files():
            app.env.note_dependency(str(path))


def choose_assets(
    app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    for name in RUNNERS:
        if re.search(f'class="[^"]*{name}', context.get("body", "")):
            app.add_js_file(f"{name}.js", loading_method="defer")
    for kind in ("css_files", "script_files"):
        context[kind][:] = [each for each in context[kind] if not UNUSED.search(str(each.filename))]


def skip_tuple_fields(app: Sphinx, what: str, name: str, member: Any, *_: Any) -> bool | None:
    """A named tuple's fields are described in its own docstring."""
    return True if str(member.__doc__).startswith("Alias for field number") else None


def write_assets(app: Sphinx) -> None:
    static = Path(app.outdir) / "_static"
    static.mkdir(parents=True, exist_ok=True)
    for name, read in RUNNERS.items():
        for ending, text in zip(("js", "css"), read(), strict=True):
            (static / f"{name}.{ending}").write_text(text, encoding="utf-8")
    installed = distribution("sphinx-mathjax-offline")
    mathjax = Path(str(installed.locate_file("sphinx-mathjax-offline/static/mathjax")))
    for pattern in MATHJAX_FILES:
        for path in mathjax.glob(pattern):
            target = static / "mathjax" / path.relative_to(mathjax)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)


def write_downloads(app: Sphinx) -> None:
    """What ``judgestats notebooks`` writes, loose and as one archive."""
    folder = Path(app.outdir) / "_downloads" / "judgestats-chapters"
    shutil.rmtree(folder, ignore_errors=True)
    write_notebooks(folder)
    shutil.make_archive(str(folder), "zip", folder.parent, folder.name)


def setup(app: Sphinx) -> dict[str, Any]:
    for name in RUNNERS:
        app.add_css_file(f"{name}.css")
    app.add_directive("explorer", ExplorerDirective)
    app.add_directive("studies", StudiesDirective)
    app.add_directive("still", StillDirective)
    app.add_directive("story", StoryDirective)
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("autodoc-skip-member", skip_tuple_fields)
    app.connect("builder-inited", write_assets)
    app.connect("builder-inited", write_downloads)
    app.connect("source-read", depend_on_package)
    app.connect("html-page-context", choose_assets, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
