"""Known mistakes in the question `softmax`, model-written from general knowledge of such courses."""

import numpy as np
from neural_net import softmax, softmax_cross_entropy

from autograder import mistake


def normalised(values, axis=1):
    return values / values.sum(axis=axis, keepdims=True)


def shifted(scores):
    return scores - scores.max(axis=1, keepdims=True)


@mistake(
    "softmax",
    "Large scores overflow the exponential and give NaN. Shift each row first, as the write-up describes, and "
    "exponentiate the shifted scores.",
)
def softmax_not_shifted(scores):
    return normalised(np.exp(scores))


@mistake(
    "softmax",
    "Rows of low scores give NaN: one shift is used for the whole matrix, so they underflow to 0/0. Each row needs "
    "its own.",
)
def softmax_global_shift(scores):
    return normalised(np.exp(scores - scores.max()))


@mistake(
    "softmax",
    "The shift is taken down each column, which changes the answer. Only a shift shared by a whole row cancels.",
)
def softmax_column_shift(scores):
    return normalised(np.exp(scores - scores.max(axis=0)))


@mistake("softmax", "A row with widely spread scores still overflows. After the shift, no score should be above zero.")
def softmax_minimum_shift(scores):
    return normalised(np.exp(scores - scores.min(axis=1, keepdims=True)))


@mistake(
    "softmax",
    "A row with widely spread scores still overflows. Centring is not enough: after the shift, no score should be "
    "above zero.",
)
def softmax_mean_shift(scores):
    return normalised(np.exp(scores - scores.mean(axis=1, keepdims=True)))


@mistake("softmax", "Extreme scores give NaN, because the shift is added and pushes them further out.")
def softmax_shift_added(scores):
    return normalised(np.exp(scores + scores.max(axis=1, keepdims=True)))


@mistake(
    "softmax",
    "Clipping makes different large scores equal, which changes their probabilities. A shift keeps their differences.",
)
def softmax_clips_scores(scores):
    return softmax(np.clip(scores, -500, 500))


@mistake("softmax", "Your columns sum to 1, not your rows. Each row is one example: check your axes.")
def softmax_down_columns(scores):
    return softmax(scores.T).T


@mistake("softmax", "Your columns sum to 1, not your rows: check the axis of the sum in the denominator.")
def softmax_sums_columns(scores):
    return normalised(np.exp(shifted(scores)), axis=0)


@mistake("softmax", "The whole matrix sums to 1, not each row: the sum in the denominator needs an axis.")
def softmax_sums_everything(scores):
    return normalised(np.exp(shifted(scores)), axis=None)


@mistake("softmax", "The whole matrix is treated as one example, and sums to 1. Work row by row.")
def softmax_of_whole_matrix(scores):
    return normalised(np.exp(scores - scores.max()), axis=None)


@mistake(
    "softmax",
    "A value for each row, shape (N,), is being lined up with the K columns. A reduction drops its axis unless you "
    "keep it.",
)
def softmax_drops_axis(scores):
    return scores - scores.max(axis=1)


@mistake("softmax", "You return the exponentials without dividing by each row's total.")
def softmax_not_normalised(scores):
    return np.exp(shifted(scores))


@mistake("softmax", "Only the numerator is shifted. The shift cancels only if the denominator has it too.")
def softmax_shifts_numerator_only(scores):
    return np.exp(shifted(scores)) / np.exp(scores).sum(axis=1, keepdims=True)


@mistake("softmax", "Only the denominator is shifted. The shift cancels only if the numerator has it too.")
def softmax_shifts_denominator_only(scores):
    return np.exp(scores) / np.exp(shifted(scores)).sum(axis=1, keepdims=True)


@mistake("softmax", "The denominator sums the shifted scores, not their exponentials.")
def softmax_divides_by_scores(scores):
    return np.exp(shifted(scores)) / shifted(scores).sum(axis=1, keepdims=True)


@mistake("softmax", "The denominator sums the scores, not their exponentials.")
def softmax_divides_by_raw_scores(scores):
    return np.exp(shifted(scores)) / scores.sum(axis=1, keepdims=True)


@mistake("softmax", "The scores are normalised without being exponentiated.")
def softmax_without_exp(scores):
    return normalised(shifted(scores))


@mistake("softmax", "The lowest score gets the highest probability: check the sign of what you exponentiate.")
def softmax_reversed(scores):
    return softmax(-scores)


