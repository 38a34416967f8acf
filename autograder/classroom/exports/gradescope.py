"""Gradescope: a folder for each submission, and submission_metadata.yml to say whose it is."""

from typing import Any

from autograder.classroom.exports.hand_in import STUDENT_ID, Entries, HandIn, Identity, Person, contents
from autograder.runtime.errors import UsageError
from autograder.runtime.grading.grader import student_key
from autograder.runtime.grading.lateness import moment
from autograder.runtime.submission.archive import DAMAGE, Archive


def metadata_name(entries: Entries) -> str | None:
    names = (name for name in entries if name.lower() in ("submission_metadata.yml", "submission_metadata.yaml"))
    return next((name for name in names if not entries[name][0].flaw), None)


def take(entries: Entries, export: Archive, metadata: str) -> list[HandIn]:
    import yaml  # slow to import, and no other platform needs it

    from autograder.classroom.exports import gradescope_yaml

    hand_ins, key = [], "its start"
    try:
        with export.open(entries.pop(metadata)[0]) as file:
            for key, facts in gradescope_yaml.submissions(file):
                hand_ins.append(_from_metadata(key, facts or {}))
    except (yaml.YAMLError, *DAMAGE, AttributeError, KeyError, TypeError) as error:
        raise UsageError(
            f"{metadata} in {export.source} cannot be read, at or after {key}: {error}. Export it again."
        ) from None
    if not hand_ins:
        raise UsageError(f"{metadata} in {export.source} is empty, so nobody's name is known. Export it again.")
    for hand_in in hand_ins:
        hand_in.members = contents(entries.pop(hand_in.key, []))
        if not hand_in.members and hand_in.kept_tests is None:
            hand_in.ungraded = f"{metadata} lists {hand_in.key}, but that folder is missing. Export it again."
    return hand_ins


def _from_metadata(key: str, facts: dict[str, Any]) -> HandIn:
    submitters, results = facts.get(":submitters") or [], facts.get(":results") or {}
    people = [Person(who.get(":name") or key, who.get(":sid") or "", who.get(":email") or "") for who in submitters]
    hand_in = HandIn(key, list(dict.fromkeys(people)) or [Person(key)])
    hand_in.identities = {person: Identity({STUDENT_ID: person.id}) for person in people if person.id}
    extra = results.get("extra_data") or {}
    # The key that Gradescope graded with comes first: members can join a group afterwards.
    hand_in.seed = extra.get("student_key") or student_key(person.email for person in people)
    submitted, score = facts.get(":created_at"), results.get("score") or facts.get(":score")
    if extra.get("refused"):
        submitted = extra.get("submitted")
        fields = ("name", "score", "max_score", "tags")
        hand_in.kept_tests = [{name: test.get(name) for name in fields} for test in results.get("tests") or []]
        hand_in.concerns.append("Over the limit on attempts, so the scores kept on Gradescope stand, with no regrade.")
    hand_in.submitted, hand_in.due = (moment(text) if text else None for text in (submitted, extra.get("due")))
    hand_in.platform_score = float(score) if score else None
    return hand_in
