import numpy as np;

def sigmoid(a):
	z = np.divide(1, 1 + np.exp(-a));
	return z

def sigmoid_backward(grad_z, z):
	grad_a = np.multiply(grad_z, np.multiply(z, 1 - z));
	return grad_a

def linear(X, W, b):
	out = np.zeros([X.shape[0], W.shape[1]]);
	for m in range(W.shape[1]):
		out[:,m] = X @ W[:,m] + b[m];
	return out

def linear_backward(grad_out, X, W):
	G = grad_out;
	grad_X = G @ W.transpose();
	grad_W = X.transpose() @ G;
	grad_b = np.mean(G, axis=0);
	return grad_X, grad_W, grad_b

def softmax(scores):
	St = scores.transpose();      # work down columns
	St = St - St.max(0);
	Pt = np.exp(St) / np.exp(St).sum(0);
	return Pt.transpose()

def softmax_cross_entropy(scores, y):
	St = scores.transpose();
	St = St - St.max(0);
	LP = St - np.log(np.exp(St).sum(0));
	Gt = np.exp(LP);
	loss = 0;
	for k in range(St.shape[0]):
		loss = loss - LP[k, y==k].sum();
		Gt[k, y==k] = Gt[k, y==k] - 1;
	loss = loss/y.size;
	return loss, Gt.transpose()/y.size

def init_params(n_in, n_hidden, n_out, rng):
	lim_1 = (6/(n_in + n_hidden))**(1/2);
	lim_2 = (6/(n_out + n_hidden))**(1/2);
	W_1 = rng.uniform(-lim_1, lim_1, [n_in, n_hidden]);
	W_2 = rng.uniform(-lim_2, lim_2, [n_hidden, n_out]);
	b_1 = np.zeros([n_hidden]);
	b_2 = np.zeros([n_out]);
	return {'W1':W_1, 'b1':b_1, 'W2':W_2, 'b2':b_2}

def forward(params, X):
	hidden = sigmoid(linear(X, params['W1'], params['b1']));
	scores = linear(hidden, params['W2'], params['b2']);
	return scores, hidden

def predict(params, X):
	S, Z = forward(params, X);
	row, col = np.nonzero(S == S.max(1)[:,None]);   # find()
	return col

def backward(params, X, y):
	# FORWARD SWEEP
	A = linear(X, params['W1'], params['b1']);
	Z = sigmoid(A);
	S = linear(Z, params['W2'], params['b2']);
	loss, G_S = softmax_cross_entropy(S, y);
	# BACKWARD SWEEP
	G_Z, G_W2, G_b2 = linear_backward(G_S, Z, params['W2']);
	G_A = sigmoid_backward(G_Z, Z);
	G_X, G_W1, G_b1 = linear_backward(G_A, X, params['W1']);
	return loss, {'W1':G_W1, 'b1':G_b1, 'W2':G_W2, 'b2':G_b2}

def sgd_step(params, grads, lr):
	fields = list(params.keys());
	for i in range(len(fields)):
		params[fields[i]] = params[fields[i]] - lr*grads[fields[i]];
	return params

def train(params, X, y, orders, lr, batch_size):
	N_full, N_left = divmod(y.size, batch_size);
	losses = np.zeros([orders.shape[0]]);
	for e in range(orders.shape[0]):
		IDX = orders[e, 0:N_full*batch_size].reshape(N_full, batch_size);
		for i in range(N_full):
			dummy, G = backward(params, X[IDX[i,:],:], y[IDX[i,:]]);
			params = sgd_step(params, G, lr);
		if N_left > 0:
			idx = orders[e, -N_left:];
			dummy, G = backward(params, X[idx,:], y[idx]);
			params = sgd_step(params, G, lr);
		S, Z = forward(params, X);
		losses[e], dummy = softmax_cross_entropy(S, y);
	return params, losses

def fit_digits(X, y, rng):
	orders = rng.permutation(y.size);
	for e in range(49):
		orders = np.vstack([orders, rng.permutation(y.size)]);
	net = init_params(64, 25, 10, rng);
	net, L = train(net, X, y, orders, 1.2, 50);
	print('final loss = %f' % L[-1]);
	return net
