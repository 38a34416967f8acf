"""Otter's YAML: the configuration of the assignment, of a question and of a test."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from autograder.course.master_notebook.model import Refused
from autograder.runtime.text import decode, listing

Points = Annotated[float, Meta(ge=0, le=1e6)]
T = TypeVar("T")

# These would change a score, or what students have to hand in.
_UNSUPPORTED = {
    "plugins": "Remove it: our own checks can stand beside the notebook.",
    "score_threshold": "Remove it, and apply the threshold in your gradebook.",
    "points_possible": "Remove it, and scale the questions' points.",
    "grade_from_log": "Remove it: each notebook is run again.",
    "student_files": "Remove it, and have the tests look at variables instead of files.",
}
# These are about Otter's own output, PDFs, logs and images.
_WITHOUT_EFFECT = (
    "name overwrite_requirements environment run_tests solutions_pdf template_pdf init_cell export_cell "
    "save_environment ignore_modules variables runs_on python_version channel_priority_strict "
    "suppress_no_tests_warning show_stdout show_all_public serialized_variables pdf token course_id assignment_id "
    "filtering pagebreaks debug autograder_dir lang miniconda_path logo print_summary print_score zips log_level "
    "assignment_name warn_missing_pdf force_public_test_summary submit_blank_pdf_on_export_failure "
    "use_submission_pdf pdf_via_html"
)


class SeedConfig(Struct, forbid_unknown_fields=True):
    variable: str | None = None
    autograder_value: int | None = None
    student_value: int | None = None


class GenerateConfig(Struct, forbid_unknown_fields=True):
    seed: int | None = None
    seed_variable: str | None = None
    show_hidden: bool = False


class TestsConfig(Struct, forbid_unknown_fields=True):
    ok_format: bool = True
    files: bool = False  # where students' copies of the tests are kept, as is the next
    url_prefix: str | None = None


class AssignmentConfig(Struct, forbid_unknown_fields=True):
    config_file: str | None = None
    requirements: str | list[str] | None = None
    files: list[str] = []
    autograder_files: list[str] = []
    seed: SeedConfig | None = None
    generate: GenerateConfig = msgspec.field(default_factory=GenerateConfig)
    tests: TestsConfig = msgspec.field(default_factory=TestsConfig)
    check_all_cell: bool = False
    show_question_points: bool = False
    strip_solutions_from_all_cells: bool = False


class EachTest(Struct, forbid_unknown_fields=True):
    each: Points = 1


class QuestionConfig(Struct, forbid_unknown_fields=True):
    name: str | int | float
    manual: bool = False
    points: Points | list[Points] | EachTest | None = None
    check_cell: bool = True
    export: bool = False  # to the PDF
    all_or_nothing: bool = False


class TestConfig(Struct, forbid_unknown_fields=True):
    hidden: bool | None = None
    points: Points | None = None
    name: str | None = None
    success_message: str | None = None
    failure_message: str | None = None


def parse(text: str, kind: type[T], cell: int) -> T:
    return _convert(_mapping(text, cell), kind, cell)


def parse_assignment(text: str, cell: int, folder: Path, notes: list[str]) -> AssignmentConfig:
    settings = _mapping(text, cell)
    if name := settings.get("config_file"):
        if not (path := folder / str(name)).is_file():
            raise Refused(cell, f"the config_file {name} is not beside the notebook. Put it there.")
        settings = _mapping(decode(path.read_bytes()), cell) | settings
    generate = settings.get("generate")
    settings["generate"] = generate = generate if isinstance(generate, dict) else {}
    if idle := [*_take_out(settings, cell), *_take_out(generate, cell)]:
        notes.append(f"cell {cell}: {listing(idle)} {'have' if idle[1:] else 'has'} no effect here.")
    return _convert({key: value for key, value in settings.items() if value is not None}, AssignmentConfig, cell)


def _take_out(settings: dict[str, Any], cell: int) -> Iterable[str]:
    """Remove the settings that we have no use for, and give those that an author may miss."""
    for key, advice in _UNSUPPORTED.items():
        if settings.pop(key, None):
            raise Refused(cell, f"Otter's {key} is not supported. {advice}")
    return [key for key in _WITHOUT_EFFECT.split() if settings.pop(key, None)]


def _mapping(text: str, cell: int) -> dict[str, Any]:
    try:
        settings = msgspec.yaml.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refused(cell, f"this is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(settings, dict | None):
        raise Refused(cell, "each line of this configuration must read key: value.")
    return settings or {}


def _convert(settings: dict[str, Any], kind: type[T], cell: int) -> T:
    try:
        return msgspec.convert(settings, kind)
    except msgspec.ValidationError as error:
        raise Refused(cell, f"this configuration cannot be used: {str(error).replace('$.', '')}.") from None
