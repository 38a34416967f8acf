"""Known mistakes in the question `convolution`, model-written from general knowledge of such courses."""

from training.convolution import convolve, image_gradient

from autograder import mistake


@mistake(
    "convolution.convolve",
    "Your filters are flipped, as in signal processing. Here the forward pass uses them as they are.",
)
def filters_flipped(X, W, b):
    return convolve(X, W[:, :, ::-1, ::-1], b)


@mistake(
    "convolution.image_gradient",
    "Your filters are not flipped. On the way back, reverse both their rows and their columns.",
)
def filters_not_flipped(grad_out, W):
    return image_gradient(grad_out, W[:, :, ::-1, ::-1])
