"""Runs the public checks on your work: python check.py [QUESTION...] [--pdb]"""

from pathlib import Path

from autograder.runtime.student.command import main

if __name__ == "__main__":
    main(Path(__file__).resolve().parent)
