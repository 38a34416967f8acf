"""Runs the public checks on your work: python check.py [QUESTION...] [--pdb]"""

import os
import sys

if __name__ == "__main__":
    # Even Python 2 has to be able to read this file, in order to say so.
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("check.py needs Python 3.10 or newer, and this is Python " + sys.version.split()[0] + ".")
    here = os.path.dirname(os.path.realpath(__file__))
    home = os.path.join(here, ".autograder")
    if not os.path.isdir(home):
        sys.exit("The hidden folder .autograder is missing. Unzip handout.zip again, and put your files there.")
    # This folder comes off the path, or a file of yours such as random.py would stand in for Python's own.
    sys.path[:] = [home] + [entry for entry in sys.path if os.path.realpath(entry) != here]

    from autograder.runtime.student.command import main

    main(here)
