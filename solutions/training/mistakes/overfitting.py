"""Known mistakes in the question `overfitting`, model-written from general knowledge of such courses."""

import numpy as np

from autograder import mistake


@mistake(
    "fitting.weight_decay", 'Your penalty includes parameters that are not weights. Only names that end in ".W" count.'
)
def everything_decays(params, decay):
    return decay / 2 * sum(np.sum(value**2) for value in params.values()), {
        name: decay * value for name, value in params.items()
    }
