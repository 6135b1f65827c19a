import ast
import graphlib
import inspect
import re
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import judgestats

PACKAGE = Path(judgestats.__file__).parent
# A layer imports only from its own level and below. Statistics are level 0.
LEVELS = {
    "gaming_suite": 1,
    "datasets": 2,
    "figures": 3,
    "auditing": 4,
    "practice": 4,
    "_chapters": 4,
    "cli": 5,
    "__main__": 5,
}
STATISTICS = [
    "agreement",
    "baseline",
    "calibration",
    "comparison",
    "drift",
    "gaming",
    "pairwise",
    "planning",
    "ppi",
    "reliability",
]
SOURCES = [path for path in PACKAGE.rglob("*.py") if path != PACKAGE / "__init__.py"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_run_one_way():
    for path in SOURCES:
        level = LEVELS.get(path.relative_to(PACKAGE).parts[0].removesuffix(".py"), 0)
        for library, *inside in imports(path):
            if library == "judgestats" and inside:
                assert LEVELS.get(inside[0], 0) <= level, f"{path} imports {inside}"
            elif level == 0:
                assert library in {"numpy", "scipy", *sys.stdlib_module_names}, path


def test_the_statistics_load_no_plotting_or_table_library():
    script = (
        "import sys, judgestats as js; js.corrected_rate([1, 0], [1, 0]); js.cohen_kappa;"
        "js.ppi_mean; js.fit_platt; js.alt_test; js.planning; js.pairwise; js.drift;"
        "print({'matplotlib', 'pandas', 'polars', 'ipywidgets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize("name", judgestats.__all__)
def test_every_public_name_loads_and_is_documented(name):
    assert getattr(judgestats, name).__doc__


def test_no_modules_import_each_other_in_a_circle():
    def name(path):
        return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        )

    def module_of(parts):
        """The longest start of an imported name that is a module of the package."""
        starts = (".".join(parts[:end]) for end in range(len(parts), 1, -1))
        return next((start for start in starts if start in modules), None)

    modules = {name(path): path for path in SOURCES}
    graph = {name: set(map(module_of, imports(path))) - {name} for name, path in modules.items()}
    graphlib.TopologicalSorter(graph).prepare()  # The error lists the circle.


def test_the_core_imports_nothing_from_the_rest_of_the_package():
    for path in (PACKAGE / "_core").glob("*.py"):
        assert {parts[1] for parts in imports(path) if parts[0] == "judgestats"} <= {"_core"}, path


@pytest.mark.parametrize("topic", [None, *STATISTICS])
def test_the_types_that_public_functions_return_are_exported(topic):
    module = getattr(judgestats, topic) if topic else judgestats
    public = {name for each in STATISTICS for name in getattr(judgestats, each).__all__}
    for name in module.__all__:
        if inspect.isfunction(function := getattr(module, name)):
            returned = function.__annotations__.get("return")
            for kind in (returned, *typing.get_args(returned)):
                if re.match(r"judgestats\.(?!auditing|figures)", getattr(kind, "__module__", "")):
                    assert kind.__name__ in {*public, *judgestats.__all__}, name