@mistake("softmax", "You return the logarithms of the probabilities.")
def softmax_returns_logs(scores):
    return np.log(softmax(scores))


def one_hot(scores, y):
    return np.eye(scores.shape[1])[y]


def of_true_class(values, y):
    return values[np.arange(len(y)), y]


def log_softmax(scores):
    return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)


def with_loss(scores, y, loss):
    return loss, softmax_cross_entropy(scores, y)[1]


def with_gradient(scores, y, grad_scores):
    return softmax_cross_entropy(scores, y)[0], grad_scores


def scaled(scores, y, loss=1, gradient=1):
    right_loss, right_gradient = softmax_cross_entropy(scores, y)
    return loss * right_loss, gradient * right_gradient


@mistake(
    "softmax_cross_entropy",
    "Your gradient is N times too large, where N is the batch size. The loss is a mean, so its gradient is averaged "
    "too.",
)
def gradient_not_averaged(scores, y):
    return scaled(scores, y, gradient=len(y))


@mistake(
    "softmax_cross_entropy",
    "Your loss is N times too large, where N is the batch size: it is a sum, where it should be a mean.",
)
def loss_summed(scores, y):
    return scaled(scores, y, loss=len(y))


@mistake(
    "softmax_cross_entropy",
    "Your loss and gradient are both N times too large, where N is the batch size. The loss is a mean, not a sum.",
)
def loss_and_gradient_summed(scores, y):
    return scaled(scores, y, loss=len(y), gradient=len(y))


@mistake("softmax_cross_entropy", "Your loss is N times too small, where N is the batch size: it is averaged twice.")
def loss_averaged_twice(scores, y):
    return scaled(scores, y, loss=1 / len(y))


@mistake(
    "softmax_cross_entropy", "Your gradient is N times too small, where N is the batch size: it is averaged twice."
)
def gradient_averaged_twice(scores, y):
    return scaled(scores, y, gradient=1 / len(y))


@mistake(
    "softmax_cross_entropy", "Your loss is K times too small: the mean runs over the classes as well as the examples."
)
def loss_averaged_over_entries(scores, y):
    return scaled(scores, y, loss=1 / scores.shape[1])


@mistake(
    "softmax_cross_entropy",
    "Your gradient is K times too small: it is averaged over the classes as well as the examples.",
)
def gradient_averaged_over_entries(scores, y):
    return scaled(scores, y, gradient=1 / scores.shape[1])


@mistake("softmax_cross_entropy", "Your gradient is divided by the number of classes, not the number of examples.")
def gradient_divided_by_classes(scores, y):
    return scaled(scores, y, gradient=len(y) / scores.shape[1])


@mistake("softmax_cross_entropy", "Your loss is divided by the number of classes, not the number of examples.")
def loss_divided_by_classes(scores, y):
    return scaled(scores, y, loss=len(y) / scores.shape[1])


@mistake(
    "softmax_cross_entropy", "Your loss and gradient are divided by the number of classes, not the number of examples."
)
def both_divided_by_classes(scores, y):
    return scaled(scores, y, loss=len(y) / scores.shape[1], gradient=len(y) / scores.shape[1])


@mistake(
    "softmax_cross_entropy", "Your loss is negative. The logarithm of a probability is below zero, so check the sign."
)
def loss_negated(scores, y):
    return scaled(scores, y, loss=-1)


@mistake(
    "softmax_cross_entropy", "Your gradient has the wrong sign: raising the true class's score should lower the loss."
)
def gradient_negated(scores, y):
    return scaled(scores, y, gradient=-1)


@mistake("softmax_cross_entropy", "Your loss is in bits. Use the natural logarithm.")
def loss_in_bits(scores, y):
    return scaled(scores, y, loss=1 / np.log(2))


@mistake("softmax_cross_entropy", "Your loss uses base-10 logarithms. Use the natural logarithm.")
def loss_in_base_ten(scores, y):
    return scaled(scores, y, loss=1 / np.log(10))


@mistake("softmax_cross_entropy", "You return a loss for each example. The loss is one number, their mean.")
def loss_for_each_example(scores, y):
    return with_loss(scores, y, -of_true_class(log_softmax(scores), y))


@mistake(
    "softmax_cross_entropy",
    "Your loss is not finite when the true class is far behind: its probability rounds to 0 before the logarithm. "
    "Work out the log-probability from the shifted scores.",
)
def log_of_softmax(scores, y):
    return with_loss(scores, y, -np.log(of_true_class(softmax(scores), y)).mean())


