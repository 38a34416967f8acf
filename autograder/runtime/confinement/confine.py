"""Confines a worker on Linux. What each measure stops is tabled in docs/security.md."""

import contextlib
import ctypes
import errno
import glob
import os
import re
import resource
import socket
import sys
import sysconfig
import traceback
import zoneinfo
from functools import partial
from types import FrameType
from typing import Any

from autograder.runtime.confinement import seccomp
from autograder.runtime.confinement.accounts import unused_user
from autograder.runtime.confinement.blocked import blocked_actions
from autograder.runtime.loading.environment import is_inside
from autograder.runtime.protocol.messages import Policy

MAX_TASKS = 32  # processes and threads
_JAIL = "/sys"  # any folder will do: the mount that covers it is private to this process
_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_MS_BIND, _MS_REC, _MS_PRIVATE = 0x1000, 0x4000, 0x40000
_CAPABILITY_VERSION = 0x20080522
_WATCHED = {
    "the network": ("socket.__new__", "socket.getaddrinfo"),
    "starting a program": ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"),
    "signalling a process": ("os.kill", "os.killpg"),
}
# Libraries ask how many cores and how much memory there are, or look for fonts, and do without an answer.
_FACTS_ABOUT_THE_MACHINE = (
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/self/stat", "/proc/self/maps", "/proc/self/cgroup"),
    *("/sys/devices/system/", "/sys/fs/cgroup/", "/usr/share/fonts/", "/etc/localtime", "/etc/os-release"),
)
_METADATA = re.compile(r"\.(dist|egg)-info/")  # libraries search every package's for plugins
_ACTIONS = {event: action for action, events in _WATCHED.items() for event in events}
_libc = ctypes.CDLL(None, use_errno=True)
_drop_capabilities = partial(_libc.capset, (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())


class Confinement:
    """Prepared once, and entered by each fork that will run student code."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._filter = seccomp.Filter()
        readable = _readable_paths([*policy.packages, "cloudpickle"])  # which loads the classes that a check passes in
        self._open_to = (*readable, policy.scratch)
        self._landlock = _landlock(readable, policy.scratch)
        self.user = unused_user(shares_tmp=not self._landlock) if os.geteuid() == 0 else None
        self._jailed = bool(self.user and not self._landlock and _build_jail([*readable, policy.scratch]))
        self.shares_tmp = not (self._landlock or self._jailed)
        # An interpreter under root's home is out of another user's reach. Landlock then guards the files alone.
        self._reads_as_root = bool(self.user) and not self._jailed and not self._user_reaches(readable, policy.scratch)
        if self.shares_tmp and (self._reads_as_root or not self.user):
            raise OSError("the kernel has no Landlock, and no other user can be given this Python to run")

    def enter(self) -> None:
        if self._jailed:
            os.chroot(_JAIL)
            os.chdir(self._policy.scratch)
        if self.user:
            self._become(self.user)
        # The limit counts all of a user's tasks, so it needs a user, or a user namespace, of our own.
        if self.user or _libc.unshare(_CLONE_NEWUSER) == 0:
            resource.setrlimit(resource.RLIMIT_NPROC, (MAX_TASKS, MAX_TASKS))
        _check(_drop_capabilities())
        if self._landlock:
            ctypes.set_errno(0)  # the library takes a stale errno for a failure
            self._landlock.apply()
        self._filter.load()

    def probe(self) -> None:
        """In a fork that has entered: raise unless the secrets and the network really are out of reach."""
        for path in self._policy.secrets:
            with contextlib.suppress(PermissionError, FileNotFoundError):
                # Where modes are the only guard, a folder that can be entered gives up the files in it.
                os.close(os.open(path, os.O_PATH if self.shares_tmp and os.access(path, os.X_OK) else os.O_RDONLY))
                raise OSError(f"student code could read {path}; close it to other users with chmod go-rwx")
        with contextlib.suppress(PermissionError):
            socket.socket().close()
            raise OSError("student code could open a socket")

    def watch(self) -> None:
        """Note attempts at what is blocked, for the instructor. This reports; it is the kernel that enforces."""
        searched = set(sys.path)  # libraries that look up a version try each of these

        def is_off_limits(path: str) -> bool:
            is_harmless = path in searched or path.startswith(_FACTS_ABOUT_THE_MACHINE) or _METADATA.search(path)
            return not is_harmless and not is_inside(path, *self._open_to) and os.path.exists(path)

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _ACTIONS and not (event == "socket.__new__" and _is_making_a_pair()):
                action = _ACTIONS[event]
            elif event == "open" and is_off_limits(str(arguments[0])):
                action = "opening a file outside its folder"
            else:
                return
            if not self._is_library_starting():
                blocked_actions.add(action)

        sys.addaudithook(hook)

    def _is_library_starting(self) -> bool:
        """Whether a library's own top-level code is at work, with no student code between it and here."""
        frame: FrameType | None = sys._getframe()
        while frame:
            file = frame.f_code.co_filename
            is_installed = os.path.isabs(file) and not is_inside(file, self._policy.scratch)
            if not is_installed and not file.startswith("<frozen"):
                return False
            if is_installed and frame.f_code.co_name == "<module>":
                return True
            frame = frame.f_back
        return False

    def _become(self, user: int) -> None:
        os.setgroups([])
        os.setresgid(user, user, user)
        if self._reads_as_root:
            os.setresuid(user, 0, 0)
        else:
            for folder, _, files in os.walk(self._policy.scratch):
                for name in (".", *files):
                    os.lchown(os.path.join(folder, name), user, user)
            os.setresuid(user, user, user)

    def _user_reaches(self, readable: list[str], scratch: str) -> bool:
        assert self.user
        os.seteuid(self.user)
        try:
            return os.path.exists(scratch) and all(os.access(path, os.R_OK, effective_ids=True) for path in readable)
        finally:
            os.seteuid(0)


def _is_making_a_pair() -> bool:
    return any(frame.f_code is socket.socketpair.__code__ for frame, _ in traceback.walk_stack(sys._getframe()))


def _readable_paths(packages: list[str]) -> list[str]:
    """Python, the system's shared libraries and the assignment's packages. Not sys.path: it may hold the course."""
    stdlib = os.path.dirname(os.__file__)
    paths = [entry.path for entry in os.scandir(stdlib) if not entry.name.endswith("-packages")]
    for folder in filter(os.path.isdir, sys.path):
        with contextlib.suppress(OSError):
            paths += [e.path for e in os.scandir(folder) if e.name.replace("-", ".").partition(".")[0] in packages]
    multiarch = sysconfig.get_config_var("MULTIARCH")
    paths += [f"{prefix}/lib{suffix}" for prefix in ("", "/usr") for suffix in ("64", f"/{multiarch}")]
    paths += glob.glob(os.path.join(glob.escape(sys.base_prefix), "lib", "*.so*"))
    paths += [sysconfig.get_config_var("DESTSHARED") or "", "/etc/ld.so.cache", "/dev/urandom", os.devnull]
    paths += zoneinfo.TZPATH
    return [path for path in dict.fromkeys(paths) if os.path.exists(path)]


def _landlock(readable: list[str], scratch: str) -> Any:
    from landlock import FSAccess, Ruleset, plumbing

    try:
        ctypes.set_errno(0)
        ruleset = Ruleset()
    except (OSError, ValueError):
        return None
    plumbing.get_prctl(), plumbing.get_restrict_self()  # or each fork would look these up
    folders = [path for path in readable if os.path.isdir(path)]
    ruleset.allow(*folders, rules=FSAccess.READ_FILE | FSAccess.READ_DIR)
    ruleset.allow(*set(readable).difference(folders), rules=FSAccess.READ_FILE)
    # Imports list the folders that they search.
    ruleset.allow(*{os.path.dirname(p) for p in folders} & set(sys.path), rules=FSAccess.READ_DIR)
    ruleset.allow(os.devnull, rules=FSAccess.all_file() & ~FSAccess.EXECUTE)
    special = FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SOCK | FSAccess.MAKE_FIFO | FSAccess.EXECUTE
    ruleset.allow(scratch, rules=FSAccess.all() & ~special)
    return ruleset


def _build_jail(paths: list[str]) -> bool:
    """A root folder that holds only `paths`, if this process may mount."""
    if _libc.unshare(_CLONE_NEWNS) != 0 or _libc.mount(b"none", b"/", None, _MS_REC | _MS_PRIVATE, None) != 0:
        return False
    if _libc.mount(b"tmpfs", _JAIL.encode(), b"tmpfs", 0, b"mode=755") != 0:
        return False
    for path in sorted(paths):
        target = _JAIL + path
        if not os.path.exists(target):
            os.makedirs(target if os.path.isdir(path) else os.path.dirname(target), exist_ok=True)
            if not os.path.isdir(path):
                os.mknod(target)
            _check(_libc.mount(os.fsencode(path), os.fsencode(target), None, _MS_BIND, None))
    return True


def _check(status: int) -> None:
    if status != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno() or errno.EPERM))
