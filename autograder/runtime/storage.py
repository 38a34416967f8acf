"""Writing files that are never left half written."""

import os
import stat
from pathlib import Path


def write(path: Path, data: bytes | str, drafts: Path | None = None) -> None:
    """Replace `path` in one step, creating its folder. A kill may leave a draft beside it, or in `drafts`."""
    content = data.encode(errors="replace") if isinstance(data, str) else data
    if not _is_absent_or_plain(path):  # such as /dev/stdout
        path.write_bytes(content)
        return
    folder = os.path.dirname(path) or os.curdir
    if not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)
    draft = os.path.join(drafts or folder, f".{os.getpid()}.draft")
    try:
        with open(draft, "wb") as file:
            file.write(content)
        os.replace(draft, path)
    except BaseException:
        Path(draft).unlink(missing_ok=True)
        raise


def _is_absent_or_plain(path: Path) -> bool:
    try:
        return stat.S_ISREG(os.lstat(path).st_mode)
    except FileNotFoundError:
        return True
