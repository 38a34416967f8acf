"""pytest's entry point. It does nothing, and imports nothing, outside a handout or a course's checks folders."""

from collections.abc import Generator
from pathlib import Path

import pytest

_HANDOUT_HOME = ".autograder"


def _is_handout(config: pytest.Config) -> bool:
    return (config.rootpath / _HANDOUT_HOME / "public.bin").is_file()


def _assignments(config: pytest.Config, arguments: list[str]) -> set[tuple[Path, str]]:
    """The courses and the names of the assignments that `arguments` lie in or hold."""
    paths = [Path(config.invocation_params.dir, argument.partition("::")[0]).resolve() for argument in arguments]
    paths += [folder for path in paths for folder in path.glob("assignments/*")]  # a whole course
    return {
        (folder.parents[1], folder.name)
        for path in paths
        for folder in (path, *path.parents)
        if folder.parent.name in ("assignments", "solutions")
        and (folder.parents[1] / "assignments" / folder.name / "assignment.toml").is_file()
    }


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, object, object]:
    """A conftest.py may import the assignment's module, so it has to wait for collection, when there is one."""
    options = early_config.known_args_namespace
    arguments = options.file_or_dir
    if _is_handout(early_config):
        options.file_or_dir = [str(early_config.rootpath / _HANDOUT_HOME)]  # which holds none
    elif found := _assignments(early_config, arguments or early_config.getini("testpaths") or ["."]):
        options.file_or_dir = [str(course / "assignments") for course, _ in found]  # nor does this
    try:
        return (yield)
    finally:
        options.file_or_dir = arguments


def pytest_configure(config: pytest.Config) -> None:
    if config.pluginmanager.has_plugin("autograder-checks"):  # installed, and loaded again by a handout
        return
    if _is_handout(config):
        from autograder.runtime.student import handout_pytest

        plugin = handout_pytest.plugin(config)
    elif folders := _assignments(config, config.args):
        from autograder.authoring import course_pytest

        plugin = course_pytest.plugin(config, folders)
    else:
        return
    plugin.register(config.pluginmanager)
