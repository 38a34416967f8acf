"""The seccomp filter: the system calls that computing needs, and no others."""

import ctypes
import errno
import os
import socket
import struct
import tempfile

# Landlock, or the worker's user, decides which files these reach.
_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2 sendfile fsync fdatasync
    stat lstat fstat newfstatat statx fstatfs statfs access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate umask
    mmap munmap mprotect mremap madvise brk mbind get_mempolicy membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer pause
    fork wait4 waitid exit exit_group futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid getgroups
"""
# Landlock does not cover these. They report success, because `shutil.copy` calls them.
_IGNORED = "chmod fchmod fchmodat utime utimes utimensat"
_SAFE_FCNTL = (*range(8), 1030)  # not F_SETOWN, which sends signals
_SAFE_IOCTL = (0x5401, 0x5421, 0x5450, 0x5451)  # isatty, non-blocking, close-on-exec
_NEW_NAMESPACE_OR_PARENT = 0x7E028080
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _MODE_FILTER = 22, 38, 2
_prctl = ctypes.CDLL(None, use_errno=True).prctl


def _compiled() -> bytes:
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(action: int, name: str, *conditions: object) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:  # an older libseccomp may not know it
            rules.add_rule(action, name, *conditions)

    for name in _ALLOWED.split():
        add(seccomp.ALLOW, name)
    for name in _IGNORED.split():
        add(seccomp.ERRNO(0), name)
    for name in ("clone3", "listxattr", "llistxattr"):  # callers do without them on exactly these errors
        add(seccomp.ERRNO(errno.ENOSYS if name == "clone3" else errno.ENOTSUP), name)
    for name, flags in (("open", 1), ("openat", 2)):  # older Landlock lets a read-only open truncate
        for mask, value in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
            add(seccomp.ALLOW, name, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, value))
    for name, commands in (("fcntl", _SAFE_FCNTL), ("ioctl", _SAFE_IOCTL)):
        for command in commands:
            add(seccomp.ALLOW, name, seccomp.Arg(1, seccomp.EQ, command))
    # For asyncio and multiprocessing. Unlike datagram sockets, a pair of stream sockets can reach only each other.
    local, stream = seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX), socket.SOCK_STREAM | socket.SOCK_CLOEXEC
    add(seccomp.ALLOW, "socketpair", local, seccomp.Arg(1, seccomp.EQ, stream))
    for name, flags in (("sendto", 3), ("recvfrom", 3), ("sendmsg", 2), ("recvmsg", 2)):
        add(seccomp.ALLOW, name, seccomp.Arg(flags, seccomp.EQ, 0))
    add(seccomp.ALLOW, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, _NEW_NAMESPACE_OR_PARENT, 0))
    add(seccomp.ALLOW, "prlimit64", seccomp.Arg(0, seccomp.EQ, 0))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


class Filter:
    """Made ready once, since compiling it for each submission would cost milliseconds."""

    def __init__(self) -> None:
        program = _compiled()
        self._instructions = ctypes.create_string_buffer(program)
        self._header = struct.pack("HP", len(program) // 8, ctypes.addressof(self._instructions))

    def load(self) -> None:
        if _prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or _prctl(_PR_SET_SECCOMP, _MODE_FILTER, self._header, 0, 0):
            raise OSError(ctypes.get_errno(), "the kernel refused the seccomp filter")
