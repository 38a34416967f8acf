"""Turns source, as students write it, into modules. It knows nothing of processes or checks.

Every top-level statement runs, in order, as it would under Python or IPython. Two things depart from that:
a slow statement that graded code cannot depend on is cut short (`budget`, `dependencies`), and where Python would
stop with an error, loading carries on and mends what it can (`syntax_errors`, `module_run`).
"""
