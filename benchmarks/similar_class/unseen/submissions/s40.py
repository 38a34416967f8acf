import numpy as np

#############################
#        ACTIVATIONS        #
#############################

def sigmoid( a ):
	expNeg = np.exp( -a )
	return 1.0 / ( 1.0 + expNeg )

def sigmoid_backward( grad_z, z ):
	return grad_z * ( z * ( 1.0 - z ) )

def softmax( scores ):
	pOut = np.empty( scores.shape )
	for iRow in range( scores.shape[0] ):
		vExp = np.exp( scores[iRow, :] - scores[iRow, :].max() )
		pOut[iRow, :] = vExp / vExp.sum()
	return pOut

def softmax_cross_entropy( scores, y ):
	nRows = scores.shape[0]
	fScale = 1.0 / nRows
	mGrad = softmax( scores ) * fScale
	fLoss = 0.0
	for iRow in range( nRows ):
		fMax = scores[iRow, :].max()
		fLogSum = np.log( np.exp( scores[iRow, :] - fMax ).sum() )
		fLoss += fScale * ( fMax + fLogSum - scores[iRow, y[iRow]] )
		mGrad[iRow, y[iRow]] -= fScale
	return fLoss, mGrad

#############################
#          LAYERS           #
#############################

def linear( X, W, b ):
	return np.add( np.matmul( X, W ), b )

def linear_backward( grad_out, X, W ):
	mGradX = np.zeros( X.shape )
	mGradW = np.zeros( W.shape )
	vGradB = np.zeros( W.shape[1] )
	for iRow in range( X.shape[0] ):
		mGradX[iRow] = np.matmul( W, grad_out[iRow] )
		mGradW += np.outer( X[iRow], grad_out[iRow] )
		vGradB += grad_out[iRow]
	return mGradX, mGradW, vGradB

def init_params( n_in, n_hidden, n_out, rng ):
	fR1 = np.sqrt( 6.0 / float( n_in + n_hidden ) )
	fR2 = np.sqrt( 6.0 / float( n_hidden + n_out ) )
	tNet = { "W1": None, "b1": np.zeros( n_hidden ), "W2": None, "b2": np.zeros( n_out ) }
	tNet["W1"] = 2.0 * fR1 * ( rng.random( ( n_in, n_hidden ) ) - 0.5 )
	tNet["W2"] = 2.0 * fR2 * ( rng.random( ( n_hidden, n_out ) ) - 0.5 )
	return tNet

def forward( params, X ):
	mSum = linear( X, params["W1"], params["b1"] )
	mHid = sigmoid( mSum )
	mOut = linear( mHid, params["W2"], params["b2"] )
	return mOut, mHid

def predict( params, X ):
	mOut, mHid = forward( params, X )
	return mOut.argmax( axis = 1 ).astype( np.int64 )

def backward( params, X, y ):
	tGrad = {}
	mOut, mHid = forward( params, X )
	fLoss, mDOut = softmax_cross_entropy( mOut, y )
	tRet = linear_backward( mDOut, mHid, params["W2"] )
	tGrad["W2"] = tRet[1]
	tGrad["b2"] = tRet[2]
	tRet = linear_backward( sigmoid_backward( tRet[0], mHid ), X, params["W1"] )
	tGrad["W1"] = tRet[1]
	tGrad["b1"] = tRet[2]
	return fLoss, tGrad

#############################
#         TRAINING          #
#############################

def sgd_step( params, grads, lr ):
	params["W1"] -= lr * grads["W1"]
	params["W2"] -= lr * grads["W2"]
	params["b1"] -= lr * grads["b1"]
	params["b2"] -= lr * grads["b2"]
	return params

def train( params, X, y, orders, lr, batch_size ):
	nTotal = X.shape[0]
	vLoss = [0.0] * len( orders )
	for iEpoch in range( len( orders ) ):
		nLeft = nTotal
		while nLeft > 0:
			nTake = min( nLeft, batch_size )
			iFirst = nTotal - nLeft
			vIdx = orders[iEpoch][iFirst : iFirst + nTake]
			fLoss, tGrad = backward( params, X[vIdx], y[vIdx] )
			sgd_step( params, tGrad, lr )
			nLeft -= nTake
		mOut, mHid = forward( params, X )
		vLoss[iEpoch], mUnused = softmax_cross_entropy( mOut, y )
	return params, vLoss

def fit_digits( X, y, rng ):
	tNet = init_params( 64, 32, 10, rng )
	vIdx = np.arange( X.shape[0] )
	for iEpoch in range( 20 ):
		rng.shuffle( vIdx )
		train( tNet, X, y, [vIdx], 1.0 if iEpoch < 16 else 0.25, 16 )
	return tNet
