import numpy as np
from math import sqrt, ceil

DEBUG = False

def dbg(*args):
	if DEBUG:
		print(*args)

def sigmoid(a):
	return 1/(1 + np.exp(-a))

def sigmoid_backward(grad_z, z):
	return (1 - z)*z*grad_z

def linear(X, W, b):
	# bias trick: column of ones
	X1 = np.hstack((X, np.ones((len(X), 1))))
	return X1 @ np.vstack((W, b))

def linear_backward(grad_out, X, W):
	X1 = np.hstack((X, np.ones((len(X), 1))))
	both = X1.T @ grad_out
	return grad_out @ W.T, both[:-1], both[-1]

def softmax(scores):
	m = np.max(scores, axis=1)[:, None]
	num = np.exp(scores - m)
	den = np.sum(num, axis=1)[:, None]
	return num/den

def softmax_cross_entropy(scores, y):
	P = softmax(scores)
	T = np.zeros_like(P)
	T[np.arange(len(P)), y] = 1
	# the biggest prob is 1/den so it never underflows
	logP = scores - np.max(scores, axis=1)[:, None] + np.log(np.max(P, axis=1))[:, None]
	L = -np.vdot(T, logP)/len(P)
	dbg("L", L)
	return L, (P - T)/len(P)

def init_params(n_in, n_hidden, n_out, rng):
	r = [sqrt(6/(n_in + n_hidden)), sqrt(6/(n_hidden + n_out))]
	dbg("r", r)
	return {
		'W1' : rng.uniform(-r[0], r[0], (n_in, n_hidden)),
		'W2' : rng.uniform(-r[1], r[1], (n_hidden, n_out)),
		'b1' : np.full(n_hidden, 0.),
		'b2' : np.full(n_out, 0.)
	}

def forward(params, X):
	H = sigmoid(linear(X, params['W1'], params['b1']))
	O = linear(H, params['W2'], params['b2'])
	return O, H

def predict(params, X):
	O, H = forward(params, X)
	return np.argmax(O, axis=-1)

def backward(params, X, y):
	G = {}
	O, H = forward(params, X)
	L, G['O'] = softmax_cross_entropy(O, y)
	G['H'], G['W2'], G['b2'] = linear_backward(G['O'], H, params['W2'])
	G['A'] = sigmoid_backward(G['H'], H)
	G['X'], G['W1'], G['b1'] = linear_backward(G['A'], X, params['W1'])
	dbg({k: G[k].shape for k in G})
	return L, {k: G[k] for k in params}

def sgd_step(params, grads, lr):
	for k in params.keys():
		params[k] -= lr*grads[k]
	return params

def train(params, X, y, orders, lr, batch_size):
	E, N = np.shape(orders)
	per_epoch = ceil(N/batch_size)
	Ls = []
	for t in range(E*per_epoch):
		e, b = divmod(t, per_epoch)
		sel = orders[e][b*batch_size:][:batch_size]
		L, G = backward(params, X[sel], y[sel])
		params = sgd_step(params, G, lr)
		if b == per_epoch - 1:
			Ls.append(backward(params, X, y)[0])
			dbg("epoch", e, Ls[-1])
	return params, Ls

def fit_digits(X, y, rng):
	P = init_params(64, 40, 10, rng)
	L = float('inf')
	tries = 0
	while L > 0.02 and tries < 15:
		P, Ls = train(P, X, y, [rng.permutation(len(X)) for _ in range(5)], 1.25, 25)
		L = Ls[-1]
		tries += 1
	dbg("train acc", (predict(P, X) == y).mean())
	return P
