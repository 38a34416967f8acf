"""Turns source, as students write it, into a module. It knows nothing of processes or checks."""
