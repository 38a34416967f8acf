import numpy as np

def sigmoid(a):
    return np.exp(a) / (1 + np.exp(a))

def sigmoid_backward(grad_z, z):
    grad_a = z * (1-z) * grad_z
    return grad_a

def linear(X, W, b):
    N = X.shape[0]
    M = W.shape[1]
    out = np.zeros((N,M))
    for m in range(M):
        out[:,m] = X @ W[:,m] + b[m]
    return out

def linear_backward(grad_out, X, W):
    grad_X = np.zeros(X.shape)
    grad_W = np.zeros(W.shape)
    grad_b = np.zeros(W.shape[1])
    for n in range(X.shape[0]):
        grad_X[n] = W @ grad_out[n]
        grad_W += np.outer(X[n], grad_out[n])
        grad_b += grad_out[n]
    return grad_X, grad_W, grad_b

def softmax_one(v):
    v = v - np.max(v)
    return np.exp(v) / np.sum(np.exp(v))

def softmax(scores):
    return np.array([softmax_one(v) for v in scores])

def softmax_cross_entropy(scores, y):
    N = len(scores)
    loss = 0
    grad_scores = []
    for n in range(N):
        c = np.max(scores[n])
        logp = (scores[n] - c) - np.log(np.sum(np.exp(scores[n] - c)))
        loss -= logp[y[n]] / N
        t = np.zeros(len(logp))
        t[y[n]] = 1
        grad_scores.append((softmax_one(scores[n]) - t) / N)
    return loss, np.array(grad_scores)

def init_params(n_in, n_hidden, n_out, rng):
    D = n_in
    M = n_hidden
    K = n_out
    W1 = rng.uniform(-np.sqrt(6/(D+M)), np.sqrt(6/(D+M)), (D,M))
    b1 = np.zeros(M)
    W2 = rng.uniform(-np.sqrt(6/(M+K)), np.sqrt(6/(M+K)), (M,K))
    b2 = np.zeros(K)
    return {"W1":W1, "b1":b1, "W2":W2, "b2":b2}

def forward(params, X):
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    scores = linear(hidden, params["W2"], params["b2"])
    return scores, hidden

def predict(params, X):
    scores, hidden = forward(params, X)
    return np.array([np.argmax(s) for s in scores])

def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, grad_S = softmax_cross_entropy(scores, y)
    #print(grad_S.shape)
    grad_Z = linear_backward(grad_S, hidden, params["W2"])[0]
    grad_W2 = linear_backward(grad_S, hidden, params["W2"])[1]
    grad_b2 = linear_backward(grad_S, hidden, params["W2"])[2]
    grad_A = sigmoid_backward(grad_Z, hidden)
    grad_W1 = linear_backward(grad_A, X, params["W1"])[1]
    grad_b1 = linear_backward(grad_A, X, params["W1"])[2]
    return loss, {"W1":grad_W1, "b1":grad_b1, "W2":grad_W2, "b2":grad_b2}

def sgd_step(params, grads, lr):
    for p in params:
        params[p] = params[p] - lr*grads[p]
    return params

def train(params, X, y, orders, lr, batch_size):
    losses = []
    N = len(y)
    full = N // batch_size
    leftover = N % batch_size
    for order in orders:
        for i in range(full):
            batch = order[i*batch_size : i*batch_size + batch_size]
            loss, grads = backward(params, X[batch], y[batch])
            params = sgd_step(params, grads, lr)
        if leftover != 0:
            batch = order[-leftover:]
            loss, grads = backward(params, X[batch], y[batch])
            params = sgd_step(params, grads, lr)
        scores, hidden = forward(params, X)
        loss, grad_S = softmax_cross_entropy(scores, y)
        losses.append(loss)
    return params, losses

def fit_digits(X, y, rng):
    # lr 0.1 -> 88%, lr 0.5 -> 93%, lr 1 -> 95%
    params = init_params(64, 24, 10, rng)
    orders = [rng.permutation(len(y)) for x in range(20)]
    params, losses = train(params, X, y, orders, 1, 25)
    return params
