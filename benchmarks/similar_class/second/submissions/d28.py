import numpy as np

hiddenSize = 35
learnRate = .9
howManyEpochs = 28
batch = 20

def sigmoid(a):
    return (1 / (1 + (np.exp(-a))))

def sigmoid_backward(grad_z, z):
    return (grad_z * (z * (1 - z)))

def linear(X, W, b):
    XW = X @ W
    out = XW + b
    return out

def linear_backward(grad_out, X, W):
    N, D = X.shape
    D, M = W.shape
    grad_X = (grad_out @ W.T).reshape(N, D)
    grad_W = (X.T @ grad_out).reshape(D, M)
    grad_b = np.zeros(M)
    for n in range(N):
        for m in range(M):
            grad_b[m] += grad_out[n][m]
    return grad_X, grad_W, grad_b

def softmax(scores):
    N, K = scores.shape
    maxes = np.repeat(np.max(scores, axis=1), K).reshape(N, K)
    top = np.exp(scores - maxes)
    bot = np.repeat(np.sum(top, axis=1), K).reshape(N, K)
    return top / bot

def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    P = softmax(scores)
    Ls = np.zeros(N)
    t = np.zeros((N, K))
    for n in range(N):
        right = y[n]
        t[n][right] = 1
        if P[n][right] > 1e-200:
            Ls[n] = -np.log(P[n][right])
        else:
            # too small, use the log formula
            cn = np.max(scores[n])
            Ls[n] = -(scores[n][right] - cn) + np.log(np.sum(np.exp(scores[n] - cn)))
    return np.sum(Ls) / N, (P - t) / N

def init_params(n_in, n_hidden, n_out, rng):
    rW1 = (6 / (n_in + n_hidden)) ** (1/2)
    rW2 = (6 / (n_hidden + n_out)) ** (1/2)
    W1 = (rng.random((n_in, n_hidden)) - .5) * 2 * rW1
    W2 = (rng.random((n_hidden, n_out)) - .5) * 2 * rW2
    params = {"W1" : W1, "b1" : np.zeros(n_hidden), "W2" : W2, "b2" : np.zeros(n_out)}
    return params

def forward(params, X):
    A = X @ params["W1"] + params["b1"]
    Z = sigmoid(A)
    S = Z @ params["W2"] + params["b2"]
    return S, Z

def predict(params, X):
    S, Z = forward(params, X)
    N, K = S.shape
    best = np.zeros(N).astype(int)
    for n in range(N):
        for k in range(K):
            if S[n][k] == np.max(S[n]):
                best[n] = k
    return best

def backward(params, X, y):
    A = X @ params["W1"] + params["b1"]
    Z = sigmoid(A)
    S = Z @ params["W2"] + params["b2"]
    L, LS = softmax_cross_entropy(S, y)
    LW2 = Z.T @ LS
    Lb2 = np.sum(LS, axis=0)
    LZ = LS @ params["W2"].T
    LA = LZ * Z * (1 - Z)
    LW1 = X.T @ LA
    Lb1 = np.sum(LA, axis=0)
    grads = {"W1" : LW1, "b1" : Lb1, "W2" : LW2, "b2" : Lb2}
    return L, grads

def sgd_step(params, grads, lr):
    params["W1"] -= lr * grads["W1"]
    params["W2"] -= lr * grads["W2"]
    params["b1"] -= lr * grads["b1"]
    params["b2"] -= lr * grads["b2"]
    return params

def train(params, X, y, orders, lr, batch_size):
    E, N = orders.shape
    losses = []
    for e in range(E):
        for n in range(N):
            if n % batch_size == 0:
                if n + batch_size > N:
                    these = orders[e][n:]
                else:
                    these = orders[e][n:n + batch_size]
                L, grads = backward(params, X[these], y[these])
                params = sgd_step(params, grads, lr)
        S, Z = forward(params, X)
        L, LS = softmax_cross_entropy(S, y)
        losses = losses + [L]
    return params, losses

def fit_digits(X, y, rng):
    N, D = X.shape
    orders = rng.permutation(N)
    for e in range(howManyEpochs - 1):
        orders = np.vstack((orders, rng.permutation(N)))
    params = init_params(D, hiddenSize, 10, rng)
    params, losses = train(params, X, y, orders, learnRate, batch)
    return params
