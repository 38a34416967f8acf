"""Known mistakes in the question `sigmoid`, model-written from general knowledge of such courses."""

import math

import numpy as np
from neural_net import sigmoid, sigmoid_backward

from autograder import mistake


@mistake("sigmoid", "Your values are one minus the sigmoid: check the sign in the exponent.")
def exponent_sign_flipped(a):
    return sigmoid(-a)


@mistake(
    "sigmoid",
    "Large positive inputs give NaN: an exponential overflows, and infinity over infinity is not a number. Use a "
    "form in which an overflow cannot reach the numerator.",
)
def sigmoid_overflows(a):
    return np.exp(a) / (1 + np.exp(a))


@mistake(
    "sigmoid",
    "Both tails give NaN: each sign of input meets an exponential that overflows. Check which form handles which "
    "sign. Multiplying by a mask of zeros does not remove a NaN.",
)
def sigmoid_branches_swapped(a):
    return np.where(np.isinf(np.exp(np.abs(a))), np.nan, sigmoid(a))


@mistake(
    "sigmoid",
    "Large negative inputs give NaN: an exponential overflows, and is then divided by infinity or multiplied by zero.",
)
def sigmoid_negative_tail_overflows(a):
    return 1 - np.exp(-a) / (1 + np.exp(-a))


@mistake(
    "sigmoid", "Your values are all above 1. Division comes before addition: check the brackets around the denominator."
)
def sigmoid_missing_brackets(a):
    return 1 / 1 + np.exp(-a)


@mistake(
    "sigmoid", "Your values leave the range 0 to 1: the denominator subtracts the exponential, where it should add it."
)
def sigmoid_denominator_subtracts(a):
    return 1 / (1 - np.exp(-a))


@mistake(
    "sigmoid", "Your values leave the range 0 to 1: the minus sign is outside the exponential, where it belongs inside."
)
def sigmoid_minus_outside_exp(a):
    return 1 / (1 - np.exp(a))


@mistake("sigmoid", "You return the plain exponential of the input: the 1 is missing from the denominator.")
def sigmoid_denominator_lacks_one(a):
    return np.exp(a)


@mistake("sigmoid", "You return tanh, which runs from -1 to 1. The sigmoid runs from 0 to 1.")
def sigmoid_is_tanh(a):
    return np.tanh(a)


@mistake(
    "sigmoid",
    "Your curve is twice too steep. If you build it from tanh, the input needs scaling as well as the output.",
)
def sigmoid_twice_as_steep(a):
    return sigmoid(2 * a)


@mistake(
    "sigmoid",
    "Negative inputs give the value for their positive twins: the sign is lost in the case for negative entries.",
)
def sigmoid_drops_sign(a):
    return sigmoid(np.abs(a))


@mistake("sigmoid", "Positive inputs give the value for their negative twins: check the case for positive entries.")
def sigmoid_mirrors_positives(a):
    return sigmoid(-np.abs(a))


CLIPPED = "Inputs are clipped so tightly that the tails change. The sigmoid is still measurably moving out there."


@mistake("sigmoid", CLIPPED)
def sigmoid_clipped_at_10(a):
    return sigmoid(np.clip(a, -10, 10))


@mistake("sigmoid", CLIPPED)
def sigmoid_clipped_at_15(a):
    return sigmoid(np.clip(a, -15, 15))


@mistake(
    "sigmoid",
    "A whole array is being used where one number is needed, as in an `if`. Each entry needs its own decision.",
)
def sigmoid_branches_on_array(a):
    return sigmoid(a) if a >= 0 else 1 - sigmoid(-a)


@mistake(
    "sigmoid",
    "A function meant for one number, such as those in `math`, is being given a whole array. numpy's versions work "
    "entry by entry.",
)
def sigmoid_scalar_function(a):
    return 1 / (1 + math.exp(-a))


@mistake(
    "sigmoid",
    "Python's own exponential raises an error on large inputs. Arrange never to take the exponential of a large "
    "positive number.",
)
def sigmoid_overflow_raises(a):
    return np.vectorize(lambda entry: 1 / (1 + math.exp(-entry)))(a)


@mistake("sigmoid", "Your sigmoid assumes two dimensions. It must take an array of any shape.")
def sigmoid_matrices_only(a):
    rows, columns = a.shape
    return sigmoid(a).reshape(rows, columns)


@mistake(
    "sigmoid_backward",
    "You return the sigmoid's slope alone. The chain rule also needs the gradient that arrives from above.",
)
def sigmoid_upstream_ignored(grad_z, z):
    return z * (1 - z)


@mistake("sigmoid_backward", "You apply the sigmoid to z, but z is already the sigmoid's output.")
def sigmoid_applied_again(grad_z, z):
    return sigmoid_backward(grad_z, sigmoid(z))


@mistake(
    "sigmoid_backward", "You work out the slope from grad_z. The slope depends on z alone, and grad_z only scales it."
)
def slope_of_upstream(grad_z, z):
    return sigmoid_backward(z, grad_z)


@mistake(
    "sigmoid_backward", "You apply the sigmoid to grad_z. The slope depends on z alone, and grad_z only scales it."
)
def slope_of_squashed_upstream(grad_z, z):
    return sigmoid_backward(z, sigmoid(grad_z))


@mistake(
    "sigmoid_backward", "Two things: z is already the sigmoid's output, and the gradient from above is never used."
)
def slope_alone_of_sigmoid_again(grad_z, z):
    return sigmoid_backward(1, sigmoid(z))


@mistake(
    "sigmoid_backward", "Your slope is just z. The derivative has a second factor: check for it, and for its brackets."
)
def slope_lacks_complement(grad_z, z):
    return grad_z * z


@mistake("sigmoid_backward", "Your slope is only one minus z. The derivative has a second factor.")
def slope_lacks_z(grad_z, z):
    return grad_z * (1 - z)


@mistake("sigmoid_backward", "Your gradient has the wrong sign. The sigmoid always rises, so its slope is positive.")
def slope_negated(grad_z, z):
    return -sigmoid_backward(grad_z, z)


@mistake(
    "sigmoid_backward",
    "Your slope keeps growing as z nears 1, where the sigmoid is flat: check the sign in its second factor.",
)
def slope_adds_z(grad_z, z):
    return grad_z * z * (1 + z)


@mistake("sigmoid_backward", "You use the slope of tanh, not that of the sigmoid.")
def slope_of_tanh(grad_z, z):
    return grad_z * (1 - z**2)


@mistake("sigmoid_backward", "z is subtracted from the whole product: check the brackets in the slope.")
def slope_missing_brackets(grad_z, z):
    return grad_z * z - z


@mistake("sigmoid_backward", "grad_z scales only the first term of the slope: check the brackets.")
def slope_half_scaled(grad_z, z):
    return grad_z * z - z**2


@mistake("sigmoid_backward", "You add the slope to the gradient from above. The chain rule multiplies.")
def slope_added_to_upstream(grad_z, z):
    return grad_z + z * (1 - z)


@mistake(
    "sigmoid_backward",
    "A matrix product is being tried here, but the sigmoid treats each entry alone, so its products go entry by entry.",
)
def slope_by_matrix_product(grad_z, z):
    return grad_z @ (z * (1 - z))


@mistake(
    "sigmoid_backward",
    "A matrix product is being tried here, but the sigmoid treats each entry alone, so its products go entry by entry.",
)
def slope_by_dot(grad_z, z):
    return np.dot(grad_z, z * (1 - z))
