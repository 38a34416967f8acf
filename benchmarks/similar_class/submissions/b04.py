import numpy as np
import math

ZERO = 0.0
ONE = 1.0

# ---------------------------------------------------------
#     FUNCTION SIGMOID
# ---------------------------------------------------------
def sigmoid(a):
    work = np.array(a, dtype=np.float64).flatten()
    for i in range(work.size):
        if (work[i] >= ZERO):
            work[i] = ONE/(ONE + math.exp(-work[i]))
        else:
            tmp = math.exp(work[i])
            work[i] = tmp/(ONE + tmp)
        # end if
    # end do
    return work.reshape(np.shape(a))

def sigmoid_backward(grad_z, z):
    return grad_z*z*(ONE - z)

# ---------------------------------------------------------
#     AFFINE MAP AND ITS ADJOINT
# ---------------------------------------------------------
def linear(X, W, b):
    res = np.dot(X, W)
    for j in range(len(b)):
        res[:, j] = res[:, j] + b[j]
    return res

def linear_backward(grad_out, X, W):
    m = W.shape[1]
    gw = np.zeros(W.shape)
    gb = np.zeros(m)
    for j in range(m):
        gw[:, j] = np.dot(grad_out[:, j], X)
        gb[j] = grad_out[:, j].sum()
    gx = np.dot(grad_out, W.T)
    return gx, gw, gb

def softmax(scores):
    n, k = scores.shape
    prob = np.zeros((n, k))
    for i in range(n):
        smax = max(scores[i])
        ssum = ZERO
        for j in range(k):
            prob[i, j] = math.exp(scores[i, j] - smax)
            ssum = ssum + prob[i, j]
        prob[i] = prob[i]/ssum
    return prob

def softmax_cross_entropy(scores, y):
    n = scores.shape[0]
    g = softmax(scores)
    acc = ZERO
    for i in range(n):
        # THE LARGEST PROBABILITY NEVER UNDERFLOWS, SO WORK FROM THAT
        jmax = np.argmax(scores[i])
        acc = acc + scores[i, jmax] - scores[i, y[i]] - math.log(g[i, jmax])
        g[i, y[i]] = g[i, y[i]] - ONE
    return acc/float(n), g/float(n)

def init_params(n_in, n_hidden, n_out, rng):
    w1 = np.empty((n_in, n_hidden))
    w2 = np.empty((n_hidden, n_out))
    for w in (w1, w2):
        ni, nj = w.shape
        r = math.sqrt(6.0/float(ni + nj))
        for j in range(nj):
            for i in range(ni):
                w[i, j] = rng.uniform(-r, r)
    return {'W1': w1, 'W2': w2, 'b1': np.zeros(n_hidden), 'b2': np.zeros(n_out)}

def forward(params, X):
    h = linear(X, params['W1'], params['b1'])
    h = sigmoid(h)
    s = linear(h, params['W2'], params['b2'])
    return s, h

def predict(params, X):
    s, h = forward(params, X)
    ilab = np.zeros(len(s), dtype=int)
    for i in range(len(s)):
        for j in range(1, s.shape[1]):
            if (s[i, j] > s[i, ilab[i]]):
                ilab[i] = j
    return ilab

def backward(params, X, y):
    g = {}
    s, h = forward(params, X)
    f, work = softmax_cross_entropy(s, y)
    work, g['W2'], g['b2'] = linear_backward(work, h, params['W2'])
    work = sigmoid_backward(work, h)
    work, g['W1'], g['b1'] = linear_backward(work, X, params['W1'])
    return f, g

def sgd_step(params, grads, lr):
    for key in ('W1', 'b1', 'W2', 'b2'):
        params[key] = (-lr)*grads[key] + params[key]     # DAXPY
    return params

# ---------------------------------------------------------
#     MAIN ITERATION
# ---------------------------------------------------------
def train(params, X, y, orders, lr, batch_size):
    maxit = len(orders)
    n = len(y)
    hist = np.zeros(maxit)
    for it in range(maxit):
        ilo = 0
        while (ilo < n):
            nb = min(batch_size, n - ilo)
            xb = np.zeros((nb, X.shape[1]))
            yb = np.zeros(nb, dtype=int)
            for i in range(nb):
                ip = orders[it][ilo + i]
                xb[i] = X[ip]
                yb[i] = y[ip]
            f, g = backward(params, xb, yb)
            params = sgd_step(params, g, lr)
            ilo = ilo + nb
        # end do
        f, g = backward(params, X, y)
        hist[it] = f
    # end do
    return params, hist

def fit_digits(X, y, rng):
    NHID, MAXIT, NB, STEP = 24, 20, 20, 1.0
    p = init_params(64, NHID, 10, rng)
    iperm = np.empty((MAXIT, len(y)), dtype=int)
    for it in range(MAXIT):
        iperm[it] = np.arange(len(y))
        rng.shuffle(iperm[it])
    p, hist = train(p, X, y, iperm, STEP, NB)
    return p
