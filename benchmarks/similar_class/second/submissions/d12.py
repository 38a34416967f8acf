import numpy as np


def sigmoid(a):
    return 1. / (1. + np.exp(-a))

def sigmoid_backward(grad_z, z):
    return np.multiply(grad_z, np.multiply(z, 1 - z))

def linear(X, W, b):
    return np.add(np.matmul(X, W), b)

def linear_backward(grad_out, X, W):
    grad_b = np.sum(grad_out, 0)
    grad_W = np.matmul(np.transpose(X), grad_out)
    grad_X = np.matmul(grad_out, np.transpose(W))
    return grad_X, grad_W, grad_b

def softmax(scores):
    mx = np.expand_dims(np.max(scores, 1), 1)
    ex = np.exp(np.subtract(scores, mx))
    return np.divide(ex, np.expand_dims(np.sum(ex, 1), 1))

def softmax_cross_entropy(scores, y):
    n, k = np.shape(scores)
    T = np.identity(k)[y, :]
    mx = np.max(scores, 1)
    correct = np.sum(np.multiply(scores, T), 1)
    logsum = np.log(np.sum(np.exp(scores - np.expand_dims(mx, 1)), 1))
    J = -(1/n) * np.sum(correct - mx - logsum)
    dJ = (1/n) * (softmax(scores) - T)
    return J, dJ

def init_params(n_in, n_hidden, n_out, rng):
    eps1 = np.sqrt(6) / np.sqrt(n_in + n_hidden)
    eps2 = np.sqrt(6) / np.sqrt(n_hidden + n_out)
    params = {'W1': rng.uniform(low=-eps1, high=eps1, size=(n_in, n_hidden)),
              'b1': np.zeros((n_hidden,)),
              'W2': rng.uniform(low=-eps2, high=eps2, size=(n_hidden, n_out)),
              'b2': np.zeros((n_out,))}
    return params

def forward(params, X):
    z1 = linear(X, params['W1'], params['b1'])
    a1 = sigmoid(z1)
    z2 = linear(a1, params['W2'], params['b2'])
    return z2, a1

def predict(params, X):
    z2 = forward(params, X)[0]
    yhat = np.argmax(z2, 1)
    return yhat

def backward(params, X, y):
    # feedforward
    z1 = linear(X, params['W1'], params['b1'])
    a1 = sigmoid(z1)
    z2 = linear(a1, params['W2'], params['b2'])
    J, dz2 = softmax_cross_entropy(z2, y)
    # backprop
    da1, dW2, db2 = linear_backward(dz2, a1, params['W2'])
    dz1 = sigmoid_backward(da1, a1)
    da0, dW1, db1 = linear_backward(dz1, X, params['W1'])
    grads = {'W1': dW1,
             'b1': db1,
             'W2': dW2,
             'b2': db2}
    return J, grads

def sgd_step(params, grads, lr):
    W1 = params['W1'] - lr*grads['W1']
    b1 = params['b1'] - lr*grads['b1']
    W2 = params['W2'] - lr*grads['W2']
    b2 = params['b2'] - lr*grads['b2']
    return {'W1': W1, 'b1': b1, 'W2': W2, 'b2': b2}

def train(params, X, y, orders, lr, batch_size):
    J_hist = np.array([])
    for it in range(np.shape(orders)[0]):
        J_batches = []
        for k in np.arange(0, np.size(y), batch_size):
            ind = orders[it, k:k+batch_size]
            J, grads = backward(params, X[ind, :], y[ind])
            params = sgd_step(params, grads, lr)
            J_batches.append(J)
        J_hist = np.append(J_hist, np.mean(J_batches))
    return params, J_hist

def fit_digits(X, y, rng):
    m, n = np.shape(X)
    alpha = 1.5
    num_iters = 60
    orders = np.argsort(rng.random((num_iters, m)), axis=1)
    params, J_hist = train(init_params(n, 25, 10, rng), X, y, orders, alpha, 50)
    # plt.plot(J_hist)
    return params
