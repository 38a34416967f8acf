import numpy as np

#%% activation
def sigmoid(a):
    z = 1./(1. + np.exp(-a))
    return z

def sigmoid_backward(grad_z, z):
    grad_a = np.multiply(grad_z, np.multiply(z, 1.-z))   # .* in matlab
    return grad_a

#%% layer
def linear(X, W, b):
    N = np.size(X,0)
    out = np.matmul(X,W) + np.tile(b,(N,1))   # repmat
    return out

def linear_backward(grad_out, X, W):
    grad_X = np.matmul(grad_out,np.transpose(W))
    grad_W = np.matmul(np.transpose(X),grad_out)
    grad_b = np.sum(grad_out,0)
    return grad_X, grad_W, grad_b

#%% loss
def softmax(scores):
    [N,K] = np.shape(scores)
    c = np.reshape(np.max(scores,1),(N,1))
    E = np.exp(scores - np.tile(c,(1,K)))
    tot = np.reshape(np.sum(E,1),(N,1))
    return np.divide(E,np.tile(tot,(1,K)))

def softmax_cross_entropy(scores, y):
    [N,K] = np.shape(scores)
    T = np.zeros((N,K))
    Lvec = np.zeros(N)
    for ii in range(0,N):
        T[ii,y[ii]] = 1
        c = np.max(scores[ii,:])
        Lvec[ii] = np.log(np.sum(np.exp(scores[ii,:]-c))) - (scores[ii,y[ii]]-c)
    P = softmax(scores)
    return np.mean(Lvec), (P-T)/N

#%% network
def init_params(n_in, n_hidden, n_out, rng):
    r1 = np.sqrt(6/(n_in+n_hidden))
    r2 = np.sqrt(6/(n_hidden+n_out))
    params = {}
    params['W1'] = -r1 + 2*r1*rng.random((n_in,n_hidden))
    params['b1'] = np.zeros(n_hidden)
    params['W2'] = -r2 + 2*r2*rng.random((n_hidden,n_out))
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
    [dLdZ,dLdW2,dLdb2] = linear_backward(dLdS,Z,params['W2'])
    dLdA = sigmoid_backward(dLdZ,Z)
    [dLdX,dLdW1,dLdb1] = linear_backward(dLdA,X,params['W1'])
    grads = {}
    grads['W1'] = dLdW1
    grads['b1'] = dLdb1
    grads['W2'] = dLdW2
    grads['b2'] = dLdb2
    return L, grads

#%% training
def sgd_step(params, grads, lr):
    params['W1'] = params['W1'] - lr*grads['W1']
    params['b1'] = params['b1'] - lr*grads['b1']
    params['W2'] = params['W2'] - lr*grads['W2']
    params['b2'] = params['b2'] - lr*grads['b2']
    return params

def train(params, X, y, orders, lr, batch_size):
    [nEpochs,N] = np.shape(orders)
    nBatch = int(np.ceil(N/batch_size))
    losses = np.zeros(nEpochs)
    for ii in range(0,nEpochs):
        for jj in range(0,nBatch):
            iStart = jj*batch_size
            iEnd = (jj+1)*batch_size
            if iEnd > N:
                iEnd = N
            ind = orders[ii,iStart:iEnd]
            [L,grads] = backward(params,X[ind,:],y[ind])
            params = sgd_step(params,grads,lr)
        [S,Z] = forward(params,X)
        [losses[ii],dummy] = softmax_cross_entropy(S,y)
    return params, losses

def fit_digits(X, y, rng):
    nHidden = 40
    nEpochs = 35
    N = np.size(X,0)
    orders = np.zeros((nEpochs,N),dtype=int)
    for ii in range(0,nEpochs):
        orders[ii,:] = rng.permutation(N)   # randperm
    params0 = init_params(64,nHidden,10,rng)
    [params,losses] = train(params0,X,y,orders,0.8,25)
    # plt.figure(1); plt.plot(losses); plt.grid()
    return params
