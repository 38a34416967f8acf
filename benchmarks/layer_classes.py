"""The reference for the homework of classes. Its layers remember their inputs."""

import numpy as np


class Linear:
    def __init__(self, W, b):
        self.W, self.b = W, b

    def forward(self, X):
        # BEGIN SOLUTION
        self.X = X
        return X @ self.W + self.b
        # END SOLUTION

    def backward(self, grad_out):
        # BEGIN SOLUTION
        self.grad_W = self.X.T @ grad_out
        self.grad_b = grad_out.sum(axis=0)
        return grad_out @ self.W.T
        # END SOLUTION

    def step(self, lr):
        # BEGIN SOLUTION
        self.W = self.W - lr * self.grad_W
        self.b = self.b - lr * self.grad_b
        # END SOLUTION


class Sigmoid:
    def forward(self, a):
        # BEGIN SOLUTION
        self.z = np.exp(-np.logaddexp(0, -a))
        return self.z
        # END SOLUTION

    def backward(self, grad_z):
        # BEGIN SOLUTION
        return grad_z * self.z * (1 - self.z)
        # END SOLUTION


class CrossEntropy:
    def forward(self, scores, y):
        # BEGIN SOLUTION
        shifted = scores - scores.max(axis=1, keepdims=True)
        self.log_p = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
        self.y = y
        return -self.log_p[np.arange(len(y)), y].mean()
        # END SOLUTION

    def backward(self):
        # BEGIN SOLUTION
        grad = np.exp(self.log_p)
        grad[np.arange(len(self.y)), self.y] -= 1
        return grad / len(self.y)
        # END SOLUTION


class Network:
    def __init__(self, W1, b1, W2, b2):
        self.layers = [Linear(W1, b1), Sigmoid(), Linear(W2, b2)]

    def forward(self, X):
        # BEGIN SOLUTION
        for layer in self.layers:
            X = layer.forward(X)
        return X
        # END SOLUTION

    def backward(self, grad):
        # BEGIN SOLUTION
        for layer in reversed(self.layers):
            grad = layer.backward(grad)
        return grad
        # END SOLUTION
