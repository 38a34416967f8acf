import numpy as np

# I work with column vectors (as in my linear algebra notes) and transpose at the ends.


def sigmoid(a):
    return 1 / (1 + np.e ** (-a))


def sigmoid_backward(grad_z, z):
    dzda = z * (1 - z)
    return grad_z * dzda


def linear(X, W, b):
    return (W.T @ X.T + b.reshape(-1, 1)).T


def linear_backward(grad_out, X, W):
    Gt = grad_out.T
    return (W @ Gt).T, (Gt @ X).T, Gt.sum(axis=1)


def softmax(scores):
    # p_k = 1 / sum_j exp(s_j - s_k). If it overflows we get 1/inf = 0, which is right.
    differences = scores[:, None, :] - scores[:, :, None]
    return 1 / np.exp(differences).sum(axis=2)


def lse(v):
    m = max(v)
    return m + np.log(sum(np.exp(v - m)))


def e(i, dim):
    """i-th standard basis vector"""
    v = np.zeros(dim)
    v[i] = 1
    return v


def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    L = sum(lse(s) - s[i] for s, i in zip(scores, y))
    T = np.array([e(i, K) for i in y])
    return L / N, (softmax(scores) - T) / N


def radius(p, q):
    return np.sqrt(6) / np.sqrt(p + q)


def init_params(n_in, n_hidden, n_out, rng):
    A = 2 * rng.random((n_in, n_hidden)) - 1
    B = 2 * rng.random((n_hidden, n_out)) - 1
    return {"W1": radius(*A.shape) * A, "W2": radius(*B.shape) * B,
            "b1": np.zeros(n_hidden), "b2": np.zeros(n_out)}


def forward(params, X):
    f = lambda U: linear(U, params["W1"], params["b1"])
    g = lambda U: linear(U, params["W2"], params["b2"])
    Z = sigmoid(f(X))
    return g(Z), Z


def predict(params, X):
    S, Z = forward(params, X)
    return np.argsort(S, axis=1)[:, -1]


def backward(params, X, y):
    # The gradient is linear, so sum the contribution of each example.
    S, Z = forward(params, X)
    L, DS = softmax_cross_entropy(S, y)
    nabla = {name: np.zeros(params[name].shape) for name in params}
    for x, z, u in zip(X, Z, DS):
        J = np.diag(z * (1 - z))  # Jacobian of sigma
        v = J @ (params["W2"] @ u)
        nabla["W2"] += np.outer(z, u)
        nabla["b2"] += u
        nabla["W1"] += np.outer(x, v)
        nabla["b1"] += v
    return L, nabla


def sgd_step(params, grads, lr):
    return dict((name, params[name] - lr * grads[name]) for name in params)


def train(params, X, y, orders, lr, batch_size):
    q, r = divmod(len(X), batch_size)  # N = qB + r
    sizes = [batch_size] * q + ([r] if r != 0 else [])
    values = []
    for tau in orders:
        used = 0
        for m in sizes:
            subset = [tau[used + i] for i in range(m)]
            L, nabla = backward(params, X[subset], y[subset])
            params = sgd_step(params, nabla, lr)
            used += m
        S, Z = forward(params, X)
        values.append(softmax_cross_entropy(S, y)[0])
    return params, values


def fit_digits(X, y, rng):
    taus = [rng.permutation(len(X)) for n in range(25)]
    minimiser, values = train(init_params(64, 28, 10, rng), X, y, taus, 1, 20)
    return minimiser
