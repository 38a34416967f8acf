"""Renders the pages for staff, which share the design of the students'."""

from pathlib import Path

from autograder.runtime.reports.pages import templates

FOLDER = Path(__file__).with_name("templates")


def render(template: str, **values: object) -> str:
    return templates(FOLDER).get_template(template).render(**values)
