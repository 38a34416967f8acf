"""Training a network well: faster optimizers, ways to overfit less, and convolution.

Rows are examples, and arrays are float64. `grad_x` is the gradient of the loss for `x`, and has the shape of `x`.
Nothing may write into an array that it was given, except that an optimizer's step may update its own `state`.
"""
