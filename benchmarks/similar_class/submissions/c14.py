import copy
import numpy


def sigmoid(a):
	return 1. / (1. + numpy.exp(-1. * a))


def sigmoid_backward(grad_z, z):
	return grad_z * (1. - z) * z


def linear(X, W, b):
	return X.dot(W) + numpy.tile(b, (len(X), 1))


def linear_backward(grad_out, X, W):
	dX = W.dot(grad_out.T).T
	dW = grad_out.T.dot(X).T
	db = grad_out.mean(axis=0)
	return dX, dW, db


def _softmax_row(v):
	v = numpy.exp(v - v.max())
	return v / v.sum()


def softmax(scores):
	return numpy.apply_along_axis(_softmax_row, 1, scores)


def softmax_cross_entropy(scores, y):
	costs, deltas = [], []
	for v, label in zip(scores, y):
		v = v - v.max()
		lse = numpy.log(numpy.exp(v).sum())
		costs.append(lse - v[label])
		d = numpy.exp(v - lse)
		d[label] -= 1.
		deltas.append(d)
	return sum(costs) / len(costs), numpy.array(deltas) / len(deltas)


def init_params(n_in, n_hidden, n_out, rng):
	sizes = (n_in, n_hidden, n_out)
	net = {}
	for i, (left, right) in enumerate(zip(sizes[:-1], sizes[1:]), 1):
		eps = numpy.sqrt(6.) / numpy.sqrt(left + right)
		net['W{}'.format(i)] = rng.uniform(-eps, eps, left * right).reshape(left, right)
		net['b{}'.format(i)] = numpy.zeros((right,))
	return net


def forward(params, X):
	z1 = linear(X, params['W1'], params['b1'])
	a1 = sigmoid(z1)
	z2 = linear(a1, params['W2'], params['b2'])
	return z2, a1


def predict(params, X):
	z2, a1 = forward(params, X)
	return numpy.array([row.argmax() for row in z2])


def backward(params, X, y):
	z2, a1 = forward(params, X)
	cost, delta = softmax_cross_entropy(z2, y)
	nabla = {}
	for n, fed in (('2', a1), ('1', X)):
		delta, nabla['W' + n], nabla['b' + n] = linear_backward(delta, fed, params['W' + n])
		if n != '1':
			delta = sigmoid_backward(delta, fed)
	return cost, nabla


def sgd_step(params, grads, lr):
	result = copy.deepcopy(params)
	for k in result.keys():
		result[k] += -lr * grads[k]
	return result


def train(params, X, y, orders, lr, batch_size):
	costs = []
	for epoch in orders:
		queue = []
		for position, example in enumerate(epoch, 1):
			queue.append(example)
			if len(queue) == batch_size or position == len(epoch):
				cost, nabla = backward(params, X[queue, :], y[queue])
				params = sgd_step(params, nabla, lr)
				queue = []
		cost, nabla = backward(params, X, y)
		costs.append(cost)
	return params, costs


def fit_digits(X, y, rng):
	net = init_params(len(X[0]), 30, len(set(y)), rng)
	epochs = []
	for i in range(25):
		epochs.append(rng.permutation(len(X)))
	net, costs = train(net, X, y, numpy.array(epochs), .7, 10)
	# print('final cost %f' % costs[-1])
	return net
