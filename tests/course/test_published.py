"""What the course publishes gives none of its solutions away, whichever assignment they belong to."""

from support import REPOSITORY

from autograder.build.refusals.leaks import leaked_line, solution_regions
from autograder.course.assignment import assignments, read_text
from autograder.course.solution import Solution


def test_no_handout_holds_another_assignments_solution():
    course = assignments(REPOSITORY)
    regions = {assignment.name: solution_regions(Solution(assignment)) for assignment in course}
    leaks = [
        (path.name, name)
        for assignment in course
        for path in (
            *(assignment.public / file for file in assignment.layout.files.values()),
            *assignment.published_files.values(),
        )
        for name in regions.keys() - {assignment.name}
        if path.suffix in (".py", ".md") and leaked_line(read_text(path), regions[name])
    ]
    assert not leaks
    assert leaked_line(
        read_text(course[0].private / course[0].layout.files[""]).replace("SOLUTION", ""), regions[course[0].name]
    )
