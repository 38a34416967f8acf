import numpy as np

def sigmoid(a):
    z = 1./(1. + np.exp(-a))
    return z

def sigmoid_backward(grad_z, z):
    grad_a = grad_z*z*(1. - z)
    return grad_a

def linear(X, W, b):
    N = np.size(X,0)
    out = np.dot(X,W) + np.tile(b,(N,1))   # repmat
    return out

def linear_backward(grad_out, X, W):
    grad_X = np.dot(grad_out,np.transpose(W))
    grad_W = np.dot(np.transpose(X),grad_out)
    grad_b = np.sum(grad_out,0)
    return grad_X, grad_W, grad_b

def softmax(scores):
    N,K = np.shape(scores)
    c = np.max(scores,1).reshape(N,1)
    E = np.exp(scores - np.tile(c,(1,K)))
    P = E/np.tile(np.sum(E,1).reshape(N,1),(1,K))
    return P

def softmax_cross_entropy(scores, y):
    N,K = np.shape(scores)
    T = np.zeros((N,K))
    for ii in range(0,N):
        T[ii,y[ii]] = 1
    c = np.max(scores,1).reshape(N,1)
    logP = (scores - c) - np.log(np.sum(np.exp(scores - c),1)).reshape(N,1)
    loss = -np.sum(np.sum(T*logP))/N
    grad_scores = (softmax(scores) - T)/N
    return loss, grad_scores

def init_params(n_in, n_hidden, n_out, rng):
    r1 = np.sqrt(6/(n_in+n_hidden))
    r2 = np.sqrt(6/(n_hidden+n_out))
    params = {}
    params['W1'] = -r1 + 2*r1*rng.random((n_in,n_hidden))
    params['W2'] = -r2 + 2*r2*rng.random((n_hidden,n_out))
    params['b1'] = np.zeros(n_hidden)
    params['b2'] = np.zeros(n_out)
    return params

def forward(params, X):
    A = linear(X,params['W1'],params['b1'])
    Z = sigmoid(A)
    S = linear(Z,params['W2'],params['b2'])
    return S, Z

def predict(params, X):
    [S,Z] = forward(params,X)
    return np.argmax(S,1)

def backward(params, X, y):
    [S,Z] = forward(params,X)
    [L,dLdS] = softmax_cross_entropy(S,y)
    grads = {}
    [dLdZ,grads['W2'],grads['b2']] = linear_backward(dLdS,Z,params['W2'])
    dLdA = sigmoid_backward(dLdZ,Z)
    [dLdX,grads['W1'],grads['b1']] = linear_backward(dLdA,X,params['W1'])
    return L, grads

def sgd_step(params, grads, lr):
    params['W1'] = params['W1'] - lr*grads['W1']
    params['b1'] = params['b1'] - lr*grads['b1']
    params['W2'] = params['W2'] - lr*grads['W2']
    params['b2'] = params['b2'] - lr*grads['b2']
    return params

def train(params, X, y, orders, lr, batch_size):
    nEp,N = np.shape(orders)
    nB = int(np.ceil(N/batch_size))
    losses = np.zeros(nEp)
    for ii in range(0,nEp):
        for jj in range(0,nB):
            i1 = jj*batch_size
            i2 = min((jj+1)*batch_size,N)
            ind = orders[ii,i1:i2]
            [L,grads] = backward(params,X[ind,:],y[ind])
            params = sgd_step(params,grads,lr)
        [losses[ii],grads] = backward(params,X,y)
    return params, losses

def fit_digits(X, y, rng):
    #%% settings
    M = 40
    nEp = 60
    eta = 0.8
    N,D = np.shape(X)
    #%% run
    orders = np.zeros((nEp,N),dtype=int)
    for ii in range(0,nEp):
        orders[ii,:] = rng.permutation(N)
    p0 = init_params(D,M,10,rng)
    [p,losses] = train(p0,X,y,orders,eta,25)
    return p