@mistake(
    "softmax_cross_entropy",
    "Your loss stops growing when the true class is far behind: an epsilon or a clip is capping it. Work out the log-"
    "probability from the shifted scores, and you need neither.",
)
def loss_capped(scores, y):
    return with_loss(scores, y, -np.log(of_true_class(softmax(scores), y) + 1e-12).mean())


@mistake(
    "softmax_cross_entropy",
    "Your loss overflows on large scores. The sum of exponentials inside the logarithm needs the same shift as "
    "softmax.",
)
def loss_not_shifted(scores, y):
    return with_loss(scores, y, np.mean(np.log(np.exp(scores).sum(axis=1)) - of_true_class(scores, y)))


@mistake(
    "softmax_cross_entropy",
    "Your loss fails on a row of low scores: one shift is used for the whole matrix. Each row needs its own.",
)
def loss_global_shift(scores, y):
    lowered = scores - scores.max()
    return with_loss(scores, y, np.mean(np.log(np.exp(lowered).sum(axis=1)) - of_true_class(lowered, y)))


@mistake(
    "softmax_cross_entropy",
    "Your loss is too low by each row's maximum: the sum of exponentials is shifted, but the true class's score is "
    "not.",
)
def loss_true_score_not_shifted(scores, y):
    return with_loss(scores, y, np.mean(np.log(np.exp(shifted(scores)).sum(axis=1)) - of_true_class(scores, y)))


@mistake(
    "softmax_cross_entropy",
    "Your loss is too high by each row's maximum: the true class's score is shifted, but the log of the sum is not.",
)
def loss_shift_counted_twice(scores, y):
    return with_loss(scores, y, np.mean(np.logaddexp.reduce(scores, axis=1) - of_true_class(shifted(scores), y)))


@mistake("softmax_cross_entropy", "Your loss is minus the true class's probability: the logarithm is missing.")
def loss_without_log(scores, y):
    return with_loss(scores, y, -of_true_class(softmax(scores), y).mean())


@mistake("softmax_cross_entropy", "The sum of exponentials enters your loss without its logarithm.")
def loss_sum_without_log(scores, y):
    return with_loss(scores, y, np.mean(np.exp(shifted(scores)).sum(axis=1) - of_true_class(shifted(scores), y)))


@mistake(
    "softmax_cross_entropy", "You take the logarithm of the mean probability. Take each example's logarithm first."
)
def loss_log_of_mean(scores, y):
    return with_loss(scores, y, -np.log(of_true_class(softmax(scores), y).mean()))


@mistake(
    "softmax_cross_entropy",
    "Your loss averages over every class, and ignores y. Only each example's true class counts.",
)
def loss_over_all_classes(scores, y):
    return with_loss(scores, y, -log_softmax(scores).mean())


@mistake(
    "softmax_cross_entropy", "Your loss adds up every class, and ignores y. Only each example's true class counts."
)
def loss_sums_all_classes(scores, y):
    return with_loss(scores, y, -log_softmax(scores).sum(axis=1).mean())


@mistake(
    "softmax_cross_entropy",
    "Every example is scored against every label in the batch. Pair each row with its own label.",
)
def loss_selects_columns(scores, y):
    return with_loss(scores, y, -log_softmax(scores)[:, y].mean())


@mistake(
    "softmax_cross_entropy",
    "The labels are selecting rows, which are examples. A label selects a column of its own row.",
)
def loss_selects_rows(scores, y):
    return with_loss(scores, y, -log_softmax(scores)[y].mean())


@mistake("softmax_cross_entropy", "Your loss uses the highest-scoring class, not the true one.")
def loss_of_predicted_class(scores, y):
    return with_loss(scores, y, -log_softmax(scores).max(axis=1).mean())


@mistake(
    "softmax_cross_entropy",
    "Your gradient is only the probabilities: the true class's entry is never adjusted. Indexing with arrays makes a "
    "copy, so check where your change goes.",
)
def gradient_lacks_targets(scores, y):
    return with_gradient(scores, y, softmax(scores) / len(y))


@mistake("softmax_cross_entropy", "The true class's entry is raised, where it should be lowered.")
def gradient_adds_targets(scores, y):
    return with_gradient(scores, y, (softmax(scores) + one_hot(scores, y)) / len(y))


