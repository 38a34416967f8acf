"""Reading text that people saved, and making text that they wrote safe to show."""

import base64
import json
import re

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes) -> str:
    """The text of a file, with any byte-order mark honoured and plain newlines."""
    return re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data), errors="replace"))


def printable(text: str, limit: int = 100_000) -> str:
    """`text` without terminal control characters, its middle cut if it is longer than `limit`."""
    if len(text) > limit:
        text = f"{text[: limit // 2]} [...] {text[-limit // 4 :]}"
    return _UNPRINTABLE.sub("\ufffd", text)


def bare_words(text: str) -> str:
    """For comparing headings and titles: `text` without its case, punctuation and spacing."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def points(value: float) -> str:
    """A score as every report writes it."""
    return f"{value:.6f}".rstrip("0").rstrip(".")


def data_uri(content: bytes, media_type: str | None = "image/png") -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def listing(items: list[str] | tuple[str, ...]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"
