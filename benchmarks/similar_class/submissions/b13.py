import numpy as np
import time

def sigmoid( a ):
	'''
	SIGMOID  logistic function, elementwise
	'''
	a = np.asarray( a, float )
	z = np.empty( a.shape )
	neg = a < 0
	z[neg] = np.exp( a[neg] ) / ( 1 + np.exp( a[neg] ) )
	z[~neg] = 1 / ( 1 + np.exp( -a[~neg] ) )
	return z

def sigmoid_backward( grad_z, z ):
	return grad_z * z * ( 1 - z )

def linear( X, W, b ):
	return X @ W + np.atleast_2d( b )

def linear_backward( grad_out, X, W ):
	Xbar = grad_out @ W.T
	Wbar = X.T @ grad_out
	bbar = np.ones( ( 1, X.shape[0] ) ) @ grad_out
	return Xbar, Wbar, bbar.flatten()

def softmax( scores ):
	P = np.exp( scores - np.c_[ scores.max( 1 ) ] )
	return P / np.c_[ P.sum( 1 ) ]

def softmax_cross_entropy( scores, y ):
	'''
	SOFTMAX_CROSS_ENTROPY  uses linear indexing (sub2ind)
	'''
	sz = scores.shape
	lin = np.ravel_multi_index( ( np.r_[0:sz[0]], y ), sz )
	S0 = scores - np.c_[ scores.max( 1 ) ]
	logP = ( S0 - np.c_[ np.log( np.exp( S0 ).sum( 1 ) ) ] ).flatten()
	Sbar = np.exp( logP )
	Sbar[lin] -= 1
	return -logP[lin].sum() / sz[0], Sbar.reshape( sz ) / sz[0]

def init_params( n_in, n_hidden, n_out, rng ):
	n = [ n_in, n_hidden, n_out ]
	net = {}
	for l in range( 1, len( n ) ):
		r = np.sqrt( 6 / ( n[l-1] + n[l] ) )
		net['W%d' % l] = rng.uniform( -r, r, [ n[l-1], n[l] ] )
		net['b%d' % l] = np.zeros( n[l] )
	return net

def forward( params, X ):
	Z = sigmoid( linear( X, params['W1'], params['b1'] ) )
	S = linear( Z, params['W2'], params['b2'] )
	return S, Z

def predict( params, X ):
	S = forward( params, X )[0]
	row, col = np.nonzero( S == np.c_[ S.max( 1 ) ] )
	return col

def backward( params, X, y ):
	'''
	BACKWARD  primal solve followed by adjoint solve (bar = adjoint variable)
	'''
	S, Z = forward( params, X )
	obj, Sbar = softmax_cross_entropy( S, y )

	adj2 = linear_backward( Sbar, Z, params['W2'] )
	Abar = sigmoid_backward( adj2[0], Z )
	adj1 = linear_backward( Abar, X, params['W1'] )

	sens = {}
	for l, adj in enumerate( [ adj1, adj2 ] ):
		sens['W%d' % ( l+1 )] = adj[1]
		sens['b%d' % ( l+1 )] = adj[2]
	return obj, sens

def sgd_step( params, grads, lr ):
	fields = list( params.keys() )
	for f in range( len( fields ) ):
		params[fields[f]] = params[fields[f]] - lr * grads[fields[f]]
	return params

def train( params, X, y, orders, lr, batch_size ):
	orders = np.array( orders )
	first = np.r_[ 0:orders.shape[1]:batch_size ]
	last = np.minimum( first + batch_size, orders.shape[1] )
	conv = np.full( orders.shape[0], np.nan )
	for ep in range( conv.size ):
		for b in range( first.size ):
			I = orders[ ep, first[b]:last[b] ]
			obj, sens = backward( params, X[I,:], y[I] )
			params = sgd_step( params, sens, lr )
		conv[ep] = backward( params, X, y )[0]
	return params, conv

def fit_digits( X, y, rng ):
	'''
	FIT_DIGITS  multistart, keeps the lowest objective
	'''
	tic = time.time()
	objBest = np.inf
	for run in range( 4 ):
		net = init_params( X.shape[1], 35, y.max() + 1, rng )
		O = [ rng.permutation( y.size ) for ep in range( 40 ) ]
		net, conv = train( net, X, y, O, 1.25, 50 )
		if conv[-1] < objBest:
			objBest = conv[-1]
			netBest = net
		if time.time() - tic > 5:
			break
	return netBest
