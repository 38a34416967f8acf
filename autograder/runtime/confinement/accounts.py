"""Finds a user id for the worker. That user's files in the shared temporary folders are deleted, so it must be free."""

import contextlib
import os

SHARED_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")
_IDS = range(30000, 60000)  # a container may have no ids above 65535


def unused_user(shares_tmp: bool) -> int:
    """An id with no account and, if the worker can write in the shared folders, no file there and no process."""
    taken = _owners(*SHARED_FOLDERS, "/proc") if shares_tmp else set()
    first = os.getpid() % len(_IDS)  # so that graders that start together choose differently
    for offset in range(len(_IDS)):
        user = _IDS[(first + offset) % len(_IDS)]
        if user not in taken and not _has_account(user):
            return user
    raise OSError("there is no unused user id to run it as")


def _has_account(user: int) -> bool:
    import pwd  # Windows has none

    try:
        pwd.getpwuid(user)
    except KeyError:
        return False
    return True


def _owners(*folders: str) -> set[int]:
    owners = set()
    for folder in filter(os.path.isdir, folders):
        for entry in os.scandir(folder):
            with contextlib.suppress(OSError):
                owners.add(entry.stat(follow_symlinks=False).st_uid)
    return owners
