import numpy as np

NAMES = ['W1', 'b1', 'W2', 'b2']


def vec(d):
    return np.concatenate([d[k].ravel() for k in NAMES])


def unvec(v, like):
    ends = np.cumsum([like[k].size for k in NAMES])
    return {k: piece.reshape(like[k].shape) for k, piece in zip(NAMES, np.split(v, ends[:-1]))}


def sigmoid(a):
    # sigma(a) = exp(-softplus(-a))
    softplus = np.maximum(-a, 0) + np.log1p(np.exp(-abs(a)))
    return np.exp(-softplus)


def sigmoid_backward(grad_z, z):
    # the Jacobian is diagonal
    return z * (1 - z) * grad_z


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, grad_out.T.sum(axis=1)


def lse(S):
    return np.logaddexp.reduce(S, axis=1, keepdims=True)


def softmax(scores):
    # softmax is the gradient of lse
    return np.exp(scores - lse(scores))


def softmax_cross_entropy(scores, y):
    n, k = scores.shape
    Y = np.eye(k)[y, :]
    f = np.vdot(Y, lse(scores) - scores) / n
    Df = (softmax(scores) - Y) / n
    return f, Df


def init_params(n_in, n_hidden, n_out, rng):
    shapes = [(n_in, n_hidden), (n_hidden,), (n_hidden, n_out), (n_out,)]
    theta = {}
    for k, shape in zip(NAMES, shapes):
        if len(shape) == 1:
            theta[k] = np.zeros(shape)
        else:
            rho = np.sqrt(6 / np.sum(shape))
            theta[k] = rng.uniform(-rho, rho, shape)
    return theta


def forward(params, X):
    U, u, V, v = [params[k] for k in NAMES]
    Z = sigmoid(X @ U + u)
    return Z @ V + v, Z


def predict(params, X):
    S, _ = forward(params, X)
    return S.argmax(axis=1)


def backward(params, X, y):
    S, Z = forward(params, X)
    f, Delta2 = softmax_cross_entropy(S, y)
    Delta1 = sigmoid_backward(Delta2 @ params['W2'].T, Z)
    nabla = []
    for H, Delta in [(X, Delta1), (Z, Delta2)]:
        nabla.extend([H.T @ Delta, Delta.sum(axis=0)])
    return f, dict(zip(NAMES, nabla))


def sgd_step(params, grads, lr):
    return unvec(vec(params) - lr * vec(grads), params)


def train(params, X, y, orders, lr, batch_size):
    def oracle(theta, I=slice(None)):
        return backward(theta, X[I], y[I])

    m = -(-len(y) // batch_size)
    values = []
    for pi in orders:
        for j in range(m):
            _, g = oracle(params, pi[j * batch_size:(j + 1) * batch_size])
            params = sgd_step(params, g, lr)
        values.append(oracle(params)[0])
    return params, values


def fit_digits(X, y, rng):
    # Full-batch Nesterov on the Tikhonov-regularised loss.
    template = init_params(64, 30, 10, rng)
    alpha, lam = 0.8, 1e-4
    x = x_old = vec(template)
    for k in range(400):
        w = x + k / (k + 3) * (x - x_old)
        g = vec(backward(unvec(w, template), X, y)[1]) + lam * w
        x_old, x = x, w - alpha * g
    return unvec(x, template)