@mistake("softmax_cross_entropy", "Every class is treated as the true one. Only one entry in each row is.")
def gradient_lowers_every_class(scores, y):
    return with_gradient(scores, y, (softmax(scores) - 1) / len(y))


@mistake("softmax_cross_entropy", "Whole columns are treated as the true class. Pair each row with its own label.")
def gradient_selects_columns(scores, y):
    return with_gradient(scores, y, (softmax(scores) - one_hot(scores, y).max(axis=0)) / len(y))


@mistake(
    "softmax_cross_entropy",
    "The labels are selecting rows, which are examples. A label selects a column of its own row.",
)
def gradient_selects_rows(scores, y):
    grad_scores = softmax(scores)
    grad_scores[y] -= 1
    return with_gradient(scores, y, grad_scores / len(y))


@mistake(
    "softmax_cross_entropy",
    "You subtract the label's number from the probabilities. The target is a row of zeros with a single 1.",
)
def gradient_subtracts_labels(scores, y):
    return with_gradient(scores, y, (softmax(scores) - y[:, None]) / len(y))


@mistake(
    "softmax_cross_entropy",
    "An (N,) array, such as y, is being lined up with the K columns. Labels have to become rows of targets, and a "
    "reduction along rows has to keep its axis.",
)
def gradient_labels_not_one_hot(scores, y):
    return with_gradient(scores, y, softmax(scores) - y)


@mistake("softmax_cross_entropy", "Your gradient starts from the scores, not the probabilities.")
def gradient_from_scores(scores, y):
    return with_gradient(scores, y, (scores - one_hot(scores, y)) / len(y))


@mistake("softmax_cross_entropy", "Your gradient starts from the log-probabilities, not the probabilities.")
def gradient_from_logs(scores, y):
    return with_gradient(scores, y, (log_softmax(scores) - one_hot(scores, y)) / len(y))


@mistake(
    "softmax_cross_entropy", "Your gradient starts from the exponentials, before they are divided by their row's total."
)
def gradient_from_exponentials(scores, y):
    return with_gradient(scores, y, (np.exp(shifted(scores)) - one_hot(scores, y)) / len(y))


@mistake("softmax_cross_entropy", "Only the targets are divided by the batch size: check the brackets.")
def gradient_averages_targets_only(scores, y):
    return with_gradient(scores, y, softmax(scores) - one_hot(scores, y) / len(y))


@mistake(
    "softmax_cross_entropy",
    "Only the true class gets a gradient. Every score enters the denominator, so every score has one.",
)
def gradient_true_class_only(scores, y):
    return with_gradient(scores, y, (softmax(scores) - 1) * one_hot(scores, y) / len(y))


@mistake(
    "softmax_cross_entropy",
    "Your gradient's rows are merged into one. Each example keeps its own row, scaled by its share of the mean.",
)
def gradient_rows_collapsed(scores, y):
    return with_gradient(scores, y, (softmax(scores) - one_hot(scores, y)).mean(axis=0))


@mistake(
    "softmax_cross_entropy",
    "Your targets have too few columns. A batch need not contain every class, so take their number from scores, not y.",
)
def classes_counted_from_labels(scores, y):
    return with_gradient(scores, y, (softmax(scores) - np.eye(y.max() + 1)[y]) / len(y))


@mistake("softmax_cross_entropy", "Your targets always have ten columns. Take the number of classes from scores.")
def ten_classes_assumed(scores, y):
    return with_gradient(scores, y, (softmax(scores) - np.eye(10)[y]) / len(y))


@mistake("softmax_cross_entropy", "Each label picks the class before its own. Labels already count from 0.")
def labels_counted_from_one(scores, y):
    return softmax_cross_entropy(scores, y - 1)


@mistake("softmax_cross_entropy", "The scores go through softmax twice. The loss starts from the raw scores.")
def softmax_applied_twice(scores, y):
    return softmax_cross_entropy(softmax(scores), y)


@mistake("softmax_cross_entropy", "You return the gradient first. The loss comes first.")
def loss_and_gradient_swapped(scores, y):
    return softmax_cross_entropy(scores, y)[::-1]


@mistake("softmax_cross_entropy", "softmax_cross_entropy must return exactly two things: the loss, then its gradient.")
def loss_and_gradient_not_a_pair(scores, y):
    return softmax_cross_entropy(scores, y)[0]
