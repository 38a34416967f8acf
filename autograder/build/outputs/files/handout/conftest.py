"""Lets plain `pytest` run the public checks."""

from autograder.pytest_plugin import pytest_configure  # noqa: F401
