"""Known mistakes in the question `basis`, model-written from general knowledge of such courses."""

import itertools
import math

import numpy as np
from linear_discriminants import add_constant, basis_counts, gaussian_basis, polynomial_basis

from autograder import mistake


def products(X, factor_lists):
    return np.column_stack([X[:, list(factors)].prod(axis=1) for factors in factor_lists])


@mistake("polynomial_basis", "You have the powers of each input, but no products of different inputs.")
def no_cross_terms(X, degree):
    return np.column_stack([np.ones(len(X)), *(X**power for power in range(1, degree + 1))])


@mistake("polynomial_basis", "The same product appears with its factors in different orders. Keep each just once.")
def products_repeated(X, degree):
    return products(X, [f for n in range(degree + 1) for f in itertools.product(range(X.shape[1]), repeat=n)])


@mistake("polynomial_basis", "Squares and higher powers are missing. An input may repeat within a product.")
def no_repeated_factors(X, degree):
    return products(X, [f for n in range(degree + 1) for f in itertools.combinations(range(X.shape[1]), n)])


@mistake("polynomial_basis", "You limit each input's power separately. The degree limits the sum of the powers.")
def degree_for_each_input(X, degree):
    return np.column_stack([np.prod(X**powers, axis=1) for powers in np.ndindex(*[degree + 1] * X.shape[1])])


@mistake("polynomial_basis", "The products of the highest degree are missing. Does a range stop one short?")
def top_degree_missing(X, degree):
    return polynomial_basis(X, max(degree - 1, 0))


@mistake("polynomial_basis", "The constant column is missing. It is the product of no inputs, and it comes first.")
def polynomial_without_constant(X, degree):
    return polynomial_basis(X, degree)[:, 1:]


@mistake("polynomial_basis", "The constant column appears twice. The product of no inputs already supplies it.")
def polynomial_constant_twice(X, degree):
    return add_constant(polynomial_basis(X, degree))


@mistake("gaussian_basis", "The constant column is missing. Without it, every score fades to 0 far from the centres.")
def gaussian_without_constant(X, centres, width):
    return gaussian_basis(X, centres, width)[:, 1:]


@mistake("gaussian_basis", "The width is not squared in your exponent.")
def width_not_squared(X, centres, width):
    return gaussian_basis(X, centres, np.sqrt(width))


@mistake("gaussian_basis", "Your bumps are too wide: the exponent is half what it should be. Is the 2 squared as well?")
def two_squared_with_width(X, centres, width):
    return gaussian_basis(X, centres, width * np.sqrt(2))


@mistake("gaussian_basis", "Your bumps are too narrow: the exponent is twice what it should be. Check for the 2.")
def two_omitted(X, centres, width):
    return gaussian_basis(X, centres, width / np.sqrt(2))


@mistake("gaussian_basis", "The squared width multiplies your exponent. It should divide: check the brackets.")
def width_multiplies(X, centres, width):
    return gaussian_basis(X, centres, 1 / width)


@mistake("gaussian_basis", "Your exponent uses the distance to the centre. It needs the squared distance.")
def distance_not_squared(X, centres, width):
    return add_constant(np.exp(-np.linalg.norm(X[:, None] - centres, axis=2) / (2 * width**2)))


@mistake("gaussian_basis", "Your values grow with the distance from the centre. Check the exponent's sign.")
def exponent_positive(X, centres, width):
    return 1 / gaussian_basis(X, centres, width)


@mistake("basis_counts", "The Gaussian count is one short. Count the constant column as well as the centres.")
def gaussian_count_without_constant(D, degree, per_axis):
    return math.comb(D + degree, D), per_axis**D


@mistake("basis_counts", "Your grid is too small. Each new axis multiplies the number of centres; it does not add.")
def grid_grows_linearly(D, degree, per_axis):
    return math.comb(D + degree, D), per_axis * D + 1


@mistake("basis_counts", "You count the products of exactly that degree. Those of every lower degree belong too.")
def counts_top_degree_only(D, degree, per_axis):
    return math.comb(D + degree - 1, degree), basis_counts(D, degree, per_axis)[1]


@mistake("basis_counts", "Your count for the grid has its base and its exponent the wrong way round.")
def grid_power_reversed(D, degree, per_axis):
    return basis_counts(D, degree, per_axis)[0], D**per_axis + 1
