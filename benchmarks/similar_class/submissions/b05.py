import numpy as np

σ = lambda t: np.exp(-np.logaddexp(0, -t))


def sigmoid(a):
    # log σ(a) = -log(e^0 + e^-a)
    return σ(a)


def sigmoid_backward(grad_z, z):
    # σ' = σ(1 - σ)
    return z * (1 - z) * grad_z


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    # dL = <G, dX W + X dW + 1 db^T>; now take adjoints.
    G, one = grad_out, np.ones(len(X))
    return G @ W.T, X.T @ G, one @ G


def log_softmax(S):
    return S - np.logaddexp.reduce(S, axis=1, keepdims=True)


def softmax(scores):
    return np.exp(log_softmax(scores))


def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    T = np.identity(K)[y]
    Λ = log_softmax(scores)
    # Frobenius inner product
    return -np.vdot(T, Λ) / N, (np.exp(Λ) - T) / N


def init_params(n_in, n_hidden, n_out, rng):
    def U(m, n):
        r = np.sqrt(6 / (m + n))
        return rng.uniform(-r, r, (m, n))
    return {"W1": U(n_in, n_hidden), "b1": np.zeros(n_hidden), "W2": U(n_hidden, n_out), "b2": np.zeros(n_out)}


def forward(params, X):
    Z = σ(X @ params["W1"] + params["b1"])
    return Z @ params["W2"] + params["b2"], Z


def predict(params, X):
    S, _ = forward(params, X)
    return S.argmax(1)


def backward(params, X, y):
    S, Z = forward(params, X)
    L, δ2 = softmax_cross_entropy(S, y)
    δ1 = (δ2 @ params["W2"].T) * Z * (1 - Z)
    return L, dict(W1=X.T @ δ1, b1=δ1.sum(0), W2=Z.T @ δ2, b2=δ2.sum(0))


def sgd_step(params, grads, lr):
    return {i: θ - lr * grads[i] for i, θ in params.items()}


def partition(π, B):
    while len(π):
        yield π[:B]
        π = π[B:]


def train(params, X, y, orders, lr, batch_size):
    L = lambda θ: softmax_cross_entropy(forward(θ, X)[0], y)[0]
    iterates = [params]
    for π in orders:
        θ = iterates[-1]
        for I in partition(π, batch_size):
            _, g = backward(θ, X[I], y[I])
            θ = sgd_step(θ, g, lr)
        iterates.append(θ)
    return iterates[-1], list(map(L, iterates[1:]))


def fit_digits(X, y, rng):
    # Cesàro mean of the tail of the sequence, which damps the noise.
    θ = init_params(64, 50, 10, rng)
    seq = []
    while len(seq) < 60:
        θ = train(θ, X, y, [rng.permutation(len(X))], 1.5, 32)[0]
        seq += [θ]
    return {i: sum(φ[i] for φ in seq[-15:]) / 15 for i in θ}
