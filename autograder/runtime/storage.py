"""Writing files that are never left half written."""

import os
from pathlib import Path


def write(path: Path, data: bytes | str, drafts: Path | None = None) -> None:
    """Replace `path` in one step, creating its folder. A kill may leave a draft beside it, or in `drafts`."""
    content = data.encode(errors="replace") if isinstance(data, str) else data
    if path.is_symlink() or (path.exists() and not path.is_file()):  # such as /dev/stdout
        path.write_bytes(content)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = (drafts or path.parent) / f".{os.getpid()}.draft"
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
