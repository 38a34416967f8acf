"""`python -m training` runs the experiments that your code is ready for, and draws them."""

if __name__ == "__main__":
    import experiments

    experiments.run_all()
