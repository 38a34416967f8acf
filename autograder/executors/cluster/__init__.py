"""Grades on a Dask cluster, with no shared disk.

    the command               each Dask worker   its keeper                      a slot for each thread
    executor.py, members.py   station.py         keeper.py                       keeper.py
    hands out the jobs        passes bytes on    holds the bundle, rehearses     a fork with a warm `Sandbox`

A `Grader` changes its whole process and forks it, which a threaded Dask worker cannot allow. Hence the keeper.
"""
