"""Runs a command as if the kernel lacked something: restricted.py landlock,mount COMMAND..."""

import errno
import os
import sys

import pyseccomp

CALLS = {
    "landlock": (errno.ENOSYS, ["landlock_create_ruleset"]),
    "mount": (errno.EPERM, ["mount", "unshare"]),
    "seccomp": (errno.ENOSYS, ["seccomp", "prctl"]),
}

if __name__ == "__main__":
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for feature in filter(None, sys.argv[1].split(",")):
        error, calls = CALLS[feature]
        for call in calls:
            rules.add_rule(pyseccomp.ERRNO(error), call)
    rules.load()
    os.execv(sys.argv[2], sys.argv[2:])
