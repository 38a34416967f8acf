"""Known mistakes in the question `linear`, model-written from general knowledge of such courses."""

import numpy as np
from neural_net import linear, linear_backward, sigmoid

from autograder import mistake


def misfit(first, second):
    return (
        f"A matrix product pairs an axis of length {first} with one of length {second}. Write each factor's shape "
        "beside it: the inner sizes must agree, and the outer ones give the result's shape. Check order and transposes."
    )


@mistake("linear", "Your outputs are off by exactly b: the bias is never added.")
def bias_omitted(X, W, b):
    return X @ W


@mistake("linear", "The bias is subtracted, where it should be added.")
def bias_subtracted(X, W, b):
    return X @ W - b


@mistake("linear", "The bias multiplies the weighted sum, where it should be added.")
def bias_multiplied(X, W, b):
    return X @ W * b


@mistake("linear", "The bias is added once for every input. It belongs outside the sum over inputs.")
def bias_added_per_input(X, W, b):
    return X @ W + len(W) * b


@mistake("linear", "The bias is added to the weights before the product: check the brackets.")
def bias_added_to_weights(X, W, b):
    return X @ (W + b)


@mistake("linear", "Every unit gets the sum of all the biases. Each has just its own.")
def biases_summed(X, W, b):
    return X @ W + b.sum()


@mistake("linear", "Every unit gets the first bias. Each has its own.")
def first_bias_for_all(X, W, b):
    return X @ W + b[0]


@mistake(
    "linear",
    "The bias is lined up with the examples, as a column. It has one entry for each unit, so it goes along each row.",
)
def bias_as_column(X, W, b):
    return X @ W + b[:, None]


@mistake("linear", "Your output has one column for each example. Here, examples are rows.")
def linear_output_transposed(X, W, b):
    return linear(X, W, b).T


@mistake("linear", "X and W are combined entry by entry. A weighted sum over the inputs is a matrix product.")
def linear_elementwise(X, W, b):
    return X * W + b


@mistake("linear", "Your output has been through the sigmoid. The linear layer stops at the weighted sums and biases.")
def linear_applies_sigmoid(X, W, b):
    return sigmoid(linear(X, W, b))


@mistake("linear", "Only the last input counts: the loop overwrites the sum, where it should add to it.")
def linear_keeps_last_term(X, W, b):
    return X[:, -1:] @ W[-1:] + b


@mistake("linear", "A batch of one loses its first axis. The output is a matrix however few rows it has.")
def linear_squeezed(X, W, b):
    return linear(X, W, b).squeeze()


@mistake("linear", misfit("M", "N"))
def linear_factors_swapped(X, W, b):
    return W @ X


@mistake("linear", misfit("M", "N"))
def linear_factors_swapped_in_dot(X, W, b):
    return np.dot(W, X)


@mistake("linear", misfit("D", "M"))
def linear_weights_transposed(X, W, b):
    return X @ W.T


@mistake("linear", misfit("D", "M"))
def linear_weights_transposed_in_dot(X, W, b):
    return np.dot(X, W.T)


@mistake("linear", misfit("D", "N"))
def linear_column_convention(X, W, b):
    return W.T @ X


@mistake("linear", misfit("D", "N"))
def linear_column_convention_in_dot(X, W, b):
    return np.dot(W.T, X)


@mistake("linear", misfit("N", "D"))
def linear_inputs_transposed(X, W, b):
    return X.T @ W


@mistake("linear", misfit("N", "D"))
def linear_inputs_transposed_in_dot(X, W, b):
    return np.dot(X.T, W)


@mistake("linear", misfit("M", "D"))
def linear_weights_first(X, W, b):
    return W @ X.T


@mistake("linear", misfit("M", "D"))
def linear_weights_first_in_dot(X, W, b):
    return np.dot(W, X.T)


@mistake(
    "linear",
    "The bias is lined up with the D inputs. It has an entry for each of the M units, and is added after the product.",
)
def bias_added_to_inputs(X, W, b):
    return (X + b) @ W


@mistake("linear", "The bias is chosen by the example's index. It belongs to the unit.")
def bias_indexed_by_example(X, W, b):
    return X @ W + np.resize(b, (len(X), 1))


@mistake(
    "linear", "Only the first D units are filled in: the loop over units takes its bound from the wrong dimension."
)
def units_loop_too_short(X, W, b):
    return np.where(np.arange(len(b)) < len(W), linear(X, W, b), 0)


@mistake(
    "linear",
    "An index runs past the D inputs. Check which dimension each loop takes its bound from, and the order of your "
    "indices.",
)
def inputs_loop_too_long(X, W, b):
    return sum(np.outer(X[:, d], W[d]) for d in range(len(b))) + b


def linear_grads(grad_out, X, W, **wrong):
    """The right gradients, but for those given."""
    return tuple((dict(zip(("grad_X", "grad_W", "grad_b"), linear_backward(grad_out, X, W))) | wrong).values())


@mistake(
    "linear_backward",
    "Each of grad_W and grad_b is N times too small, where N is the batch size. The layer sums over the examples; "
    "only the loss takes a mean.",
)
def linear_averages_parameters(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_W=X.T @ grad_out / len(X), grad_b=grad_out.mean(axis=0))


@mistake(
    "linear_backward",
    "Every gradient is N times too small, where N is the batch size. The layer sums over the examples; only the loss "
    "takes a mean.",
)
def linear_averages_everything(grad_out, X, W):
    return linear_backward(grad_out / len(X), X, W)


@mistake(
    "linear_backward",
    "grad_W is N times too small, where N is the batch size. The layer sums over the examples; only the loss takes a "
    "mean.",
)
def weight_gradient_averaged(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_W=X.T @ grad_out / len(X))


