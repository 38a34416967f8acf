"""Lets plain `pytest` run the public checks. Under its own name, pytest would refuse it where it is also installed."""

from autograder.pytest_plugin import pytest_configure, pytest_load_initial_conftests  # noqa: F401
