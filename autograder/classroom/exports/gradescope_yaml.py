"""Reads Gradescope's submission_metadata.yml, one submission at a time: with every history, it can be gigabytes."""

import io
from collections.abc import Iterator
from typing import IO, Any

import yaml


class _WithoutDocumentEnds(io.BufferedReader):
    """Ruby leaves a line of "..." after some strings, where a parser would take the file to end."""

    def read(self, size: int | None = -1) -> bytes:
        return b"".join(line for line in self.readlines(size or -1) if line.rstrip() != b"...")


def submissions(file: IO[bytes]) -> Iterator[tuple[str, Any]]:
    """The top-level keys and values. Every scalar but null stays a string, so that an id keeps its zeros."""
    parser = yaml.CSafeLoader(_WithoutDocumentEnds(file))  # type: ignore[arg-type]
    events: Iterator[Any] = iter(parser.get_event, None)
    anchors: dict[str, Any] = {}

    def children() -> Iterator[Any]:
        for event in events:
            value: Any
            if isinstance(event, yaml.ScalarEvent):
                value = None if not event.style and event.value in ("", "~", "null") else event.value
            elif isinstance(event, yaml.CollectionEndEvent):
                return
            elif isinstance(event, yaml.AliasEvent):
                yield anchors.get(event.anchor or "")
                continue
            elif isinstance(event, yaml.SequenceStartEvent):
                value = list(children())
            else:
                value = dict(pairs())
            if event.anchor:
                anchors[event.anchor] = value
            yield value

    def pairs() -> Iterator[tuple[str, Any]]:
        items = children()
        return ((str(key), next(items)) for key in items)

    if any(isinstance(event, yaml.MappingStartEvent) for event in events):
        yield from pairs()
