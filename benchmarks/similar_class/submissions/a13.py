import numpy as np

def sigmoid(a):
	with np.errstate(over='ignore'):
		return np.reciprocal(1. + np.exp(np.negative(a)))

def sigmoid_backward(grad_z, z):
	return grad_z*z - grad_z*z*z

def linear(X, W, b):
	res = X.dot(W)
	res += b
	return res

def linear_backward(grad_out, X, W):
	return W.dot(grad_out.T).T, grad_out.T.dot(X).T, sum(grad_out)

def softmax(scores):
	cols = scores.T
	ex = np.exp(cols - cols.max(0))
	ex /= ex.sum(0)
	return ex.T

def softmax_cross_entropy(scores, y):
	m = len(scores)
	mx = scores.max(1)
	lse = mx + np.log(np.exp(scores.T - mx).sum(0))
	got = np.take_along_axis(scores, y.reshape(m, 1), 1).ravel()
	hot = np.zeros(scores.shape)
	np.put_along_axis(hot, y.reshape(m, 1), 1, 1)
	return (lse - got).sum()/m, (softmax(scores) - hot)/m

def init_params(n_in, n_hidden, n_out, rng):
	sz = [n_in, n_hidden, n_out]
	res = {}
	for i in (1, 2):
		lim = pow(6/(sz[i-1] + sz[i]), 1/2)
		res['W' + str(i)] = lim*(2*rng.random((sz[i-1], sz[i])) - 1)
		res['b' + str(i)] = np.zeros(sz[i])
	return res

def unpack(p):
	return p['W1'], p['b1'], p['W2'], p['b2']

def forward(params, X):
	u, b, v, c = unpack(params)
	act = sigmoid(linear(X, u, b))
	return linear(act, v, c), act

def predict(params, X):
	out, act = forward(params, X)
	return np.argsort(out)[:, -1]

def backward(params, X, y):
	u, b, v, c = unpack(params)
	out, act = forward(params, X)
	J, delta = softmax_cross_entropy(out, y)
	delta, dv, dc = linear_backward(delta, act, v)
	du, db = linear_backward(sigmoid_backward(delta, act), X, u)[1:]
	return J, dict(W1=du, b1=db, W2=dv, b2=dc)

def sgd_step(params, grads, lr):
	for k in grads: np.subtract(params[k], lr*grads[k], out=params[k])
	return params

def train(params, X, y, orders, lr, batch_size):
	Js = []
	m = len(X)
	for perm in orders:
		cuts = list(range(0, m, batch_size)) + [m]
		for lo, hi in zip(cuts, cuts[1:]):
			J, g = backward(params, X.take(perm[lo:hi], 0), y.take(perm[lo:hi]))
			sgd_step(params, g, lr)
		J, g = backward(params, X, y)
		Js.append(J)
	return params, Js

def fit_digits(X, y, rng):
	# 3 noisy copies of the data, helped a little on the leaderboard
	XX = np.concatenate([X] + [np.clip(X + rng.normal(0, .12, X.shape), 0, 1) for i in range(3)])
	yy = np.tile(y, 4)
	perms = rng.permuted(np.tile(np.arange(len(yy)), (24, 1)), axis=1)
	net, Js = train(init_params(64, 100, 10, rng), XX, yy, perms, .9, 40)
	return net