@mistake(
    "linear_backward",
    "grad_b is N times too small, where N is the batch size. The layer sums over the examples; only the loss takes a "
    "mean.",
)
def bias_gradient_averaged(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_b=grad_out.mean(axis=0))


@mistake(
    "linear_backward",
    "grad_X is N times too small, where N is the batch size. The layer sums over the examples; only the loss takes a "
    "mean.",
)
def input_gradient_averaged(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_X=grad_out @ W.T / len(X))


@mistake(
    "linear_backward", "grad_b has one entry for each example, not for each unit: it is summed along the wrong axis."
)
def bias_gradient_wrong_axis(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_b=grad_out.sum(axis=1))


@mistake("linear_backward", "grad_b is a single number: the sum runs over the units as well as the examples.")
def bias_gradient_one_number(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_b=grad_out.sum())


@mistake(
    "linear_backward", "grad_b still has a row for each example. They all share one bias, so their gradients add up."
)
def bias_gradient_not_summed(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_b=grad_out)


@mistake("linear_backward", "grad_b has the right numbers but an extra axis. It must be shaped like b.")
def bias_gradient_as_row(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_b=grad_out.sum(axis=0, keepdims=True))


@mistake("linear_backward", "grad_b is all ones, the local derivative. The chain rule also needs grad_out.")
def bias_gradient_ones(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_b=np.ones(W.shape[1]))


@mistake("linear_backward", "grad_b is all zeros: it is never filled in.")
def bias_gradient_zeros(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_b=np.zeros(W.shape[1]))


@mistake(
    "linear_backward", "grad_b is summed from X. The bias meets no input, so its gradient comes from grad_out alone."
)
def bias_gradient_from_inputs(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_b=X.sum(axis=0))


@mistake(
    "linear_backward",
    "grad_b is summed from grad_W. The bias meets no input, so its gradient comes from grad_out alone.",
)
def bias_gradient_from_weights(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_b=(X.T @ grad_out).sum(axis=0))


@mistake("linear_backward", "grad_b comes from the first example only. Every example contributes.")
def bias_gradient_first_example(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_b=grad_out[0])


@mistake("linear_backward", "grad_b comes from the last example only. Every example adds to it.")
def bias_gradient_last_example(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_b=grad_out[-1])


@mistake(
    "linear_backward", "grad_W comes from the last example only: the loop overwrites it, where it should add to it."
)
def weight_gradient_last_example(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_W=np.outer(X[-1], grad_out[-1]))


@mistake(
    "linear_backward",
    "grad_W and grad_b come from the last example only: the loop overwrites them, where it should add to them.",
)
def parameter_gradients_last_example(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_W=np.outer(X[-1], grad_out[-1]), grad_b=grad_out[-1])


@mistake("linear_backward", "grad_W is transposed. It must be shaped like W: inputs by outputs.")
def weight_gradient_transposed(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_W=grad_out.T @ X)


@mistake("linear_backward", "grad_X is transposed. It must be shaped like X, with a row for each example.")
def input_gradient_transposed(grad_out, X, W):
    return linear_grads(grad_out, X, W, grad_X=W @ grad_out.T)


@mistake("linear_backward", "grad_X and grad_W are in each other's places: check the order in which you return them.")
def linear_gradients_swapped(grad_out, X, W):
    grad_X, grad_W, grad_b = linear_backward(grad_out, X, W)
    return grad_W, grad_X, grad_b


@mistake("linear_backward", "The gradients are right, but grad_X comes last, where it should come first.")
def linear_input_gradient_last(grad_out, X, W):
    grad_X, grad_W, grad_b = linear_backward(grad_out, X, W)
    return grad_W, grad_b, grad_X


@mistake("linear_backward", "grad_W and grad_b are in each other's places: check the order in which you return them.")
def linear_bias_gradient_second(grad_out, X, W):
    grad_X, grad_W, grad_b = linear_backward(grad_out, X, W)
    return grad_X, grad_b, grad_W


@mistake("linear_backward", "grad_X is missing from what you return. The layer below needs it.")
def linear_input_gradient_missing(grad_out, X, W):
    return linear_backward(grad_out, X, W)[1:]


@mistake("linear_backward", misfit("M", "D"))
def backward_pairs_m_with_d(grad_out, X, W):
    return grad_out @ W


@mistake("linear_backward", misfit("M", "D"))
def backward_pairs_m_with_d_in_dot(grad_out, X, W):
    return np.dot(grad_out, W)


@mistake("linear_backward", misfit("D", "N"))
def backward_pairs_d_with_n(grad_out, X, W):
    return X @ grad_out


@mistake("linear_backward", misfit("D", "N"))
def backward_pairs_d_with_n_in_dot(grad_out, X, W):
    return np.dot(X, grad_out)


@mistake("linear_backward", misfit("M", "N"))
def backward_pairs_m_with_n(grad_out, X, W):
    return grad_out @ X


@mistake("linear_backward", misfit("M", "N"))
def backward_pairs_m_with_n_in_dot(grad_out, X, W):
    return np.dot(grad_out, X)


@mistake("linear_backward", misfit("N", "D"))
def backward_pairs_n_with_d(grad_out, X, W):
    return grad_out.T @ W


@mistake("linear_backward", misfit("N", "D"))
def backward_pairs_n_with_d_in_dot(grad_out, X, W):
    return np.dot(grad_out.T, W)


@mistake("linear_backward", misfit("D", "M"))
def backward_pairs_d_with_m(grad_out, X, W):
    return X @ grad_out.T


@mistake("linear_backward", misfit("D", "M"))
def backward_pairs_d_with_m_in_dot(grad_out, X, W):
    return np.dot(X, grad_out.T)
