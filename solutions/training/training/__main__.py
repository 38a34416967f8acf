"""`python -m training` runs the experiments that your code is ready for, and draws them."""

if __name__ == "__main__":
    import os

    # Threads only slow down products this small. numpy reads the setting when it is first imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    import experiments

    experiments.run_all()
