"""Known mistakes in the question `forward`, model-written from general knowledge of such courses."""

import numpy as np
from neural_net import forward, init_params, linear, predict, sigmoid, softmax

from autograder import mistake


def glorot(fan_in, fan_out):
    return np.sqrt(6 / (fan_in + fan_out))


def drawn(n_in, n_hidden, n_out, draw):
    """Parameters whose weights come from draw(limit, shape)."""
    W1, W2 = (draw(glorot(*shape), shape) for shape in [(n_in, n_hidden), (n_hidden, n_out)])
    return {"W1": W1, "b1": np.zeros(n_hidden), "W2": W2, "b2": np.zeros(n_out)}


def limited(n_in, n_hidden, n_out, rng, limit):
    """Parameters whose weights are uniform within limit(fan_in, fan_out)."""
    return drawn(n_in, n_hidden, n_out, lambda _, shape: rng.uniform(-limit(*shape), limit(*shape), shape))


@mistake(
    "init_params",
    "All of a layer's weights are equal, so its units would stay identical. Each weight needs a draw of its own.",
)
def weights_all_equal(n_in, n_hidden, n_out, rng):
    return drawn(n_in, n_hidden, n_out, lambda limit, shape: np.full(shape, rng.uniform(-limit, limit)))


@mistake("init_params", "Each weight matrix is a single number: the draw is not given a shape.")
def weights_one_number(n_in, n_hidden, n_out, rng):
    return drawn(n_in, n_hidden, n_out, lambda limit, shape: rng.uniform(-limit, limit))


@mistake(
    "init_params",
    "Your weights come from a normal distribution, which bunches near zero and has no limit. Draw them uniformly.",
)
def weights_normal(n_in, n_hidden, n_out, rng):
    return drawn(n_in, n_hidden, n_out, lambda limit, shape: rng.normal(0, limit, shape))


@mistake("init_params", "Your weights all have the same sign. The range runs from minus the limit to plus the limit.")
def weights_one_sided(n_in, n_hidden, n_out, rng):
    return drawn(n_in, n_hidden, n_out, lambda limit, shape: rng.uniform(0, limit, shape))


@mistake("init_params", "Your weight matrices are transposed. Here they are inputs by outputs.")
def weights_transposed(n_in, n_hidden, n_out, rng):
    return drawn(n_in, n_hidden, n_out, lambda limit, shape: rng.uniform(-limit, limit, shape[::-1]))


@mistake(
    "init_params",
    "Your weights do not come from the rng that is passed in. Do not use np.random's own functions, or make a "
    "generator of your own.",
)
def rng_ignored(n_in, n_hidden, n_out, rng):
    return drawn(n_in, n_hidden, n_out, lambda limit, shape: np.random.default_rng(0).uniform(-limit, limit, shape))


@mistake("init_params", "Your weights are far too small: the limit is missing its square root.")
def limit_without_root(n_in, n_hidden, n_out, rng):
    return limited(n_in, n_hidden, n_out, rng, lambda fan_in, fan_out: 6 / (fan_in + fan_out))


@mistake("init_params", "Your weights are far too small: the square root covers the 6 only, not the whole fraction.")
def limit_root_of_numerator(n_in, n_hidden, n_out, rng):
    return limited(n_in, n_hidden, n_out, rng, lambda fan_in, fan_out: np.sqrt(6) / (fan_in + fan_out))


@mistake(
    "init_params", "Your weights are too large: the square root covers the denominator only, not the whole fraction."
)
def limit_root_of_denominator(n_in, n_hidden, n_out, rng):
    return limited(n_in, n_hidden, n_out, rng, lambda fan_in, fan_out: 6 / np.sqrt(fan_in + fan_out))


@mistake("init_params", "Your weights are far too large: fan-out is added after the division. Check the brackets.")
def limit_missing_brackets(n_in, n_hidden, n_out, rng):
    return limited(n_in, n_hidden, n_out, rng, lambda fan_in, fan_out: np.sqrt(6 / fan_in + fan_out))


@mistake("init_params", "Your weights are too large: the limit uses fan-in alone, and needs fan-out too.")
def limit_fan_in_only(n_in, n_hidden, n_out, rng):
    return limited(n_in, n_hidden, n_out, rng, lambda fan_in, fan_out: np.sqrt(6 / fan_in))


@mistake("init_params", "Your weights are too small: the limit multiplies fan-in by fan-out, where it should add them.")
def limit_multiplies_fans(n_in, n_hidden, n_out, rng):
    return limited(n_in, n_hidden, n_out, rng, lambda fan_in, fan_out: np.sqrt(6 / (fan_in * fan_out)))


