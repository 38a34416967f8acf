"""Known mistakes in the question `digits`, model-written from general knowledge of such courses."""

from neural_net import fit_digits

from autograder import mistake


@mistake(
    "fit_digits",
    "fit_digits must return the params dict, with its four keys, and nothing else. Remember that train returns a pair.",
)
def digits_not_params(X, y, rng):
    return fit_digits(X, y, rng), []


@mistake(
    "fit_digits", "fit_digits changes X. The pixels are already scaled, and predict will be given them as they are."
)
def digits_overwrites_pixels(X, y, rng):
    X /= 16
    return fit_digits(X, y, rng)
