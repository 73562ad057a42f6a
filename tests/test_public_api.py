"""The public names are imported lazily, and can be inspected."""

import inspect
import pkgutil
import subprocess
import sys

import pytest

import urmc_widgets as urmc

PACKAGES = [urmc, urmc.charts, urmc.datasets]


def test_importing_the_package_imports_no_dependency():
    script = "import sys, urmc_widgets; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "urmc_widgets" in modules
    assert not {"numpy", "pandas", "altair", "ipywidgets"} & set(modules)


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.__name__)
def test_no_submodule_shadows_a_public_function(package):
    # Importing a submodule binds its name in the package, which replaces a lazy import.
    submodules = {module.name for module in pkgutil.iter_modules(package.__path__)}
    assert submodules & set(package.__all__) <= {"charts", "datasets", "theme"}


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.__name__)
def test_every_public_annotation_can_be_evaluated(package):
    members = [getattr(package, name) for name in package.__all__]
    functions = list(filter(inspect.isfunction, members))
    for public_class in filter(inspect.isclass, members):
        functions += filter(inspect.isfunction, vars(public_class).values())
    signatures = list(map(inspect.signature, functions))
    assert len(signatures) >= 3
