import numpy as np

def sigmoid(a):
    z = 1.0/(1.0 + np.exp(-1*a))
    return z

def sigmoid_backward(grad_z, z):
    grad_a = grad_z * (z * (1 - z))
    return grad_a

def linear(X, W, b):
    out = np.matmul(X, W) + b
    return out

def linear_backward(grad_out, X, W):
    grad_X = np.matmul(grad_out, W.T)
    grad_W = np.matmul(X.T, grad_out)
    grad_b = np.sum(grad_out, axis = 0)
    return grad_X, grad_W, grad_b

def softmax(scores):
    c = np.max(scores, axis = 1).reshape(-1, 1)
    numerator = np.exp(scores - c)
    denominator = np.sum(numerator, axis = 1).reshape(-1, 1)
    return numerator / denominator

def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    p = softmax(scores)
    t = np.zeros((N, K))
    for n in range(N):
        t[n, y[n]] = 1
    # small number so log doesnt blow up
    loss = -np.sum(t * np.log(p + 1e-15)) / N
    grad_scores = (p - t) / N
    return loss, grad_scores

def init_params(n_in, n_hidden, n_out, rng):
    r_1 = (6 / (n_in + n_hidden)) ** 0.5
    r_2 = (6 / (n_hidden + n_out)) ** 0.5
    W1 = rng.uniform(-r_1, r_1, size = (n_in, n_hidden))
    W2 = rng.uniform(-r_2, r_2, size = (n_hidden, n_out))
    b1 = np.zeros(n_hidden)
    b2 = np.zeros(n_out)
    params = {"W1": W1, "b1": b1, "W2": W2, "b2": b2}
    return params

def forward(params, X):
    W1 = params["W1"]
    b1 = params["b1"]
    W2 = params["W2"]
    b2 = params["b2"]
    A = linear(X, W1, b1)
    Z = sigmoid(A)
    S = linear(Z, W2, b2)
    return S, Z

def predict(params, X):
    S, Z = forward(params, X)
    labels = np.argmax(S, axis = 1)
    return labels

def backward(params, X, y):
    W1 = params["W1"]
    W2 = params["W2"]
    S, Z = forward(params, X)
    loss, dL_dS = softmax_cross_entropy(S, y)
    dL_dZ, dL_dW2, dL_db2 = linear_backward(dL_dS, Z, W2)
    dL_dA = sigmoid_backward(dL_dZ, Z)
    dL_dX, dL_dW1, dL_db1 = linear_backward(dL_dA, X, W1)
    grads = {"W1": dL_dW1, "b1": dL_db1, "W2": dL_dW2, "b2": dL_db2}
    return loss, grads

def sgd_step(params, grads, lr):
    for k in params.keys():
        params[k] = params[k] - (lr * grads[k])
    return params

def train(params, X, y, orders, lr, batch_size):
    epochs, N = orders.shape
    losses = np.zeros(epochs)
    num_batches = int(np.ceil(N / batch_size))
    for e in range(epochs):
        X_shuffled = X[orders[e]]
        y_shuffled = y[orders[e]]
        for b in range(num_batches):
            X_batch = X_shuffled[b*batch_size : (b+1)*batch_size]
            y_batch = y_shuffled[b*batch_size : (b+1)*batch_size]
            loss, grads = backward(params, X_batch, y_batch)
            params = sgd_step(params, grads, lr)
        S, Z = forward(params, X)
        losses[e] = softmax_cross_entropy(S, y)[0]
    return params, losses

def fit_digits(X, y, rng):
    N = X.shape[0]
    epochs = 30
    lr = 0.5
    batch_size = 20
    hidden = 40
    orders = np.zeros((epochs, N), dtype = int)
    for e in range(epochs):
        orders[e] = rng.permutation(N)
    params = init_params(64, hidden, 10, rng)
    params, losses = train(params, X, y, orders, lr, batch_size)
    # print(losses)
    return params
