from discriminant_helpers import assert_fits_spirals
from gradescope_utils.autograder_utils.decorators import weight


@weight(6)
def test_accuracy(student, reference, rng):
    """Your classifier gets 95% of unseen points right, on spirals that wind differently"""
    # The other way round and less tightly: no harder to learn, but no turn of the handout's spirals fits them.
    assert_fits_spirals(student, reference, rng, turns=-rng.uniform(0.7, 0.95))