@mistake(
    "init_params", "Your range is too narrow by a factor of the square root of 3: check the constant in the limit."
)
def limit_is_standard_deviation(n_in, n_hidden, n_out, rng):
    return limited(n_in, n_hidden, n_out, rng, lambda fan_in, fan_out: np.sqrt(2 / (fan_in + fan_out)))


@mistake("init_params", "Your range is half as wide as it should be. It reaches the full limit on each side of zero.")
def limit_halved(n_in, n_hidden, n_out, rng):
    return limited(n_in, n_hidden, n_out, rng, lambda fan_in, fan_out: glorot(fan_in, fan_out) / 2)


@mistake("init_params", "Your weights run from -1 to 1: they are not scaled to the layer's limit.")
def limit_is_one(n_in, n_hidden, n_out, rng):
    return limited(n_in, n_hidden, n_out, rng, lambda fan_in, fan_out: 1)


@mistake("init_params", "W2 uses the first layer's limit. Each layer has its own fan-in and fan-out.")
def limit_shared_by_layers(n_in, n_hidden, n_out, rng):
    return limited(n_in, n_hidden, n_out, rng, lambda fan_in, fan_out: glorot(n_in, n_hidden))


@mistake("init_params", "W1 uses the second layer's limit. Each layer has its own fan-in and fan-out.")
def limit_of_second_layer(n_in, n_hidden, n_out, rng):
    return limited(n_in, n_hidden, n_out, rng, lambda fan_in, fan_out: glorot(n_hidden, n_out))


@mistake(
    "init_params", "The limit for W1 uses the network's inputs and outputs. Fan-in and fan-out are each layer's own."
)
def limit_of_whole_network(n_in, n_hidden, n_out, rng):
    return limited(n_in, n_hidden, n_out, rng, lambda fan_in, fan_out: glorot(n_in, n_out))


@mistake("init_params", "Your biases are matrices of one row. They must be flat vectors.")
def biases_as_rows(n_in, n_hidden, n_out, rng):
    return init_params(n_in, n_hidden, n_out, rng) | {"b1": np.zeros((1, n_hidden)), "b2": np.zeros((1, n_out))}


@mistake("init_params", "Your biases are matrices of one column. They must be flat vectors.")
def biases_as_columns(n_in, n_hidden, n_out, rng):
    return init_params(n_in, n_hidden, n_out, rng) | {"b1": np.zeros((n_hidden, 1)), "b2": np.zeros((n_out, 1))}


@mistake("init_params", "Each bias is a single number. Every unit needs its own.")
def biases_one_number(n_in, n_hidden, n_out, rng):
    return init_params(n_in, n_hidden, n_out, rng) | {"b1": 0.0, "b2": 0.0}


@mistake(
    "init_params", "Your biases have an entry for each of a layer's inputs. They need one for each of its outputs."
)
def biases_sized_by_inputs(n_in, n_hidden, n_out, rng):
    return init_params(n_in, n_hidden, n_out, rng) | {"b1": np.zeros(n_in), "b2": np.zeros(n_hidden)}


@mistake("init_params", "b2 has an entry for each hidden unit. It needs one for each class.")
def output_bias_sized_by_hidden(n_in, n_hidden, n_out, rng):
    return init_params(n_in, n_hidden, n_out, rng) | {"b2": np.zeros(n_hidden)}


@mistake("init_params", "Your biases do not start at zero. Only the weights are random.")
def biases_not_zero(n_in, n_hidden, n_out, rng):
    return init_params(n_in, n_hidden, n_out, rng) | {"b1": np.ones(n_hidden), "b2": np.ones(n_out)}


def hidden_sums(params, X):
    return linear(X, params["W1"], params["b1"])


def from_hidden(params, hidden):
    return linear(hidden, params["W2"], params["b2"]), hidden


def without(params, *names):
    return params | {name: np.zeros_like(params[name]) for name in names}


@mistake("forward", "Your scores sum to 1 in each row: they have been through softmax. forward stops before that.")
def probabilities_as_scores(params, X):
    scores, hidden = forward(params, X)
    return softmax(scores), hidden


@mistake("forward", "Your scores have been through the sigmoid. Only the hidden layer has one.")
def sigmoid_on_scores(params, X):
    scores, hidden = forward(params, X)
    return sigmoid(scores), hidden


@mistake("forward", "Your scores are right, but the hidden values you return are the sigmoid's input, not its output.")
def hidden_before_sigmoid(params, X):
    return forward(params, X)[0], hidden_sums(params, X)


@mistake("forward", "The hidden layer never goes through the sigmoid, so the whole network is linear.")
def sigmoid_skipped(params, X):
    return from_hidden(params, hidden_sums(params, X))


@mistake("forward", "Your hidden values are right, but the second layer is fed the sigmoid's input, not its output.")
def scores_from_hidden_sums(params, X):
    return from_hidden(params, hidden_sums(params, X))[0], forward(params, X)[1]


