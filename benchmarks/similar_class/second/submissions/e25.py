import numpy as np

# NOTE: helper names follow the equations in the handout.


def sigmoid(a):
    return np.piecewise(np.asarray(a, float), [np.asarray(a) < 0],
                        [lambda v: np.exp(v) / (np.exp(v) + 1),
                         lambda v: 1 / (np.exp(-v) + 1)])


def sigmoid_backward(grad_z, z):
    return grad_z * (1 - z) * z


def linear(X, W, b):
    return np.inner(X, W.T) + b


def linear_backward(grad_out, X, W):
    wrt_X = np.inner(grad_out, W)
    wrt_W = np.inner(X.T, grad_out.T)
    wrt_b = np.sum(grad_out, axis=0)
    return wrt_X, wrt_W, wrt_b


def col(v):
    return np.reshape(v, (len(v), 1))


def log_p(s):
    s_minus_c = s - col(np.max(s, axis=1))
    return s_minus_c - col(np.log(np.sum(np.exp(s_minus_c), axis=1)))


def L(s, y):
    return -np.average([lp[k] for lp, k in zip(log_p(s), y)])


def t(y, K):
    kk, yy = np.meshgrid(np.arange(K), y)
    return (kk == yy).astype(float)


def softmax(scores):
    return np.exp(log_p(scores))


def softmax_cross_entropy(scores, y):
    N, K = np.shape(scores)
    return L(scores, y), (softmax(scores) - t(y, K)) / N


def init_params(n_in, n_hidden, n_out, rng):
    params = dict(W1=np.zeros((n_in, n_hidden)), b1=np.zeros(n_hidden),
                  W2=np.zeros((n_hidden, n_out)), b2=np.zeros(n_out))
    for W in (params['W1'], params['W2']):
        fan_in, fan_out = W.shape
        r = np.sqrt(6 / (fan_in + fan_out))
        W += rng.uniform(-r, r, W.shape)
    return params


def forward(params, X):
    A = linear(X, params['W1'], params['b1'])
    Z = sigmoid(A)
    return linear(Z, params['W2'], params['b2']), Z


def predict(params, X):
    S = forward(params, X)[0]
    return np.nanargmax(S, axis=1)


def backward(params, X, y):
    d = {}  # d[name] = dL/d(name)
    S, Z = forward(params, X)
    loss, d['S'] = softmax_cross_entropy(S, y)
    d['Z'], d['W2'], d['b2'] = linear_backward(d['S'], Z, params['W2'])
    d['A'] = sigmoid_backward(d['Z'], Z)
    d['X'], d['W1'], d['b1'] = linear_backward(d['A'], X, params['W1'])
    return loss, {name: d[name] for name in params}


def sgd_step(params, grads, lr):
    for theta in params:
        params[theta] = params[theta] - lr * grads[theta]
    return params


def train(params, X, y, orders, lr, batch_size):
    nbins = int(np.ceil(len(X) / batch_size))
    losses = []
    for visit in orders:
        for chunk in np.array_split(visit, batch_size * np.arange(1, nbins)):
            params = sgd_step(params, backward(params, X[chunk], y[chunk])[-1], lr)
        losses.append(L(forward(params, X)[0], y))
    return params, np.array(losses)


def fit_digits(X, y, rng):
    # burn in, then stack the later samples like exposures
    def shuffles(n):
        return np.array([rng.permutation(y.shape[0]) for i in range(n)])

    walker, _ = train(init_params(64, 50, 10, rng), X, y, shuffles(40), 1.0, 30)
    chain = []
    for i in range(15):
        walker, _ = train(walker, X, y, shuffles(2), 1.0, 30)
        chain.append(dict(walker))
    return {name: np.mean([sample[name] for sample in chain], axis=0) for name in walker}
