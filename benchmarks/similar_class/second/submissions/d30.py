import numpy as np

def sigmoid(a):
    ans = 1 / (1 + np.exp(-1.0 * a))
    return ans

def sigmoid_backward(grad_z, z):
    ans = z * grad_z * (1 - z)
    return ans

def linear(X, W, b):
    return np.matmul(X, W) + b

def linear_backward(grad_out, X, W):
    # checked the shapes on paper
    return np.matmul(grad_out, W.T), np.matmul(X.T, grad_out), np.sum(grad_out, axis=0)

def softmax(scores):
    s2 = scores.copy()
    for i in range(s2.shape[0]):
        s2[i, :] -= np.max(s2[i, :])
    s2 = np.exp(s2)
    sums = np.sum(s2, axis=1)
    return s2 / sums.reshape((-1, 1))

def softmax_cross_entropy(scores, y):
    size = scores.shape[0]
    s2 = scores - np.max(scores, axis=1).reshape((-1, 1))
    sums = np.sum(np.exp(s2), axis=1)
    errs = [np.log(sums[i]) - s2[i, y[i]] for i in range(size)]
    gr = softmax(scores)
    for k in np.unique(y):
        gr[y == k, k] -= 1
    return sum(errs) / size, gr / size

def init_params(n_in, n_hidden, n_out, rng):
    def r(a, b):
        return np.sqrt(6.0 / (a + b))
    d = {"W1": None, "b1": np.zeros(n_hidden), "W2": None, "b2": np.zeros(n_out)}
    d["W1"] = rng.uniform(-r(n_in, n_hidden), r(n_in, n_hidden), (n_in, n_hidden))
    d["W2"] = rng.uniform(-r(n_hidden, n_out), r(n_hidden, n_out), (n_hidden, n_out))
    return d

def forward(params, X):
    l1 = linear(X, params["W1"], params["b1"])
    sig = sigmoid(l1)
    l2 = linear(sig, params["W2"], params["b2"])
    return (l2, sig)

def predict(params, X):
    (l2, sig) = forward(params, X)
    return l2.argmax(axis=1)

def backward(params, X, y):
    d = {}
    (l2, sig) = forward(params, X)
    (err, l2_gr) = softmax_cross_entropy(l2, y)
    (sig_gr, d["W2"], d["b2"]) = linear_backward(l2_gr, sig, params["W2"])
    l1_gr = sigmoid_backward(sig_gr, sig)
    (x_gr, d["W1"], d["b1"]) = linear_backward(l1_gr, X, params["W1"])
    return (err, d)

def sgd_step(params, grads, lr):
    for k, v in params.items():
        params[k] = v - lr * grads[k]
    return params

def train(params, X, y, orders, lr, batch_size):
    cur = params
    errs = list()
    for ep in orders:
        left = 0
        right = batch_size
        while left < ep.shape[0]:
            bx = X[ep[left:right], :]
            by = y[ep[left:right]]
            cur = sgd_step(cur, backward(cur, bx, by)[1], lr)
            left, right = right, right + batch_size
        (err, d) = backward(cur, X, y)
        errs.append(err)
    return (cur, errs)

def fit_digits(X, y, rng):
    cur = init_params(64, 42, 10, rng)
    rate = 2.0
    prev = None
    for ep in range(45):
        (cur, errs) = train(cur, X, y, np.array([rng.permutation(X.shape[0])]), rate, 30)
        # handout says lower it if the loss jumps
        if prev is not None and errs[0] > prev:
            rate = rate * 0.8
        prev = errs[0]
    return cur
