import numpy as np


# Q1
def sigmoid(a):
    top = np.exp(a)
    return top / (top + 1)


def sigmoid_backward(grad_z, z):
    temp = 1 - z
    temp2 = z * temp
    temp3 = temp2 * grad_z
    return temp3


# Q2
def linear(X, W, b):
    rows = []
    for x in X:
        temp = x @ W
        rows.append(temp + b)
    return np.array(rows)


def linear_backward(grad_out, X, W):
    gx = np.zeros(X.shape)
    gw = np.zeros(W.shape)
    gb = np.zeros(W.shape[1])
    for n in range(len(X)):
        g = grad_out[n]
        gx[n] = W @ g
        gw += np.outer(X[n], g)
        gb += g
    return gx, gw, gb


# Q3
def softmax(scores):
    ans = np.zeros(scores.shape)
    for n in range(len(scores)):
        temp = scores[n] - scores[n].max()
        temp2 = np.exp(temp)
        ans[n] = temp2 / temp2.sum()
    return ans


def softmax_cross_entropy(scores, y):
    p = softmax(scores)
    loss = 0
    g = []
    for n in range(len(scores)):
        c = scores[n].max()
        part1 = scores[n][y[n]] - c
        part2 = np.log(np.exp(scores[n] - c).sum())
        loss += part1 - part2
        t = [0] * len(scores[n])
        t[y[n]] = 1
        g.append((p[n] - np.array(t)) / len(scores))
    loss = loss * -1
    loss = loss / len(scores)
    return loss, np.array(g)


# Q4
def init_params(n_in, n_hidden, n_out, rng):
    fan1 = n_in + n_hidden
    fan2 = n_hidden + n_out
    r = np.sqrt(6 / fan1)
    rr = np.sqrt(6 / fan2)
    a = rng.uniform(-r, r, size=(n_in, n_hidden))
    b = np.array([0.0] * n_hidden)
    c = rng.uniform(-rr, rr, size=(n_hidden, n_out))
    d = np.array([0.0] * n_out)
    return {"W1": a, "b1": b, "W2": c, "b2": d}


def forward(params, X):
    step1 = linear(X, params["W1"], params["b1"])
    step2 = sigmoid(step1)
    step3 = linear(step2, params["W2"], params["b2"])
    return step3, step2


def predict(params, X):
    s, h = forward(params, X)
    ans = []
    for n in range(len(s)):
        temp = list(s[n])
        ans.append(temp.index(max(temp)))
    return np.array(ans)


# Q5
def backward(params, X, y):
    step1 = linear(X, params["W1"], params["b1"])
    step2 = sigmoid(step1)
    step3 = linear(step2, params["W2"], params["b2"])
    loss, back3 = softmax_cross_entropy(step3, y)
    back2, gw2, gb2 = linear_backward(back3, step2, params["W2"])
    back1 = sigmoid_backward(back2, step2)
    back0, gw1, gb1 = linear_backward(back1, X, params["W1"])
    ans = {"W1": gw1, "b1": gb1, "W2": gw2, "b2": gb2}
    return loss, ans


# Q6
def sgd_step(params, grads, lr):
    for k in params.keys():
        temp = grads[k] * lr
        params[k] = params[k] - temp
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for row in orders:
        full = len(row) // batch_size
        extra = len(row) % batch_size
        pos = 0
        for i in range(full):
            temp = row[pos:pos + batch_size]
            l, g = backward(params, X[temp], y[temp])
            params = sgd_step(params, g, lr)
            pos += batch_size
        # dont forget the leftovers!!
        if extra != 0:
            temp = row[pos:]
            l, g = backward(params, X[temp], y[temp])
            params = sgd_step(params, g, lr)
        s, h = forward(params, X)
        l, g = softmax_cross_entropy(s, y)
        losses.append(l)
    return params, losses


# Q7
def fit_digits(X, y, rng):
    p = init_params(64, 30, 10, rng)
    o = []
    while len(o) < 20:
        o.append(rng.permutation(len(y)))
    p, l = train(p, X, y, np.array(o), 1.5, 50)
    print("final loss", l[-1])
    return p