@mistake("forward", "Your hidden layer uses tanh. This network uses the sigmoid.")
def hidden_tanh(params, X):
    return from_hidden(params, np.tanh(hidden_sums(params, X)))


@mistake("forward", "Your hidden layer uses ReLU. This network uses the sigmoid.")
def hidden_relu(params, X):
    return from_hidden(params, np.maximum(hidden_sums(params, X), 0))


@mistake("forward", "Your hidden layer uses softmax, where it should use the sigmoid.")
def hidden_softmax(params, X):
    return from_hidden(params, softmax(hidden_sums(params, X)))


@mistake("forward", "The hidden layer goes through the sigmoid twice.")
def hidden_sigmoid_twice(params, X):
    return from_hidden(params, sigmoid(forward(params, X)[1]))


@mistake("forward", "b1 is added after the sigmoid. It is part of the sigmoid's input.")
def bias_after_sigmoid(params, X):
    return from_hidden(params, sigmoid(X @ params["W1"]) + params["b1"])


@mistake("forward", "The hidden layer's bias is never added.")
def hidden_bias_omitted(params, X):
    return forward(without(params, "b1"), X)


@mistake("forward", "The output layer's bias is never added.")
def output_bias_omitted(params, X):
    return forward(without(params, "b2"), X)


@mistake("forward", "Neither layer's bias is added.")
def both_biases_omitted(params, X):
    return forward(without(params, "b1", "b2"), X)


@mistake(
    "forward", "K scores are being combined with M values. Check that each layer uses its own weights and its own bias."
)
def hidden_bias_reused(params, X):
    return forward(params | {"b2": params["b1"]}, X)


@mistake(
    "forward",
    "A product pairs the D inputs with an axis of length M. Check that the second layer is fed the hidden values, "
    "and that no weights are transposed.",
)
def second_layer_given_inputs(params, X):
    return from_hidden(params, X)


@mistake("forward", "You return the hidden values first. The scores come first.")
def forward_outputs_swapped(params, X):
    return forward(params, X)[::-1]


@mistake("forward", "You return only the scores. backward will need the hidden values too.")
def forward_returns_scores_only(params, X):
    return forward(params, X)[0]


@mistake("predict", "You return an example for each class, not a class for each example: check the axis.")
def argmax_down_columns(params, X):
    return forward(params, X)[0].argmax(axis=0)


@mistake("predict", "You return one index for the whole batch. Each row needs its own.")
def argmax_of_everything(params, X):
    return forward(params, X)[0].argmax()


@mistake("predict", "You pick the class with the lowest score, not the highest.")
def predicts_lowest_score(params, X):
    return forward(params, X)[0].argmin(axis=1)


@mistake("predict", "You return the highest score itself, not the class that has it.")
def predicts_score_itself(params, X):
    return forward(params, X)[0].max(axis=1)


@mistake("predict", "You return the highest probability itself, not the class that has it.")
def predicts_probability_itself(params, X):
    return softmax(forward(params, X)[0]).max(axis=1)


@mistake("predict", "You return every class's probability, not the label of the best one.")
def predicts_probabilities(params, X):
    return softmax(forward(params, X)[0])


@mistake("predict", "You return every class's score, not the label of the best one.")
def predicts_scores(params, X):
    return forward(params, X)[0]


@mistake(
    "predict", "You pick the most active hidden unit, not the best class: check which of forward's results you use."
)
def predicts_from_hidden(params, X):
    return forward(params, X)[1].argmax(axis=1)


@mistake("predict", "Rows whose scores are all negative get class 0. Scores can be below where your search starts.")
def search_starts_at_zero(params, X):
    return np.maximum(forward(params, X)[0], 0).argmax(axis=1)


@mistake("predict", "What forward returns is a pair, and you treat it as one array. Take the scores out first.")
def predicts_from_pair(params, X):
    return np.argmax(forward(params, X), axis=1)


@mistake("predict", "Your labels have an extra axis. They must be a flat vector.")
def labels_as_column(params, X):
    return predict(params, X)[:, None]


@mistake("predict", "Your labels are floats. They must be integers, so that they can be used as indices.")
def labels_as_floats(params, X):
    return predict(params, X).astype(float)


@mistake("predict", "Your labels are one too high. Classes count from 0.")
def labels_from_one(params, X):
    return predict(params, X) + 1


@mistake("predict", "You return a row of zeros and a 1 for each example, not the class's number.")
def labels_one_hot(params, X):
    return np.eye(len(params["b2"]), dtype=int)[predict(params, X)]


@mistake("predict", "Your labels come from a network without the sigmoid. Use the same scores as forward.")
def predict_skips_sigmoid(params, X):
    return from_hidden(params, hidden_sums(params, X))[0].argmax(axis=1)
